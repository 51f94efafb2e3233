// The two clocks. They run on without a connection, as the server's do.

import { part } from "./common.js";

const LOW_MILLISECONDS = 10_000;

/** @param {number} left milliseconds */
function format(left) {
  const seconds = Math.floor(left / 1000);
  const fields = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60].slice(seconds < 3600 ? 1 : 0);
  const tenths = left < LOW_MILLISECONDS ? `.${Math.floor(left / 100) % 10}` : "";
  return fields.map((field, place) => String(field).padStart(place ? 2 : 1, "0")).join(":") + tenths;
}

/**
 * @param {import("./common.js").State} state
 * @param {import("./common.js").Side[]} sides the far side and the near one
 * @param {number} age the milliseconds since the state came
 */
export function drawClocks(state, sides, age) {
  for (const [index, side] of sides.entries()) {
    const [clock, face] = [state.clocks[side], part(`${["#far", "#near"][index]} .clock`)];
    const isRunning = state.phase === "running" && state.turn === side && !state.is_outage;
    const left = Math.max(0, (clock?.remaining ?? 0) - (isRunning ? Math.max(0, age - (clock?.delay ?? 0)) : 0));
    face.textContent = clock ? format(left) : "";
    face.classList.toggle("running", isRunning);
    face.classList.toggle("low", (isRunning || left === 0) && left < LOW_MILLISECONDS);
  }
}
