// The lists of the lobby, and the form for a new table.

import { call, describeSeat, describeTerms, fill, find, make, notify, part } from "./common.js";

/** @param {{id: number}} table */
function goTo(table) {
  location.hash = `table/${table.id}`;
}

/** @param {import("./common.js").Summary} table */
function tableRow(table) {
  const note = table.is_invited && !table.you ? "you are invited · " : "";
  const row = make("li", { id: `table-${table.id}` }, make("div", {},
    `${describeSeat(table.seats.white)} – ${describeSeat(table.seats.black)}`,
    make("p", { className: "quiet" }, note + describeTerms(table.settings))));
  if (table.can_watch) {
    row.append(make("a", { className: table.you ? "button primary" : "button", href: `#table/${table.id}` }, table.you ? "Return" : "Watch"));
  }
  if (table.can_sit) {
    row.append(make("button", { className: "primary", onclick: () => call(`tables/${table.id}/sit`, {}).then(goTo, notify) }, "Join"));
  }
  return row;
}

/** @param {import("./common.js").Lobby} lobby */
export function showLobby(lobby) {
  /** @param {import("./common.js").Summary} table */
  const isFull = (table) => table.seats.white && table.seats.black;
  fill("#open-tables", lobby.tables.filter((table) => !isFull(table)).map(tableRow));
  fill("#busy-tables", lobby.tables.filter(isFull).map(tableRow));
  fill("#ranking", lobby.ranking.map(({ name, rating, games }, index) => make("li", {},
    make("span", {}, `${index + 1}. ${name}`),
    make("span", { className: "quiet" }, games === 1 ? "1 game" : `${games} games`),
    make("b", {}, String(rating)))));
  fill("#games", lobby.games.map(({ id, white, black, result }) => make("li", {},
    make("span", {}, `${white} – ${black}`),
    make("b", {}, result),
    make("a", { className: "button", href: `api/games/${id}/pgn` }, "PGN"))));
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

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const fields = new FormData(form);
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
  call("tables", { side: fields.get("side"), engine: number("engine"), chess960: fields.get("start") === "chess960", settings }).then(goTo, notify);
});
