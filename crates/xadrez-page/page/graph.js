// The graph of the main line's evaluations. White's share of it grows with White's advantage.

import { html, svg } from "./dom.js";
import { verdictOf } from "./game.js";

/** @import { Game, Step } from "./game.js" */

/**
 * How far from the left a move stands, in per cent.
 * @type {(game: Game, step: Step) => number}
 */
const across = (game, step) => (100 * (step.ply - game.entry.ply)) / (game.mainLine.length - 1);

/** @param {Step} step */
const down = (step) => 50 - 0.41 * (step.data.e?.[1] ?? 0);

/**
 * There is none for fewer than two evaluations.
 * @param {Game} game
 */
export function drawGraph(game) {
  const judged = game.mainLine.filter((step) => step.data.e);
  if (judged.length < 2) return [];
  const points = judged.map((step) => `${across(game, step)} ${down(step)}`).join("L");
  // The first and the last evaluation reach to the edges, as a start or a mate seldom has one.
  const area = `M0 100V${down(judged[0])}L${points}H100V100z`;
  const plot = svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, [svg("path", { class: "area", d: area })]);
  const dots = judged.filter(verdictOf).map((step) => svg("circle", { class: verdictOf(step), cx: `${across(game, step)}%`, cy: `${down(step)}%`, r: 3.5 }));
  const level = svg("line", { class: "level", x2: "100%", y1: "50%", y2: "50%" });
  const picture = svg("svg", { role: "img", "aria-label": "Graph of the evaluations" }, [plot, level, ...dots]);
  return [html("div", { class: "graph" }, [picture, html("span", { class: "cursor" }), html("span", { class: "score" })])];
}

/**
 * Shows a move's evaluation, and where it stands or where its variation has left the main line.
 * @type {(graph: HTMLElement, game: Game, step: Step) => void}
 */
export function pointInGraph(graph, game, step) {
  let main = step;
  while (main.depth > 0 && main.parent) main = main.parent;
  graph.style.setProperty("--at", `${across(game, main)}%`);
  graph.querySelector(".score")?.replaceChildren(step.data.e?.[0].replace("-", "−") ?? "");
}

/** @type {(graph: HTMLElement, game: Game, x: number) => Step | undefined} */
export function stepInGraph(graph, game, x) {
  const { left, width } = graph.getBoundingClientRect();
  return game.mainLine[Math.round(((x - left) / width) * (game.mainLine.length - 1))];
}
