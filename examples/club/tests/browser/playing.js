// Whole games, by two players before a spectator.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { killServer, startServer } from "./site.js";
import {
  PHONE, agree, begin, click, play, press, resign, sees, shoot, square, targets, type, visit, visitors,
} from "./support.js";

const allSee = (pages, selector, text) => Promise.all(pages.map((page) => sees(page, selector, text)));

/** The first creates a table from the form, the second joins it, and the third watches. */
async function sitDown([host, guest, watcher]) {
  await press(host, "Create table");
  await sees(host, "#status", "Waiting for an opponent");
  const row = `#table-${host.url().split("/").at(-1)}`;
  await guest.locator(row).getByRole("button", { name: "Join" }).click();
  await watcher.locator(row).getByRole("link", { name: "Watch" }).click();
  await press(host, "Start");
  await press(guest, "Start");
}

test("a game to mate, by every way of moving, with an undo and a crash, and a rematch that is drawn", async () => {
  const pages = await Promise.all([visit("Ana"), visit("Bea O'Hara", PHONE), visit()]);
  const [ana, bea, watcher] = pages;
  await sitDown(pages);
  await sees(ana, "#status", "Your move");
  await square(ana, "g1").click({ button: "right" });
  assert.deepEqual(await targets(ana), ["f3", "h3"]);
  await square(ana, "e2").click();
  assert.deepEqual(await targets(ana), ["e3", "e4"]);
  await square(ana, "e4").click();
  await sees(bea, "#status", "Your move");
  await square(bea, "e7").tap();
  await square(bea, "e5").tap();
  await sees(ana, "#status", "Your move");
  await square(ana, "f1").dragTo(square(ana, "c4"));

  await type(bea, "P-QR4");
  await sees(bea, "#moves", "a5");
  await agree(bea, ana, "Ask to undo");
  await type(bea, "Ke6");
  await sees(bea, "#notice", "cannot reach");
  await type(bea, "b8c6");

  await allSee(pages, "#moves", "Nc6");
  await killServer();
  await sees(ana, "#status", "Connecting again");
  await startServer();
  await sees(ana, "#status", "Your move");
  await square(ana, "d1").focus();
  for (const key of ["Enter", ...Array(4).fill(["ArrowUp", "ArrowRight"]).flat(), "Enter"]) await ana.keyboard.press(key);
  await bea.reload();
  await type(bea, "Nf6");
  await sees(ana, "#status", "Your move");
  await square(ana, "h5").click();
  await shoot(ana, "table");
  await square(ana, "f7").click();

  await allSee(pages, "#detail", /Checkmate by white.*Ana: 1500 → 1516/);
  assert.equal(await bea.locator(".check").getAttribute("name"), "e8");
  await watcher.getByLabel("Notation").selectOption("descriptive");
  await sees(watcher, "#moves", "Q-R5");
  await bea.getByLabel("Pieces").selectOption("pt");
  await sees(bea, "#moves", "Dxf7#");
  const [download] = await Promise.all([watcher.waitForEvent("download"), watcher.getByText("Download PGN").click()]);
  assert.match(readFileSync(await download.path(), "utf8"), /\[Black "Bea O'Hara"\][^]*Qxf7#/);

  await agree(bea, ana, "Rematch");
  await click(bea, "d2", "d4");
  await click(ana, "d7", "d5");
  await sees(bea, "#status", "Your move");
  await agree(ana, bea, "Stop clocks");
  await allSee(pages, "#status", "stopped");
  await agree(bea, ana, "Go on");
  await agree(ana, bea, "Offer draw");
  await allSee(pages, "#detail", /agreement.*Bea O'Hara: 1484 → 1485/);
  assert(await watcher.locator("#actions").isHidden());
  await press(ana, "Stand up");
  await sees(ana, "#ranking", /1\. Ana.*1515/);
  await sees(ana, "#open-tables", "Free seat");
  await shoot(ana, "lobby");
});

test("a promotion without hints, and a flag fall", async () => {
  const pages = await visitors("Cid", "Dan", undefined);
  const [cid, dan] = pages;
  await cid.locator("[name=clock]").selectOption("custom");
  await cid.locator("[name=control]").fill("8");
  await cid.locator("[name=start]").selectOption("fen");
  await cid.locator("[name=fen]").fill("7k/P6p/8/8/8/8/8/K7 w - - 0 1");
  await cid.getByLabel("Move hints").uncheck();
  await sitDown(pages);
  await sees(cid, "#status", "Your move");
  await square(cid, "a7").click();
  assert.deepEqual(await targets(cid), []);
  await square(cid, "a8").click();
  await press(cid, "Rook");
  await sees(dan, "#status", "check!");
  await allSee(pages, "#detail", "Black ran out of time");
  await sees(dan, "#near .clock", "0:00.0");
});

test("the engine answers", async () => {
  const eva = await visit("Eva");
  await eva.locator("[name=engine]").selectOption("1");
  await press(eva, "Create table");
  await press(eva, "Start");
  await click(eva, "e2", "e4");
  await eva.locator("#moves button").nth(1).waitFor();
  await resign(eva);
  await sees(eva, "#detail", "White resigned");
});

test("a right click shows either side's moves, its squares take a click, and a king dropped on its rook castles", async () => {
  const [fay, gil] = await visitors("Fay", "Gil");
  await begin(fay, gil, { start: "rn2k2r/8/8/8/8/8/8/RN2K2R w KQkq - 0 1", shows_hints: false });
  for (const page of [fay, gil]) {
    await sees(page, "#status", "move");
    await square(page, "b8").click({ button: "right" });
    assert.deepEqual(await targets(page), ["a6", "c6", "d7"]);
  }
  await square(fay, "b1").click({ button: "right" });
  await square(fay, "c3").click();
  await sees(gil, "#status", "Your move");
  await square(gil, "e8").dragTo(square(gil, "h8"));
  await sees(fay, "#moves", /Nc3.*O-O/);
});

test("a game is stepped through while it is on and after it, and reviewed", async () => {
  const [hal, ida, watcher] = await visitors("Hal", "Ida", undefined);
  const shows = (page, label) => page.getByLabel(label, { exact: true }).waitFor();
  await begin(hal, ida);
  await play(hal, ida, "f3 e5 g4");
  await hal.locator("#moves").getByRole("button", { name: "f3" }).click();
  await shows(hal, "e7, black pawn");
  await sees(hal, "#detail", "earlier position");
  await hal.keyboard.press("ArrowLeft");
  await shows(hal, "f2, white pawn");
  await type(ida, "Qh4");
  await shows(hal, "h4, black queen");

  await watcher.locator("#games li").filter({ hasText: "Hal" }).getByRole("link").first().click();
  await shows(watcher, "h4, black queen");
  await watcher.keyboard.press("Home");
  await watcher.keyboard.press("ArrowRight");
  await shows(watcher, "f3, white pawn");
  await shows(watcher, "e7, black pawn");

  await hal.getByRole("link", { name: "My games" }).click();
  await sees(hal, "#own-games", /Ida.*\d{4}.\d\d.\d\d · no clock · casual/);
  await hal.locator("#own-games").getByRole("link").first().click();
  await press(hal, "Ask the engine for a review");
  await hal.locator("#moves").getByRole("button", { name: "g4??" }).click();
  await sees(hal, "#detail", /Accuracy: White.*Black mates.*was better/);
  await shoot(hal, "review");
});
