// Telling a player of a table that needs them while they are elsewhere.

import { find, goToTable, part, setText } from "./common.js";
import { play } from "./sound.js";

/** @typedef {import("./common.js").Summary} Summary */

/** The news that has been announced, and that which has been put away. @type {Set<string>[]} */
const [announced, dismissed] = [new Set(), new Set()];
/** The phase of each of the player's tables when it was last seen. @type {Map<number, string>} */
let phases = new Map();
let shown = "";

/** @param {Summary} table */
function news({ you, phase, seats, is_invited, can_sit }) {
  const other = (you === "white" ? seats.black : seats.white ?? seats.black)?.name;
  if (!you) return is_invited && can_sit ? `${other} invites you` : "";
  if (phase === "running") return `Your game with ${other} is on`;
  return phase === "waiting" && seats.white && seats.black && !seats[you]?.is_ready ? `${other} waits at your table` : "";
}

/** @param {Summary} table */
const keyOf = (table) => `${table.id} ${table.games_started} ${news(table)}`;

/**
 * @param {Summary[]} tables
 * @param {number | undefined} here the table that is on the screen
 */
export function showAlerts(tables, here) {
  const own = tables.filter((table) => table.you);
  const begun = own.find(({ id, phase }) => phase === "running" && (phases.get(id) ?? phase) !== phase);
  phases = new Map(own.map(({ id, phase }) => [id, phase]));
  const pending = tables.filter((table) => table.id !== here && news(table) && !dismissed.has(keyOf(table)));
  const table = pending.find((other) => other === begun) ?? pending.find(({ phase }) => phase === "running") ?? pending[0];
  part("#alert").hidden = !table;
  if (here === undefined) document.title = `${table ? `${news(table)} – ` : ""}xadrez club`;
  if (!table) return;

  shown = keyOf(table);
  setText("#alert a", news(table));
  find("#alert a", HTMLAnchorElement).href = `#table/${table.id}`;
  if (!announced.has(shown)) play(table.phase === "running" ? "start" : "offer");
  announced.add(shown);
  // Their clock may be running.
  if (table === begun && here === undefined) goToTable(table);
}

part("#alert button").addEventListener("click", () => {
  dismissed.add(shown);
  part("#alert").hidden = true;
});
