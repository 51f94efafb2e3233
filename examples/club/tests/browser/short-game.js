// A short game, for browsers other than Chromium.

import { test } from "node:test";
import { begin, click, play, sees, shoot, visit } from "./support.js";

test("a short game, and a step back through it", async () => {
  const [ana, bea] = [await visit("Ana"), await visit("Bea")];
  await begin(ana, bea, { time_control: "600" });
  await click(ana, "f2", "f3");
  await play(bea, ana, "e5 g4 Qh4");
  await sees(ana, "#detail", "Checkmate by black");
  await ana.getByLabel("Move back").click();
  await ana.getByLabel("d8, black queen").waitFor();
  await shoot(ana, "short-game");
});
