// Reading the games that src/data.rs has written into the page.

/**
 * A move and the position after it. `Step` in src/data.rs explains the fields.
 * @typedef {{t?: string, b: string, m?: string, k?: string, p?: string, r?: number[], g?: string[],
 *   e?: [string, number], c?: string, a?: string[], d?: boolean}} Data
 *
 * @typedef {object} Step A node of a game's tree.
 * @property {Data} data
 * @property {number} index Its place among the game's steps, in the order of the text.
 * @property {number} ply Odd after a move of White's.
 * @property {number} depth How many variations it is within.
 * @property {string} board A character for each square, from a1 to h8.
 * @property {Step | undefined} parent
 * @property {Step[]} children The main continuation first.
 *
 * @typedef {object} Entry A game in the list.
 * @property {number} index
 * @property {Map<string, string>} tags
 * @property {string} result
 * @property {string} intro
 * @property {number} ply
 * @property {Element | null} moves
 *
 * @typedef {Step | string | number} Part A move, a comment, or 1 or -1 around a variation.
 * @typedef {{entry: Entry, parts: Part[], steps: Step[], mainLine: Step[]}} Game
 */

/** @type {Entry[]} */
export const entries = Array.from(document.querySelectorAll("script.heading"), (block, index) => {
  const { tags, result, intro = "", ply } = JSON.parse(block.textContent ?? "");
  return { index, tags: new Map(tags), result, intro, ply, moves: block.nextElementSibling };
});

/** @param {string} name Such as e4. */
export const squareIndex = (name) => name.charCodeAt(0) - 97 + 8 * (Number(name[1]) - 1);

/** @type {(board: string, changes: string) => string} */
function changed(board, changes) {
  const squares = [...board];
  for (const change of changes.match(/.../g) ?? []) squares[squareIndex(change)] = change[2];
  return squares.join("");
}

/** @type {(entry: Entry) => Game} */
export function readGame(entry) {
  /** @type {[Data, ...(Data | string | number)[]]} */
  const [start, ...rest] = JSON.parse(entry.moves?.textContent ?? "");
  /** @type {Step} */
  let last = { data: start, index: 0, ply: entry.ply, depth: 0, board: changed(".".repeat(64), start.b), parent: undefined, children: [] };
  const steps = [last];
  /** @type {Step[]} The moves to which the open variations are alternatives. */
  const replaced = [];
  const parts = rest.map((part) => {
    if (typeof part === "object") {
      const board = changed(last.board, part.b);
      last = { data: part, index: steps.length, ply: last.ply + 1, depth: replaced.length, board, parent: last, children: [] };
      last.parent?.children.push(last);
      steps.push(last);
      return last;
    }
    if (part === 1) {
      replaced.push(last);
      last = last.parent ?? last;
    } else if (part === -1) {
      last = replaced.pop() ?? last;
    }
    return part;
  });
  return { entry, parts, steps, mainLine: steps.filter((step) => step.depth === 0) };
}

/**
 * A tag's value without its unknown parts.
 * @type {(entry: Entry, name: string) => string}
 */
export const knownTag = (entry, name) => (entry.tags.get(name) ?? "").replace(/^[?.\s-]*$|(\.\?\?){1,2}$/, "");

/** @param {Entry} entry */
export function nameOf(entry) {
  const [white, black] = [knownTag(entry, "White"), knownTag(entry, "Black")];
  return white || black ? `${white || "?"} – ${black || "?"}` : knownTag(entry, "Event") || `Game ${entry.index + 1}`;
}

/** @param {Entry} entry */
export function occasionOf(entry) {
  const [event, site, date, round, variant] = ["Event", "Site", "Date", "Round", "Variant"].map((name) => knownTag(entry, name));
  const place = site.includes("://") ? "" : site;
  const facts = [event !== nameOf(entry) && event, place, date, round && `round ${round}`, variant !== "Standard" && variant];
  return [...facts, `${knownTag(entry, "ECO")} ${knownTag(entry, "Opening")}`.trim()].filter(Boolean).join(" · ");
}

/** @param {Entry} entry */
export const resultOf = (entry) => entry.result.replaceAll("1/2", "½").replace("-", "–").replace("*", "");

/** @param {Step} step */
export const numberOf = (step) => `${Math.ceil(step.ply / 2)}${step.ply % 2 ? "." : "…"}`;

/** The glyphs that judge a move, with their names as classes. */
const VERDICTS = new Map([["!!", "brilliant"], ["!", "good"], ["!?", "interesting"], ["?!", "inaccuracy"], ["?", "mistake"], ["??", "blunder"]]);

/** @param {Step} step */
export const verdictOf = (step) => step.data.g?.map((glyph) => VERDICTS.get(glyph)).find(Boolean) ?? "";

/**
 * The move and its glyphs, without its number.
 * @param {Step} step
 */
export const spell = ({ data }) => data.t + (data.g ?? []).map((glyph, at) => (at === 0 && VERDICTS.has(glyph) ? glyph : ` ${glyph}`)).join("");

/** @param {Step} step */
export const captionOf = (step) => (step.parent ? `After ${numberOf(step)} ${spell(step)}` : `${step.ply % 2 ? "Black" : "White"} to move`);
