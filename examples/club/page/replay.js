// What a table and a finished game both have: the board, the list of moves, and stepping through it.

import { Board } from "./board.js";
import { capital, find, make, part } from "./common.js";

/**
 * @typedef {object} Subject
 * @property {(ply: number) => void} onStep the visitor asks for the position after so many moves
 * @property {() => void} onFlip
 * @property {() => void} onSpelling
 * @property {(uci: string) => void} [onMove]
 */

/** @type {Subject | undefined} */
let subject;
let [shownPly, lastPly, isFlipped, listed] = [0, 0, false, ""];

const notation = find("#notation", HTMLSelectElement);
const language = find("#language", HTMLSelectElement);
export const board = new Board((uci) => subject?.onMove?.(uci));
export const spelling = () => ({ notation: notation.value || "san", language: language.value || "en" });

/**
 * @param {import("./common.js").Side | null} own
 * @returns {import("./common.js").Side[]} the far side and the near one
 */
export const sides = (own) => ((own === "black") === isFlipped ? ["black", "white"] : ["white", "black"]);

/** @param {Subject | undefined} next */
export function setSubject(next) {
  [subject, isFlipped] = [next, false];
  part("#table").hidden = true;
}

/**
 * @param {{moves: string[], first_ply: number}} score
 * @param {number} ply the number of moves that have led to the position on the board
 */
export function showMoves({ moves, first_ply }, ply) {
  const list = part("#moves");
  const isNew = listed !== `${first_ply} ${moves}` || ply !== shownPly;
  if (listed !== `${first_ply} ${moves}`) {
    listed = `${first_ply} ${moves}`;
    list.replaceChildren(...moves.flatMap((text, index) => {
      const [isWhite, number] = [(first_ply + index) % 2 === 0, `${Math.floor((first_ply + index) / 2) + 1}.`];
      const before = isWhite ? [number] : index === 0 ? [number, "…"] : [];
      const move = make("button", { tabIndex: -1, onclick: () => step(index + 1) }, text);
      return [...before.map((text) => make("span", {}, text)), move];
    }));
  }
  [shownPly, lastPly] = [ply, moves.length];
  const buttons = [...list.querySelectorAll("button")];
  buttons.forEach((button, index) => (button.ariaCurrent = index + 1 === ply ? "step" : null));
  if (isNew) list.scrollTop = (buttons[ply - 1]?.offsetTop ?? 0) - list.clientHeight / 2;
  part("#last-move").textContent = moves[ply - 1] ?? "";
}

/** @param {number} ply */
function step(ply) {
  shownPly = Math.max(0, Math.min(lastPly, ply));
  subject?.onStep(shownPly);
}

/** By the key, which is also the name of the button. @type {Record<string, () => void>} */
const STEPS = {
  Home: () => step(0),
  ArrowLeft: () => step(shownPly - 1),
  ArrowRight: () => step(shownPly + 1),
  End: () => step(lastPly),
};
for (const [key, go] of Object.entries(STEPS)) part(`#steps [name=${key}]`).addEventListener("click", go);
addEventListener("keydown", (event) => {
  const isTaken = event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey
    || (event.target instanceof HTMLInputElement && event.target.value !== "")
    || (event.target instanceof Element && event.target.closest("select, dialog, .square"));
  if (!subject || isTaken || !Object.hasOwn(STEPS, event.key)) return;
  event.preventDefault();
  STEPS[event.key]();
});

part("#flip").addEventListener("click", () => {
  isFlipped = !isFlipped;
  subject?.onFlip();
});

/** @param {import("./common.js").Lobby} lobby */
export function offerSpellings(lobby) {
  if (notation.length > 0) return;
  notation.append(...lobby.notations.map((name) => new Option(name === "san" ? "Algebraic" : capital(name), name)));
  language.append(...lobby.languages.map(([code, name]) => new Option(capital(name), code)));
  notation.value = localStorage.getItem("notation") ?? "san";
  language.value = localStorage.getItem("language") ?? "en";
}

for (const choice of [notation, language]) {
  choice.addEventListener("change", () => {
    localStorage.setItem(choice.id, choice.value);
    subject?.onSpelling();
  });
}
