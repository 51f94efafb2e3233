// The page of a finished game, with the engine's review.

import { RESULTS, call, describeGame, fill, find, make, notify, part, setText } from "./common.js";
import { board, setSubject, showMoves, sides, spelling } from "./replay.js";

/**
 * @typedef {{centipawns: number | null, mate: number | null, mark: string | null, better: string | null}} Finding
 * @typedef {import("./common.js").GameLine & {first_ply: number, moves: string[],
 *   positions: import("./common.js").Diagram[], is_reviewing: boolean,
 *   review: {accuracy: (number | null)[], moves: Finding[]} | null}} Game
 */

/** @type {Record<string, string>} */
const SIGNS = { inaccuracy: "?!", mistake: "?", blunder: "??" };
const POLL_MILLISECONDS = 1000;

/** @type {Game | undefined} */
let game;
let ply = 0;
/** Counts the loads, so that the answer to an earlier one is dropped. */
let loads = 0;

/** @param {Finding} finding */
function describeFinding({ centipawns, mate, better }) {
  const lead = centipawns === null ? `${(mate ?? 0) > 0 ? "White" : "Black"} mates` : `${centipawns > 0 ? "+" : ""}${(centipawns / 100).toFixed(2)}`;
  return `Evaluation: ${lead}.${better ? ` ${better} was better.` : ""}`;
}

function draw() {
  if (!game) return;
  const { review, moves, first_ply } = game;
  const [far, near] = sides(null);
  part("#table").hidden = false;
  board.show(game.positions[ply], near === "black");
  setText("#far .player", game[far]);
  setText("#near .player", game[near]);
  setText("#status", RESULTS[game.result]);
  setText("#terms", describeGame(game));
  find("#pgn", HTMLAnchorElement).href = `api/games/${game.id}/pgn`;
  showMoves({ first_ply, moves: moves.map((text, index) => text + (SIGNS[review?.moves[index]?.mark ?? ""] ?? "")) }, ply);

  const [white, black] = review?.accuracy.map((accuracy) => (accuracy === null ? "none" : `${Math.round(accuracy)}%`)) ?? [];
  const finding = review?.moves[ply - 1];
  const lines = [review && `Accuracy: White ${white}, Black ${black}.`, finding && describeFinding(finding), game.is_reviewing && "The engine is looking at the game…"];
  fill("#detail", lines.flatMap((line) => (line ? [make("p", {}, line)] : [])));
  find("#review", HTMLButtonElement).disabled = Boolean(review) || game.is_reviewing;
}

/** @param {number} id */
async function load(id) {
  const own = ++loads;
  /** @type {Game} */
  const next = await call(`games/${id}?${new URLSearchParams(spelling())}`);
  if (own !== loads) return;
  if (!game) ply = next.moves.length;
  game = next;
  draw();
  if (game.is_reviewing) poll(id);
}

/** @param {number} id */
function poll(id) {
  const last = loads;
  setTimeout(() => last === loads && load(id).catch(() => game?.id === id && poll(id)), POLL_MILLISECONDS);
}

/** @param {number} id */
export function viewGame(id) {
  setSubject({
    onStep(next) {
      ply = next;
      draw();
    },
    onFlip: draw,
    onSpelling: () => load(id).catch(notify),
  });
  part("#table").className = "finished";
  return load(id);
}

export function leaveGame() {
  game = undefined;
  loads++;
}

part("#review").addEventListener("click", () => {
  const id = game?.id;
  if (id !== undefined) call(`games/${id}/review`, {}).then(() => (game?.id === id ? load(id) : undefined)).catch(notify);
});
