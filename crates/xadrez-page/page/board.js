// Drawing a position, on squares of 100.

import { html, svg } from "./dom.js";
import { captionOf, squareIndex } from "./game.js";

/** @import { Step } from "./game.js" */

/** @type {(letter: string, x?: number, y?: number) => SVGElement} */
const drawPiece = (letter, x = 0, y = 0) => svg("use", { href: `#piece-${letter}`, x, y, width: 100, height: 100 });

/** @type {(from: {x: number, y: number}, to: {x: number, y: number}, tint: string) => SVGElement} */
function drawArrow(from, to, tint) {
  const [length, angle] = [Math.hypot(to.x - from.x, to.y - from.y), Math.atan2(to.y - from.y, to.x - from.x)];
  return svg("path", {
    class: `arrow ${tint}`,
    transform: `translate(${from.x + 50} ${from.y + 50}) rotate(${(angle * 180) / Math.PI})`,
    d: `M28-8H${length - 46}v-16L${length - 6} 0L${length - 46} 24V8H28z`,
  });
}

/** @type {(isFlipped: boolean, highlights: SVGElement[]) => SVGElement[]} */
function drawSquares(isFlipped, highlights) {
  let dark = "";
  const names = [];
  for (let row = 0; row < 8; row++) {
    for (let column = 1 - (row % 2); column < 8; column += 2) dark += `M${column * 100} ${row * 100}h100v100h-100z`;
    const line = isFlipped ? 7 - row : row;
    names.push(svg("text", { x: 4, y: row * 100 + 21 }, ["87654321"[line]]));
    names.push(svg("text", { x: row * 100 + 96, y: 794, "text-anchor": "end" }, ["abcdefgh"[line]]));
  }
  return [svg("rect", { class: "light", width: 800, height: 800 }), svg("path", { class: "dark", d: dark }), ...highlights, ...names];
}

/**
 * @param {Step} step
 * @param {boolean} isFlipped
 * @param {boolean} slides Whether the piece that has moved is seen to arrive.
 */
export function drawBoard(step, isFlipped, slides = false) {
  /** @param {number} index */
  const cornerAt = (index) => {
    const place = index ^ (isFlipped ? 7 : 56);
    return { x: (place % 8) * 100, y: (place >> 3) * 100 };
  };
  /** @param {string} name */
  const corner = (name) => cornerAt(squareIndex(name));

  const moved = step.data.m?.match(/../g) ?? [];
  const below = moved.map((name) => svg("rect", { class: "moved", ...corner(name), width: 100, height: 100 }));
  if (step.data.k) {
    const { x, y } = corner(step.data.k);
    for (const r of [48, 41, 34]) below.push(svg("circle", { class: "check", cx: x + 50, cy: y + 50, r }));
  }
  const arrows = [];
  for (const shape of step.data.a ?? []) {
    const [tint, from, to] = [`tint-${shape[0]}`, shape.slice(1, 3), shape.slice(3)];
    const { x, y } = corner(from);
    if (to && to !== from) arrows.push(drawArrow({ x, y }, corner(to), tint));
    else below.push(svg("rect", { class: `mark ${tint}`, x: x + 4, y: y + 4, width: 92, height: 92, rx: 6 }));
  }
  const pieces = [...step.board].flatMap((letter, index) => {
    if (letter === ".") return [];
    const { x, y } = cornerAt(index);
    const piece = drawPiece(letter, x, y);
    if (slides && moved[0] && moved[1] && index === squareIndex(moved[1])) {
      const from = corner(moved[0]);
      piece.animate({ transform: [`translate(${from.x - x}px, ${from.y - y}px)`, "none"] }, { duration: 140, easing: "ease-out" });
    }
    return [piece];
  });
  const attributes = { class: "board", viewBox: "0 0 800 800", role: "img", "aria-label": captionOf(step) };
  return svg("svg", attributes, [...drawSquares(isFlipped, below), ...pieces, ...arrows]);
}

/**
 * What a side has apart from the board: pieces in hand, and checks still to give.
 * @param {Step} step
 * @param {number} side 0 for White.
 */
export function drawHoldings({ data }, side) {
  const held = [...(side ? "qrbnp" : "QRBNP")].flatMap((letter) => {
    const count = (data.p ?? "").split(letter).length - 1;
    const picture = svg("svg", { viewBox: "0 0 100 100", role: "img", "aria-label": letter }, [drawPiece(letter)]);
    return count ? [html("span", { class: "held" }, [picture, count > 1 ? String(count) : ""])] : [];
  });
  const checks = data.r ? `${data.r[side]} ${data.r[side] === 1 ? "check" : "checks"} to give` : "";
  return html("span", { class: "holdings" }, [...held, checks]);
}
