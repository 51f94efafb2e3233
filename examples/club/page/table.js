// The page of a table: its state as it comes from the server, and what is said about it.

import { drawClocks } from "./clocks.js";
import { RESULTS, call, capital, closeQuestion, describeSeat, describeTerms, fill, find, make, notify, part, setText } from "./common.js";
import { Controls, PROPOSALS } from "./controls.js";
import { Link } from "./link.js";
import { board, setSubject, showMoves, sides, spelling } from "./replay.js";
import { play } from "./sound.js";

/** @typedef {import("./common.js").State} State */

/** @type {Link | undefined} */
let link;
/** @type {State | undefined} */
let state;
let receivedAt = 0;
let isConnected = false;
/** The end of the last game, which stays on the screen until the next begins. @type {State["end"]} */
let lastEnd = null;
/** The earlier position that the visitor looks at. @type {{ply: number, diagram: import("./common.js").Diagram} | undefined} */
let earlier;
/** The positions of the game, once they have been asked for. @type {Promise<import("./common.js").Diagram[]> | undefined} */
let positions;
/** Counts the steps, so that a position which comes late is dropped. */
let steps = 0;

/** @param {object} request */
const send = async (request) => link?.send(request);
const controls = new Controls((action) => send({ act: action }));

/**
 * @param {string} text
 * @param {string} [letters]
 */
async function move(text, letters) {
  if (state?.you !== state?.turn) throw new Error("it is not your turn");
  await send({ move: { text, ply: state?.moves.length, language: letters } });
}

/** @param {State} state */
function headline({ phase, seats, you, turn, check, end }) {
  if (!isConnected) return "Connecting again…";
  if (end) return RESULTS[end.result];
  if (phase === "paused") return "The game is stopped";
  if (phase === "running") return (you === turn ? "Your move" : `${capital(turn)} to move`) + (check ? ": check!" : "");
  if (!seats.white || !seats.black) return "Waiting for an opponent";
  return you && !seats[you]?.is_ready ? "Press Start when you are ready" : "Waiting for the start";
}

/** @param {NonNullable<State["end"]>} end */
function describeRatings({ ratings, new_ratings }) {
  return ratings.map(({ name, before, change }, side) => {
    const after = new_ratings?.[side] ?? before + change;
    return `${name}: ${after - change} → ${after} (${change < 0 ? "" : "+"}${change})`;
  }).join(", ");
}

/** @param {State} state */
function details({ end, you, seats, phase, present, declined, resumes_in, is_outage, can_sit, why_no_seat }) {
  const other = you === "white" ? "black" : "white";
  const isAway = you && seats[other] && !present[other];
  const seconds = Math.max(0, Math.ceil(((resumes_in ?? 0) - performance.now() + receivedAt) / 1000));
  const hasSeat = !you && !(seats.white && seats.black);
  return [
    is_outage && "The server cannot store moves. The clocks stand still until it can.",
    lastEnd && (end ? `${capital(end.reason)}.` : `Last game: ${RESULTS[lastEnd.result]}. ${capital(lastEnd.reason)}.`),
    lastEnd && describeRatings(lastEnd),
    declined && `Your offer ${PROPOSALS[declined].replace(/^a /, "of a ")} was declined.`,
    resumes_in !== null && `The game goes on in ${seconds} s at the latest.`,
    isAway && phase !== "over" && `${seats[other]?.name} is away from the table.`,
    isAway && phase === "paused" && resumes_in === null && "Press Go on, and the game will go on without their consent.",
    hasSeat && !can_sit && (why_no_seat ? `You cannot sit here: ${why_no_seat}.` : "Log in below to take the free seat."),
    earlier && phase === "running" && "This is an earlier position.",
  ].flatMap((line) => (line ? [make("p", {}, line)] : []));
}

/** Draws what changes with time alone. */
function tick() {
  if (!state) return;
  drawClocks(state, sides(state.you), performance.now() - receivedAt);
  fill("#detail", details(state));
}

function draw() {
  if (!state) return;
  const [far, near] = sides(state.you);
  part("#table").hidden = false;
  board.show(earlier?.diagram ?? state, near === "black", earlier ? undefined : state);
  for (const [place, side] of /** @type {const} */ ([["#far", far], ["#near", near]])) {
    setText(`${place} .player`, describeSeat(state.seats[side]));
    part(`${place} .away`).hidden = !state.seats[side] || state.present[side];
  }
  setText("#status", headline(state));
  document.title = `${headline(state)} – xadrez club`;
  controls.show(state);
  part("#sit").hidden = !state.can_sit;
  part("#typed").hidden = !state.you;
  find("#typed fieldset", HTMLFieldSetElement).disabled = state.phase !== "running";
  part("#invite").hidden = !state.you || !state.settings.allows_invitations;
  find("#invite fieldset", HTMLFieldSetElement).disabled = state.phase !== "waiting" && !state.settings.is_private;
  setText("#terms", describeTerms(state));
  find("#pgn", HTMLAnchorElement).href = `api/tables/${state.id}/pgn`;
  part("#last-game").hidden = !lastEnd?.game;
  find("#last-game", HTMLAnchorElement).href = `#game/${lastEnd?.game}`;
  showMoves(state, earlier?.ply ?? state.moves.length);
  tick();
}

/** @param {number} ply */
async function step(ply) {
  const own = ++steps;
  const diagram = state && ply < state.moves.length && (await (positions ??= call(`tables/${state.id}/positions`)))[ply];
  if (own !== steps) return;
  earlier = diagram ? { ply, diagram } : undefined;
  draw();
}

/**
 * @param {State} old
 * @param {State} next
 */
function follow(old, next) {
  const isOtherGame = next.games_started !== old.games_started || next.phase !== old.phase;
  const hasMoved = next.moves.length !== old.moves.length || next.board !== old.board;
  if (isOtherGame) closeQuestion();
  // On a phone, Start lies below the board.
  if (next.you && next.games_started !== old.games_started) scrollTo(0, 0);
  if (isOtherGame || hasMoved) positions = undefined;
  // A spectator may go on looking at an earlier position, but a player must see each move.
  if (isOtherGame || (hasMoved && (next.you || next.moves.length <= old.moves.length))) [earlier, steps] = [undefined, steps + 1];

  const isFull = (/** @type {State} */ { seats }) => seats.white && seats.black;
  if (next.phase !== old.phase) play(next.end ? "end" : "start");
  else if (hasMoved) play(next.check ? "check" : "move");
  else if (next.offers.length > old.offers.length || (isFull(next) && !isFull(old))) play("offer");
}

/**
 * @param {number} id
 * @param {() => void} onGone called if the visitor may no longer see it
 */
export function visitTable(id, onGone) {
  setSubject({
    onStep: (ply) => step(ply).catch((error) => {
      positions = undefined;
      notify(error);
    }),
    onFlip: draw,
    onSpelling: () => send({ spelling: spelling() }).catch(notify),
    onMove: (uci) => move(uci, "en").catch(notify),
  });
  part("#table").className = "live";
  link = new Link(id, {
    spelling,
    onState(next) {
      if (state) follow(state, next);
      lastEnd = next.end ?? (next.phase === "waiting" ? lastEnd : null);
      [state, receivedAt, isConnected] = [next, performance.now(), true];
      draw();
    },
    onLost() {
      isConnected = false;
      draw();
    },
    onGone() {
      if (state?.you) location.hash = "";
      else onGone();
    },
  });
}

export function leaveTable() {
  link?.close();
  [link, state, lastEnd, earlier, positions] = [undefined, undefined, null, undefined, undefined];
  steps++;
  controls.show(undefined);
}

/**
 * Sends a form's one field, and puts its text back if that is refused.
 * @param {string} selector
 * @param {(text: string) => Promise<void>} submit
 */
function onEntry(selector, submit) {
  const field = find(`${selector} input`, HTMLInputElement);
  part(selector).addEventListener("submit", (event) => {
    event.preventDefault();
    const text = field.value;
    field.value = "";
    submit(text).catch((error) => {
      field.value ||= text;
      notify(error);
    });
  });
}

onEntry("#typed", move);
onEntry("#invite", (name) => send({ invite: name }).then(() => notify(`${name} is invited`)));
part("#sit").addEventListener("click", () => call(`tables/${state?.id}/sit`, {}).catch(notify));
setInterval(tick, 100);
