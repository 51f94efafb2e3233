// The games as they are printed, with diagrams at their critical moves.

import { drawBoard, drawHoldings } from "./board.js";
import { html } from "./dom.js";
import { captionOf, nameOf, occasionOf, readGame, verdictOf } from "./game.js";
import { drawGraph } from "./graph.js";
import { setNotes } from "./notes.js";

/** @import { Entry, Game, Step } from "./game.js" */

/** A browser takes too long to lay out more. */
export const MAX_PRINTED = 500;

/**
 * The positions of a game that get a diagram.
 * @param {Game} game
 */
function criticalSteps({ entry, parts, steps, mainLine }) {
  const discussed = new Set(parts.filter((part, at) => typeof parts[at + 1] === "string" || parts[at + 1] === 1));
  const chosen = new Set(steps.filter(({ data }) => data.d || data.a));
  if (entry.tags.has("FEN") || mainLine.length === 1) chosen.add(mainLine[0]);

  /** @type {[number, (step: Step) => boolean][]} By priority, with the plies that must part it from other diagrams. */
  const reasons = [
    [3, (step) => ["blunder", "brilliant"].includes(verdictOf(step))],
    [6, (step) => ["mistake", "good"].includes(verdictOf(step))],
    [6, (step) => step.children.length === 0],
    [12, (step) => discussed.has(step) && step.ply > 8],
  ];
  for (const [gap, applies] of reasons) {
    mainLine.forEach((step, at) => {
      if (applies(step) && !mainLine.slice(Math.max(0, at - gap + 1), at + gap).some((near) => chosen.has(near))) chosen.add(step);
    });
  }
  return chosen;
}

/** @type {(step: Step, isFlipped: boolean) => HTMLElement} */
const drawFigure = (step, isFlipped) =>
  html("figure", {}, [
    drawHoldings(step, isFlipped ? 0 : 1),
    drawBoard(step, isFlipped),
    drawHoldings(step, isFlipped ? 1 : 0),
    html("figcaption", {}, [captionOf(step)]),
  ]);

/** @type {(entry: Entry, isFlipped: boolean) => HTMLElement} */
export function setHandout(entry, isFlipped) {
  const game = readGame(entry);
  const critical = criticalSteps(game);
  const heading = html("header", {}, [html("h2", {}, [nameOf(entry)]), html("p", {}, [occasionOf(entry)]), ...drawGraph(game)]);
  const notes = setNotes(game, (step) => (critical.has(step) ? drawFigure(step, isFlipped) : undefined));
  return html("article", { class: "notes" }, [heading, notes]);
}
