// Sounds, made on the spot.

import { find } from "./common.js";

const TUNES = { move: [330], check: [440, 587], offer: [523, 659], start: [392, 523], end: [523, 392, 262] };
const NOTE_SECONDS = 0.11;

/** @type {AudioContext | undefined} */
let audio;

const choice = find("#sound", HTMLInputElement);
choice.checked = localStorage.getItem("sound") !== "false";
choice.addEventListener("change", () => localStorage.setItem("sound", String(choice.checked)));

/** @param {keyof TUNES} name */
export function play(name) {
  // A browser allows no sound before the first click or key.
  if (!choice.checked || navigator.userActivation?.hasBeenActive === false) return;
  const context = (audio ??= new AudioContext());
  TUNES[name].forEach((frequency, index) => {
    const start = context.currentTime + index * NOTE_SECONDS;
    const tone = new OscillatorNode(context, { type: "triangle", frequency });
    const volume = new GainNode(context);
    volume.gain.setValueAtTime(0.25, start).exponentialRampToValueAtTime(0.001, start + NOTE_SECONDS);
    tone.connect(volume).connect(context.destination);
    tone.start(start);
    tone.stop(start + NOTE_SECONDS);
  });
}
