// The list of games, and searching it.

import { byId, html, makeCurrent } from "./dom.js";
import { entries, nameOf, occasionOf, resultOf } from "./game.js";

/** @import { Entry } from "./game.js" */

/** Only so many rows are made at a time, so that a page of thousands of games opens at once. */
const ROWS = 200;

/** The games that the search has left. */
export let listed = entries;
/** @type {string[] | undefined} Each game's tags and first words, as they are searched. */
let searched;

/** @param {string} text */
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** @param {Entry} entry */
function makeRow(entry) {
  const cells = [String(entry.index + 1), nameOf(entry), resultOf(entry), occasionOf(entry) || entry.intro];
  return html("li", {}, [html("a", { href: `#${entry.index + 1}` }, cells.map((cell) => html("span", {}, [cell])))]);
}

/**
 * Makes further rows: some more, or as many as it takes to reach a place in the list.
 * @param {number} place
 */
export function extendList(place = byId("list").childElementCount) {
  const list = byId("list");
  if (place >= list.childElementCount) {
    for (const entry of listed.slice(list.childElementCount, place + ROWS)) list.append(makeRow(entry));
  }
  byId("more").hidden = list.childElementCount === listed.length;
}

/**
 * Lists the games whose tags hold every word, in any case and with any accents.
 * @param {string} words
 */
export function searchList(words) {
  const wanted = folded(words).split(/\s+/).filter(Boolean);
  const texts = wanted.length ? (searched ??= entries.map((entry) => folded([nameOf(entry), entry.intro, ...entry.tags.values()].join("\n")))) : [];
  listed = entries.filter((entry) => wanted.every((word) => texts[entry.index].includes(word)));
  byId("list").replaceChildren();
  extendList();
}

/** @param {Entry} entry */
export function pointInList(entry) {
  const place = listed.indexOf(entry);
  extendList(place);
  makeCurrent(byId("scroller"), byId("list").children[place]);
}

/**
 * The listed game after or before one, which need not be listed itself.
 * @type {(entry: Entry, direction: number) => Entry | undefined}
 */
export const neighbour = ({ index }, direction) =>
  direction > 0 ? listed.find((other) => other.index > index) : listed.findLast((other) => other.index < index);
