// A short game in Debian's Firefox, which Playwright cannot drive.

import assert from "node:assert/strict";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { program, site } from "./site.js";

/** A tab in the background draws nothing, so each is brought to the front. */
async function find(page, selector) {
  await page.bringToFront();
  return page.waitForSelector(selector, { visible: true });
}

const click = async (page, selector) => (await find(page, selector)).click();
const sees = (page, selector, text) => find(page, `${selector}::-p-text(${text})`);

test("a short game, and a step back through it", async (context) => {
  const browser = await puppeteer.launch({ browser: "firefox", executablePath: program("firefox-esr"), defaultViewport: { width: 1200, height: 780 } });
  context.after(() => browser.close());
  const faults = [];
  const players = [];
  for (const name of ["Ana", "Bea"]) {
    const page = await (await browser.createBrowserContext()).newPage();
    page.on("pageerror", (error) => faults.push(error));
    await page.goto(site);
    await page.locator("#sign-in [name=name]").fill(name);
    await page.locator("#sign-in [name=password]").fill("a long password");
    await click(page, "[value=register]");
    await sees(page, "#who", name);
    players.push(page);
  }

  const [ana, bea] = players;
  await click(ana, "#create > button");
  await click(bea, "#open-tables button");
  for (const page of players) await click(page, "[name=main]:enabled");
  for (const [ply, squares] of ["f2 f3", "e7 e5", "g2 g4", "d8 h4"].entries()) {
    await sees(players[ply % 2], "#status", "Your move");
    for (const name of squares.split(" ")) await click(players[ply % 2], `#board [name=${name}]`);
  }
  await sees(ana, "#detail p", "Checkmate by black");
  await click(ana, "#steps [name=ArrowLeft]");
  await ana.waitForSelector("[aria-label='d8, black queen']");
  assert.deepEqual(faults, []);
});
