// Two players and a spectator in headless Chromium. It needs `cargo build -p xadrez-club` first, and
// leaves its screenshots in target/screenshots.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";

const target = process.env.CARGO_TARGET_DIR ?? resolve(import.meta.dirname, "../../../target");
const folder = mkdtempSync(join(tmpdir(), "xadrez-club-"));

async function startServer(address) {
  const options = ["--listen", address, "--database", join(folder, "club.db")];
  const child = spawn(join(target, "debug/xadrez-club"), options, { stdio: ["ignore", "pipe", "inherit"] });
  return [child, String(await once(child.stdout, "data")).trim()];
}

let [server, site] = await startServer("127.0.0.1:0");
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? process.env.PATH.split(delimiter).map((path) => join(path, "chromium")).find(existsSync),
  args: ["--disable-background-networking", "--disable-component-update", "--disable-gpu"],
});
after(async () => {
  server.kill();
  await browser.close();
  rmSync(folder, { recursive: true });
});

const faults = [];

async function visit(name, device = { viewport: { width: 1200, height: 780 } }) {
  const page = await (await browser.newContext(device)).newPage();
  page.on("pageerror", (error) => faults.push(error));
  page.on("console", (message) => /Content Security/.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(site) || faults.push(request.url()));
  await page.goto(site);
  if (name) {
    await page.getByLabel("Name", { exact: true }).fill(name);
    await page.getByLabel("Password").fill("a long password");
    await press(page, "Register");
    await sees(page, "#who", name);
  }
  return page;
}

const press = (page, name) => page.getByRole("button", { name, exact: true }).last().click();
const sees = (page, selector, text) => page.locator(selector).filter({ hasText: text }).first().waitFor();
const square = (page, name) => page.locator(`#board [name=${name}]`);
const shoot = (page, name) => page.screenshot({ path: join(target, "screenshots", `${name}.png`), fullPage: true });
const targets = (page) => page.locator(".target").evaluateAll((squares) => squares.map((square) => square.name).sort());

async function type(page, text) {
  await sees(page, "#status", "Your move");
  await page.getByLabel("Your move").fill(text);
  await page.keyboard.press("Enter");
}

async function click(page, from, to) {
  await sees(page, "#status", "Your move");
  await square(page, from).click();
  await square(page, to).click();
}

async function agree(asker, other, button) {
  await press(asker, button);
  await press(other, "Accept");
}

const ana = await visit("Ana");
const bea = await visit("Bea O'Hara", { viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true });
const watcher = await visit();
const everyone = (selector, text) => Promise.all([ana, bea, watcher].map((page) => sees(page, selector, text)));

async function sitDown(prepare) {
  await Promise.all([ana, bea, watcher].map((page) => page.locator(".brand").click()));
  await prepare();
  await press(ana, "Create table");
  await sees(ana, "#status", "Waiting for an opponent");
  const row = `#table-${ana.url().split("/").at(-1)}`;
  await bea.locator(row).getByRole("button", { name: "Join" }).click();
  await watcher.locator(row).getByRole("link", { name: "Watch" }).click();
  await press(ana, "Start");
  await press(bea, "Start");
}

test("a game to mate, by every way of moving, with an undo and a crash", async () => {
  await sitDown(async () => {});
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

  await everyone("#moves", "Nc6");
  server.kill("SIGKILL");
  await sees(ana, "#status", "Connecting again");
  [server] = await startServer(new URL(site).host);
  await sees(ana, "#status", "Your move");
  await square(ana, "d1").focus();
  for (const key of ["Enter", ...Array(4).fill(["ArrowUp", "ArrowRight"]).flat(), "Enter"]) await ana.keyboard.press(key);
  await bea.reload();
  await type(bea, "Nf6");
  await sees(ana, "#status", "Your move");
  await square(ana, "h5").click();
  await shoot(ana, "table");
  await square(ana, "f7").click();

  await everyone("#detail", /Checkmate by white.*Ana: 1500 → 1516/);
  assert.equal(await bea.locator(".check").getAttribute("name"), "e8");
  await watcher.getByLabel("Notation").selectOption("descriptive");
  await sees(watcher, "#moves", "Q-R5");
  await bea.getByLabel("Pieces").selectOption("pt");
  await sees(bea, "#moves", "Dxf7#");
  await shoot(bea, "phone");
  const [download] = await Promise.all([watcher.waitForEvent("download"), watcher.getByText("Download PGN").click()]);
  assert.match(readFileSync(await download.path(), "utf8"), /\[Black "Bea O'Hara"\][^]*Qxf7#/);
});

test("a rematch with the sides changed, stopped for a while, and an agreed draw", async () => {
  await agree(bea, ana, "Rematch");
  await click(bea, "d2", "d4");
  await click(ana, "d7", "d5");
  await sees(bea, "#status", "Your move");
  await agree(ana, bea, "Stop clocks");
  await everyone("#status", "stopped");
  await agree(bea, ana, "Go on");
  await agree(ana, bea, "Offer draw");
  await everyone("#detail", /agreement.*Bea O'Hara: 1484 → 1485/);
  assert.equal(await watcher.locator("#actions button").count(), 0);
  await press(ana, "Stand up");
  await sees(ana, "#ranking", /1\. Ana.*1515/);
  await sees(ana, "#open-tables", "Free seat");
  await shoot(ana, "lobby");
});

test("a promotion without hints, and a flag fall", async () => {
  await sitDown(async () => {
    await ana.locator("[name=clock]").selectOption("custom");
    await ana.locator("[name=control]").fill("8");
    await ana.locator("[name=start]").selectOption("fen");
    await ana.locator("[name=fen]").fill("7k/P6p/8/8/8/8/8/K7 w - - 0 1");
    await ana.getByLabel("Move hints").uncheck();
  });
  await sees(ana, "#status", "Your move");
  await square(ana, "a7").click();
  assert.deepEqual(await targets(ana), []);
  await square(ana, "a8").click();
  await press(ana, "Rook");
  await sees(bea, "#status", "check!");
  await everyone("#detail", "Black ran out of time");
  await sees(bea, "#near .clock", "0:00.0");
});

test("the engine answers, and the page kept to its own site without a fault", async () => {
  await bea.locator(".brand").click();
  await bea.locator("[name=engine]").selectOption("1");
  await press(bea, "Create table");
  await press(bea, "Start");
  await click(bea, "e2", "e4");
  await bea.locator("#moves > :nth-child(3)").waitFor();
  await press(bea, "Resign");
  await press(bea, "Resign");
  await sees(bea, "#detail", "White resigned");
  assert.deepEqual(faults, []);
});
