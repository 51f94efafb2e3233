// The lists of the lobby, and the form for a new table.

import { call, describeSeat, describeTerms, fill, find, goToTable, make, notify, part } from "./common.js";
import { onSubmit } from "./forms.js";
import { gameRow } from "./games.js";

/** @typedef {import("./common.js").Summary} Summary */

/** The row of a table that is no longer open is not given to another for so long. */
const VACANCY_MILLISECONDS = 6000;

/** The rows of open tables, which keep their places. @type {{table: Summary, seenAt: number}[]} */
let rows = [];

/** @param {Summary} table */
const isFull = (table) => table.seats.white && table.seats.black;

/** @param {Summary} table */
function note(table) {
  if (table.you) return table.phase === "over" ? "the game is over" : "";
  if (table.can_sit) return table.is_invited ? "you are invited" : "";
  return isFull(table) ? "" : table.why_no_seat ?? "log in to join";
}

/** @param {Summary} table */
export function tableRow(table) {
  const terms = [note(table), describeTerms(table)].filter(Boolean).join(" · ");
  const row = make("li", { id: `table-${table.id}` }, make("div", {},
    make("p", {}, `${describeSeat(table.seats.white)} – ${describeSeat(table.seats.black)}`),
    make("p", { className: "quiet", title: terms }, terms)));
  if (table.can_watch) {
    row.append(make("a", { className: table.you ? "button primary" : "button", href: `#table/${table.id}` }, table.you ? "Return" : "Watch"));
  }
  if (table.can_sit) {
    row.append(make("button", { className: "primary", onclick: () => call(`tables/${table.id}/sit`, {}).then(goToTable, notify) }, "Join"));
  }
  return row;
}

/** @param {Summary[]} tables */
function showOpenTables(tables) {
  const now = performance.now();
  const isVacant = (/** @type {{seenAt: number}} */ row) => now - row.seenAt > VACANCY_MILLISECONDS;
  for (const row of rows) {
    const table = tables.find(({ id }) => id === row.table.id);
    if (table) Object.assign(row, { table, seenAt: now });
  }
  for (const table of tables.filter(({ id }) => !rows.some((row) => row.table.id === id))) {
    const vacant = rows.findIndex(isVacant);
    rows[vacant < 0 ? rows.length : vacant] = { table, seenAt: now };
  }
  rows.length = rows.findLastIndex((row) => !isVacant(row)) + 1;
  fill("#open-tables", rows.map(({ table, seenAt }) => (seenAt === now ? tableRow(table) : make("li", { className: "quiet" }, "No longer open"))));
}

export function forgetRows() {
  rows = [];
}

/** @param {import("./common.js").Lobby} lobby */
export function showLobby(lobby) {
  // Players who still sit at a finished game find it among the open tables.
  const isBusy = (/** @type {Summary} */ table) => isFull(table) && table.phase !== "over";
  showOpenTables(lobby.tables.filter((table) => !isBusy(table) && (table.you || !isFull(table))));
  fill("#busy-tables", lobby.tables.filter(isBusy).map(tableRow));
  fill("#ranking", lobby.ranking.map(({ name, rating, games }, index) => make("li", {},
    make("span", {}, `${index + 1}. ${name}`),
    make("span", { className: "quiet" }, games === 1 ? "1 game" : `${games} games`),
    make("b", {}, String(rating)))));
  fill("#games", lobby.games.map(gameRow));
}

const form = find("#create", HTMLFormElement);
for (let level = 1; level <= 10; level++) {
  part("[name=engine]").append(new Option(`Engine, level ${level}`, String(level)));
}

form.addEventListener("change", () => {
  const fields = new FormData(form);
  part("#custom-clock").hidden = fields.get("clock") !== "custom";
  part("#custom-start").hidden = fields.get("start") !== "fen";
  for (const name of ["is_rated", "min_rating", "max_rating"]) {
    find(`[name=${name}]`, HTMLInputElement).disabled = Boolean(fields.get("engine")) || (name === "is_rated" && fields.get("start") === "fen");
  }
});

onSubmit(form, async (fields) => {
  /** @param {string} name */
  const number = (name) => (fields.get(name) ? Number(fields.get(name)) : null);
  const switches = ["is_rated", "shows_hints", "allows_spectators", "allows_invitations", "is_private"];
  const settings = {
    time_control: fields.get("clock") === "custom" ? fields.get("control") : fields.get("clock") || null,
    start: fields.get("start") === "fen" ? fields.get("fen") : undefined,
    rules: fields.get("rules"),
    min_rating: number("min_rating"),
    max_rating: number("max_rating"),
    ...Object.fromEntries(switches.map((name) => [name, fields.has(name)])),
  };
  goToTable(await call("tables", { side: fields.get("side"), engine: number("engine"), chess960: fields.get("start") === "chess960", settings }));
}, { time_control: "control", start: "fen" });
