// Setting a game's moves and comments as text. No element nests within another for a variation, so
// any depth can be shown.

import { html } from "./dom.js";
import { numberOf, resultOf, spell, verdictOf } from "./game.js";

/** @import { Game, Step } from "./game.js" */

/** Variations up to this depth are indented paragraphs, and deeper ones stand in brackets. */
const INDENTED_DEPTH = 2;

/**
 * Returns the paragraphs. Each move has its step's index in `data-step`.
 * @param {Game} game
 * @param {(step: Step) => Element | undefined} diagramAfter
 */
export function setNotes(game, diagramAfter = () => undefined) {
  const notes = document.createDocumentFragment();
  /** @type {HTMLElement | undefined} */
  let paragraph;
  let [depth, space, needsNumber] = [0, "", true];

  /** @param {Node | string} content */
  const add = (content) => {
    paragraph ??= notes.appendChild(html("p", { class: `depth-${Math.min(depth, INDENTED_DEPTH)}` }));
    paragraph.append(paragraph.firstChild ? space : "", content);
    space = " ";
  };
  /** @param {Step} step */
  const addDiagram = (step) => {
    const diagram = diagramAfter(step);
    if (!diagram) return;
    notes.append(diagram);
    [paragraph, needsNumber] = [undefined, true];
  };
  /** @param {Step} step */
  const addMove = (step) => {
    const number = step.ply % 2 || needsNumber ? `${numberOf(step)} ` : "";
    const title = step.data.e ? { title: step.data.e[0] } : undefined;
    add(html("span", { class: `move ${verdictOf(step)}`, "data-step": step.index, ...title }, [number + spell(step)]));
    needsNumber = false;
    addDiagram(step);
  };
  /** @param {string} comment */
  const addComment = (comment) => {
    // A note of some length to the main line is set apart from the moves, as in a book.
    const standsApart = depth === 0 && comment.length > 60;
    comment.split("\n\n").forEach((words, at) => {
      if (at > 0 || standsApart) paragraph = undefined;
      if (/^[,.;:)](?!\.)/.test(words)) space = "";
      add(html("span", { class: "comment", dir: "auto" }, [words]));
    });
    if (standsApart) paragraph = undefined;
    needsNumber = true;
  };
  /** @param {number} change */
  const addBracket = (change) => {
    if (Math.max(depth, depth + change) <= INDENTED_DEPTH) {
      paragraph = undefined;
    } else if (change > 0) {
      add("(");
      space = "";
    } else {
      space = "";
      add(")");
    }
    depth += change;
    needsNumber = true;
  };

  addDiagram(game.steps[0]);
  for (const part of game.parts) {
    if (typeof part === "object") addMove(part);
    else if (typeof part === "string") addComment(part);
    else addBracket(part);
  }
  if (resultOf(game.entry)) add(html("span", { class: "result" }, [resultOf(game.entry)]));
  return notes;
}
