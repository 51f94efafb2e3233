// A server and a headless browser for one file of tests. They need `cargo build -p xadrez-club`
// first, and leave their screenshots in target/screenshots.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after, afterEach } from "node:test";
import { chromium, firefox } from "playwright-core";

export const PASSWORD = "a long password";
export const DESKTOP = { viewport: { width: 1200, height: 780 } };
export const PHONE = { viewport: { width: 375, height: 553 }, hasTouch: true, isMobile: true };
export const LANDSCAPE = { ...PHONE, viewport: { width: 667, height: 331 } };

const target = process.env.CARGO_TARGET_DIR ?? resolve(import.meta.dirname, "../../../../target");
const folder = mkdtempSync(join(tmpdir(), "xadrez-club-"));
const program = (name) => process.env.PATH.split(delimiter).map((path) => join(path, name)).find(existsSync);

let server;

/** Starts the server, at the address that it had before. */
export async function startServer(address = new URL(site).host) {
  const options = ["--listen", address, "--database", join(folder, "club.db"), "--rate-factor", "20", "--resume-notice", "3"];
  server = spawn(join(target, "debug/xadrez-club"), options, { stdio: ["ignore", "pipe", "inherit"] });
  return String(await once(server.stdout, "data")).trim();
}

export async function killServer() {
  server.kill("SIGKILL");
  await once(server, "exit");
}

export const site = await startServer("127.0.0.1:0");
const browser = await (process.env.BROWSER === "firefox"
  ? firefox.launch({ channel: "moz-firefox", executablePath: program("firefox-esr") })
  : chromium.launch({
    executablePath: process.env.CHROMIUM ?? program("chromium"),
    args: ["--disable-background-networking", "--disable-component-update", "--disable-gpu"],
  }));
after(async () => {
  server.kill();
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** Errors of the page's scripts, breaches of its security policy, and requests to other sites. */
const faults = [];
afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  assert.deepEqual(faults.splice(0), []);
});

export const press = (page, name) => page.getByRole("button", { name, exact: true }).last().click();
export const sees = (page, selector, text) => page.locator(selector).filter({ hasText: text }).first().waitFor();
export const square = (page, name) => page.locator(`#board [name=${name}]`);
export const shoot = (page, name) => page.screenshot({ path: join(target, "screenshots", `${name}.png`) });
export const targets = (page) => page.locator(".target").evaluateAll((squares) => squares.map((square) => square.name).sort());
export const go = (page, hash) => page.evaluate((hash) => void (location.hash = hash), hash);

/** Posts to the server as the page's player. */
export function post(page, path, body = {}) {
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  return page.evaluate(async ([path, request]) => (await fetch(`api/${path}`, request)).json(), [path, request]);
}

export async function signIn(page, name, button) {
  await page.getByLabel("Name", { exact: true }).fill(name);
  await page.getByLabel("Password", { exact: true }).fill(PASSWORD);
  await press(page, button);
  await sees(page, "#who", name);
}

/** A new visitor in the lobby, who registers if there is a name. */
export async function visit(name, device = DESKTOP) {
  const page = await (await browser.newContext(device)).newPage();
  page.on("pageerror", (error) => faults.push(error));
  page.on("console", (message) => /Content Security/.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(site) || faults.push(request.url()));
  await page.goto(site);
  if (name) await signIn(page, name, "Register");
  return page;
}

export const visitors = (...names) => Promise.all(names.map((name) => visit(name)));

/** Returns the number of a new table, at which the host has White. */
export const createTable = async (host, settings = {}, rest = {}) => (await post(host, "tables", { side: "white", settings, ...rest })).id;

export async function seat(white, black, settings) {
  const id = await createTable(white, settings);
  await post(black, `tables/${id}/sit`);
  await Promise.all([white, black].map((page) => go(page, `table/${id}`)));
  return id;
}

export async function begin(white, black, settings) {
  const id = await seat(white, black, settings);
  await Promise.all([white, black].map((page) => press(page, "Start")));
  await sees(white, "#status", /move/);
  return id;
}

export async function type(page, text) {
  await sees(page, "#status", "Your move");
  await page.getByLabel("Your move").fill(text);
  await page.keyboard.press("Enter");
}

export async function click(page, from, to) {
  await sees(page, "#status", "Your move");
  await square(page, from).click();
  await square(page, to).click();
}

/** The two take turns at the moves. */
export async function play(first, second, moves) {
  for (const [index, text] of moves.split(" ").entries()) await type(index % 2 ? second : first, text);
}

export async function agree(asker, other, button) {
  await press(asker, button);
  await press(other, "Accept");
}

export async function resign(page) {
  await page.locator("[name=resign]").click();
  await page.locator("#question").getByRole("button", { name: "Resign" }).click();
}
