// The page of a table: everything around the board.

import { Board } from "./board.js";
import { ask, call, capital, describeSeat, describeTerms, fill, find, make, notify, part } from "./common.js";
import { Link } from "./link.js";
import { play } from "./sound.js";

/** @typedef {import("./common.js").State} State */

/** For each proposal, its button and what is said of an offer. @type {Record<string, [string, string]>} */
const PROPOSALS = {
  "rematch": ["Rematch", "a rematch, with the sides changed"],
  "resume": ["Go on", "to go on"],
  "draw": ["Offer draw", "a draw"],
  "take-back": ["Ask to undo", "to take back a move"],
  "pause": ["Stop clocks", "to stop the game"],
  "restart": ["Restart", "to begin the game again"],
};
/** @type {Record<string, string>} */
const RESULTS = { "1-0": "White wins", "0-1": "Black wins", "1/2-1/2": "Draw" };
const LOW_MILLISECONDS = 10_000;

/** @type {Link | undefined} */
let link;
/** @type {State | undefined} */
let state;
/** When the state came, or nothing while the connection is lost. @type {number | undefined} */
let receivedAt;
let isFlipped = false;

const notation = find("#notation", HTMLSelectElement);
const language = find("#language", HTMLSelectElement);
const sound = find("#sound", HTMLInputElement);
const board = new Board((uci) => move(uci, "en").catch(notify));
const spelling = () => ({ notation: notation.value || "san", language: language.value || "en" });

/** @param {object} request */
const send = async (request) => link?.send(request);
/** @param {unknown} action */
const act = (action) => send({ act: action }).catch(notify);

/**
 * @param {string} text
 * @param {string} [letters]
 */
async function move(text, letters) {
  if (state?.you !== state?.turn) throw new Error("it is not your turn");
  await send({ move: { text, ply: state?.moves.length, language: letters } });
}

/**
 * @param {string} label
 * @param {() => unknown} onclick
 */
const button = (label, onclick, className = "") => make("button", { onclick, className }, label);

/**
 * @param {string} question
 * @param {string} answer
 */
const confirmed = (question, answer) => ask(question, [make("button", { value: "yes", className: "primary" }, answer)]);

async function stand() {
  const isInPlay = state?.phase === "running" || state?.phase === "paused";
  if (isInPlay && !(await confirmed("Leaving now loses the game.", "Leave"))) return;
  send({ act: "stand" }).then(() => (location.hash = ""), notify);
}

/** @param {State} state */
function actions({ id, you, phase, seats, offers, claim, can_offer, can_sit }) {
  if (!you) return can_sit ? [button("Sit down", () => call(`tables/${id}/sit`, {}).catch(notify), "primary")] : [];
  const open = Object.keys(PROPOSALS).filter((name) => can_offer.includes(name) && !offers.some(([, offered]) => offered === name));
  return [
    phase === "waiting" && seats.white && seats.black && !seats[you]?.is_ready && button("Start", () => act("start"), "primary"),
    claim && button(claim.text ? `Claim draw by ${claim.text}` : "Claim draw", () => act({ "claim-draw": claim.move }), "primary"),
    ...open.map((name) => button(PROPOSALS[name][0], () => act({ offer: name }), ["rematch", "resume"].includes(name) ? "primary" : "")),
    (phase === "running" || phase === "paused") && button("Resign", async () => (await confirmed("Resign this game?", "Resign")) && act("resign")),
    button("Stand up", stand),
  ].filter((action) => action instanceof Element);
}

/** @param {State} state */
function headline({ phase, seats, you, turn, check, end }) {
  if (end) return RESULTS[end.result];
  if (phase === "paused") return "The game is stopped";
  if (phase === "running") return (you === turn ? "Your move" : `${capital(turn)} to move`) + (check ? ": check!" : "");
  if (!seats.white || !seats.black) return "Waiting for an opponent";
  return you && !seats[you]?.is_ready ? "Press Start when you are ready" : "Waiting for the start";
}

/**
 * @param {State} state
 * @returns {import("./common.js").Side[]} the far side and the near one
 */
const sides = (state) => ((state.you === "black") === isFlipped ? ["black", "white"] : ["white", "black"]);

function drawClocks() {
  if (!state || receivedAt === undefined) return;
  for (const [index, side] of sides(state).entries()) {
    const [clock, face] = [state.clocks[side], part(`${["#far", "#near"][index]} .clock`)];
    const isRunning = state.phase === "running" && state.turn === side;
    const used = isRunning ? Math.max(0, performance.now() - receivedAt - (clock?.delay ?? 0)) : 0;
    const left = Math.max(0, (clock?.remaining ?? 0) - used);
    const seconds = Math.floor(left / 1000);
    const fields = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60].slice(seconds < 3600 ? 1 : 0);
    const tenths = left < LOW_MILLISECONDS ? `.${Math.floor(left / 100) % 10}` : "";
    face.textContent = clock ? fields.map((field, place) => String(field).padStart(place ? 2 : 1, "0")).join(":") + tenths : "";
    face.classList.toggle("running", isRunning);
    face.classList.toggle("low", (isRunning || left === 0) && left < LOW_MILLISECONDS);
  }
}

/** @param {State} state */
function drawMoves({ moves, first_ply }) {
  const cells = (first_ply % 2 && moves.length ? ["…", ...moves] : moves).flatMap((text, index) =>
    (index % 2 ? [text] : [`${Math.floor((first_ply + index) / 2) + 1}.`, text]));
  const list = part("#moves");
  list.replaceChildren(...cells.map((text) => make("span", { role: "listitem" }, text)));
  list.scrollTop = list.scrollHeight;
  list.dataset.shown = moves.join();
  part("#last-move").textContent = moves.at(-1) ?? "";
}

/** @param {State} state */
function draw(state) {
  const [far, near] = sides(state);
  part("#table").hidden = false;
  board.show(state, near === "black");
  part("#far .player").textContent = describeSeat(state.seats[far]);
  part("#near .player").textContent = describeSeat(state.seats[near]);
  if (part("#status").textContent !== headline(state)) part("#status").textContent = headline(state);
  document.title = `${headline(state)} – xadrez club`;
  const ratings = state.end?.ratings.map(({ name, before, change }) => `${name}: ${before} → ${before + change} (${change < 0 ? "" : "+"}${change})`);
  fill("#detail", (state.end ? [`${capital(state.end.reason)}.`, ...(ratings ?? [])] : []).map((line) => make("p", {}, line)));
  fill("#offers", state.offers.map(([side, name]) => {
    const answers = state.you && state.you !== side ? [button("Accept", () => act({ accept: name }), "primary"), button("Decline", () => act({ decline: name }))] : [];
    return make("div", { className: "line" }, make("p", {}, `${state.you === side ? "You offer" : `${capital(side)} offers`} ${PROPOSALS[name][1]}.`), ...answers);
  }));
  fill("#actions", actions(state));
  part("#typed").hidden = !state.you || state.phase !== "running";
  part("#invite").hidden = !state.you || !state.settings.allows_invitations || (state.phase !== "waiting" && !state.settings.is_private);
  part("#terms").textContent = describeTerms(state.settings);
  find("#pgn", HTMLAnchorElement).href = `api/tables/${state.id}/pgn`;
  if (part("#moves").dataset.shown !== state.moves.join()) drawMoves(state);
  drawClocks();
}

/**
 * @param {State} old
 * @param {State} next
 */
function announce(old, next) {
  if (!sound.checked) return;
  if (next.phase !== old.phase) play(next.end ? "end" : "start");
  else if (next.moves.length !== old.moves.length) play(next.check ? "check" : "move");
  else if (next.offers.length > old.offers.length || (next.seats.white && next.seats.black && !(old.seats.white && old.seats.black))) play("offer");
}

/** @param {number} id */
export function visitTable(id) {
  leaveTable();
  link = new Link(id, {
    spelling,
    onState(next) {
      if (state) announce(state, next);
      [state, receivedAt] = [next, performance.now()];
      draw(next);
    },
    onLost() {
      receivedAt = undefined;
      part("#status").textContent = "Connecting again…";
    },
    onGone() {
      if (!state?.you) notify("that table is closed, or is not open to you");
      location.hash = "";
    },
  });
}

export function leaveTable() {
  link?.close();
  [link, state, isFlipped] = [undefined, undefined, false];
  part("#table").hidden = true;
  fill("#actions", []);
  document.title = "xadrez club";
}

/** @param {import("./common.js").Lobby} lobby */
export function offerSpellings(lobby) {
  if (notation.length > 0) return;
  notation.append(...lobby.notations.map((name) => new Option(name === "san" ? "Algebraic" : capital(name), name)));
  language.append(...lobby.languages.map(([code, name]) => new Option(capital(name), code)));
  notation.value = localStorage.getItem("notation") ?? "san";
  language.value = localStorage.getItem("language") ?? "en";
}

/**
 * Sends a form's one field, and puts its text back if that is refused.
 * @param {string} selector
 * @param {(text: string) => Promise<void>} submit
 */
function onSubmit(selector, submit) {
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

onSubmit("#typed", move);
onSubmit("#invite", (name) => send({ invite: name }).then(() => notify(`${name} is invited`)));
for (const choice of [notation, language]) {
  choice.addEventListener("change", () => {
    localStorage.setItem(choice.id, choice.value);
    send({ spelling: spelling() }).catch(notify);
  });
}
sound.checked = localStorage.getItem("sound") !== "false";
sound.addEventListener("change", () => localStorage.setItem("sound", String(sound.checked)));
part("#flip").addEventListener("click", () => {
  isFlipped = !isFlipped;
  if (state) draw(state);
});
setInterval(drawClocks, 100);
