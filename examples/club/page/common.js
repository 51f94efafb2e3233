// What all pages need. Text from the server only ever becomes text nodes.

/**
 * @typedef {"white" | "black"} Side
 * @typedef {{name: string, rating: number | null, is_ready: boolean}} Seat
 * @typedef {{time_control: string | null, start: string, rules: string, min_rating: number | null,
 *   max_rating: number | null, is_private: boolean, is_rated: boolean, shows_hints: boolean,
 *   allows_spectators: boolean, allows_invitations: boolean}} Settings
 * @typedef {{id: number, settings: Settings, is_chess960: boolean, phase: "waiting" | "running" | "paused" | "over",
 *   games_started: number, seats: Record<Side, Seat | null>, you: Side | null, is_invited: boolean,
 *   can_sit: boolean, why_no_seat: string | null, can_watch: boolean}} Summary
 * @typedef {{board: string, turn: Side, check: string | null, last: string[] | null}} Diagram
 * @typedef {Summary & Diagram & {legal: string[], waiting_moves: string[], castling: Record<string, string>,
 *   first_ply: number, moves: string[], offers: [Side, string][], can_offer: string[], declined: string | null,
 *   clocks: Record<Side, {remaining: number, delay: number} | null>, is_outage: boolean,
 *   present: Record<Side, boolean>, resumes_in: number | null, claim: {move: string | null, text?: string} | null,
 *   end: {result: string, reason: string, ratings: {name: string, before: number, change: number}[],
 *     new_ratings: (number | null)[] | null, game: number | null} | null}} State
 * @typedef {{id: number, white: string, black: string, result: string, date: string | null,
 *   time_control: string | null, is_rated: boolean}} GameLine
 * @typedef {{you: {name: string, rating: number} | null, tables: Summary[],
 *   ranking: {name: string, rating: number, games: number}[], games: GameLine[],
 *   notations: string[], languages: [string, string][]}} Lobby
 */

/** @type {Record<string, string>} */
export const RESULTS = { "1-0": "White wins", "0-1": "Black wins", "1/2-1/2": "Draw" };

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} kind
 * @returns {T}
 */
export function find(selector, kind) {
  const element = document.querySelector(selector);
  if (!(element instanceof kind)) throw new Error(`the page has no ${selector}`);
  return element;
}

/** @param {string} selector */
export const part = (selector) => find(selector, HTMLElement);

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * Changes only the children that differ, so that the keyboard's focus stays where it is.
 * @param {string} selector
 * @param {Element[]} children
 */
export function fill(selector, children) {
  const parent = part(selector);
  const old = [...parent.children];
  const next = children.map((child) => {
    const index = old.findIndex((other) => other.isEqualNode(child));
    return index < 0 ? child : old.splice(index, 1)[0];
  });
  for (const child of old) child.remove();
  next.forEach((child, index) => {
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index] ?? null);
  });
}

/**
 * Leaves the same text alone, so that a screen reader does not say it again.
 * @param {string} selector
 * @param {string} text
 */
export function setText(selector, text) {
  if (part(selector).textContent !== text) part(selector).textContent = text;
}

/** @param {{id: number}} table */
export function goToTable(table) {
  const hash = `#table/${table.id}`;
  // A visitor who was kept at the door is at the table's address already.
  if (location.hash === hash) dispatchEvent(new HashChangeEvent("hashchange"));
  else location.hash = hash;
}

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

let noticeTimer = 0;

/** @param {unknown} message */
export function notify(message) {
  part("#notice").textContent = capital(message instanceof Error ? message.message : String(message));
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => part("#notice").replaceChildren(), 5000);
}

const UNREACHABLE = "the server cannot be reached; try again in a moment";

export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {{error: string, field?: string}} answer
   */
  constructor(status, { error, field }) {
    super(error);
    this.status = status;
    this.field = field ?? "";
  }
}

/**
 * Gets from the server, or with a body posts to it.
 * @param {string} path
 * @param {object} [body]
 */
export async function call(path, body) {
  const post = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`api/${path}`, body && post).catch(() => undefined);
  // What is not JSON comes from a proxy, in the server's place.
  const answer = await response?.json().catch(() => undefined);
  if (!response || answer === undefined) throw new Error(UNREACHABLE);
  if (!response.ok) throw new Refusal(response.status, answer);
  return answer;
}

/** Cancels the question that is being asked, if any. */
export const closeQuestion = () => find("#question", HTMLDialogElement).close();

/**
 * @param {string} question
 * @param {HTMLButtonElement[]} choices
 * @returns {Promise<string>} the value of the button that is chosen, or none
 */
export function ask(question, choices) {
  const dialog = find("#question", HTMLDialogElement);
  part("#question h2").textContent = question;
  part("#question .line").replaceChildren(...choices, make("button", { value: "" }, "Cancel"));
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }));
}

/** @param {Seat | null} seat */
export const describeSeat = (seat) => (seat ? seat.name + (seat.rating === null ? "" : ` (${seat.rating})`) : "Free seat");

/** @param {string} period */
function describePeriod(period) {
  const [, moves, time, increment, delay] = /^(?:(\d+)\/)?([\d.]+)(?:\+([\d.]+))?(?:d([\d.]+))?$/.exec(period) ?? [];
  const base = Number(time) % 60 === 0 ? `${Number(time) / 60} min` : `${time} s`;
  return base + (increment ? ` + ${increment} s` : "") + (delay ? `, ${delay} s delay` : "") + (moves ? ` for ${moves} moves` : "");
}

/** @param {string | null} control */
const describeClock = (control) => control?.split(":").map(describePeriod).join(", then ") ?? "no clock";

/** @param {GameLine} game */
export const describeGame = (game) => [game.date, describeClock(game.time_control), game.is_rated ? "rated" : "casual"].filter(Boolean).join(" · ");

/** @param {Summary} table */
export function describeTerms({ settings, is_chess960 }) {
  const { min_rating: least, max_rating: most } = settings;
  return [
    describeClock(settings.time_control),
    settings.is_rated ? "rated" : "casual",
    is_chess960 ? "Chess960" : !settings.start.startsWith("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w") && "set position",
    least !== null && `rating from ${least}`,
    most !== null && `rating up to ${most}`,
    settings.rules === "fide" && "draws are claimed",
    settings.is_private && "private",
    !settings.allows_spectators && "no spectators",
    !settings.shows_hints && "no hints",
  ].filter(Boolean).join(" · ");
}
