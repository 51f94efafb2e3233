// Pages and an animation in headless Chromium. It needs `cargo build -p xadrez-cli` first, and leaves
// its screenshots in target/screenshots.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after, afterEach, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const target = process.env.CARGO_TARGET_DIR ?? resolve(import.meta.dirname, "../../../target");
const folder = mkdtempSync(join(tmpdir(), "xadrez-page-"));
const OPERA = readFileSync(join(import.meta.dirname, "opera.pgn"), "utf8");
const DESKTOP = { viewport: { width: 1200, height: 780 } };
const PHONE = { viewport: { width: 360, height: 700 }, isMobile: true, hasTouch: true, deviceScaleFactor: 2 };

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? process.env.PATH.split(delimiter).map((path) => join(path, "chromium")).find(existsSync),
  args: ["--disable-background-networking", "--disable-component-update", "--disable-gpu"],
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

const faults = [];
afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  assert.deepEqual(faults.splice(0), []);
});

const run = (program, args, input) => execFileSync(join(target, "debug", program), args, { input, encoding: "utf8", maxBuffer: 1 << 28 });
const convert = (pgn, ...args) => run("xadrez-convert", ["--format", "html", ...args], pgn);

let files = 0;
async function visit(content, device = DESKTOP, extension = "html") {
  const path = join(folder, `${files++}.${extension}`);
  writeFileSync(path, content);
  const [page, url] = [await (await browser.newContext(device)).newPage(), pathToFileURL(path).href];
  page.on("pageerror", (error) => faults.push(error));
  page.on("console", (message) => faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
  await page.goto(url);
  return page;
}

const text = (page, selector) => page.locator(selector).textContent();
const texts = (page, selector) => page.locator(selector).allTextContents();
const move = (page, name) => page.locator("#notes").getByText(name, { exact: true });
const shoot = (page, name) => page.screenshot({ path: join(target, "screenshots", `page-${name}.png`), animations: "disabled" });
const expand = (fen) => fen.split(/[ []/)[0].replace(/\d/g, (count) => ".".repeat(count)).replace(/[/~]/g, "");

/** The pieces as they are seen, row by row from the top left. */
const seen = (page) =>
  page.locator("#board use").evaluateAll((pieces) => {
    const squares = Array(64).fill(".");
    for (const piece of pieces) squares[piece.x.baseVal.value / 100 + (8 * piece.y.baseVal.value) / 100] = piece.href.baseVal.at(-1);
    return squares.join("");
  });

/** Presses a key, and expects the position after some moves. */
async function press(page, key, moves) {
  await page.keyboard.press(key);
  const { fen } = JSON.parse(run("xadrez-judge", ["--json", "--budget=1", `startpos moves ${moves}`]));
  assert.equal(await seen(page), expand(fen), `${key} to ${moves}`);
}

test("keys and clicks step through nested variations", async () => {
  const pgn = "1. e4 e5 (1... c5 2. Nf3 (2. c3 d5 (2... Nf6 3. e5 (3. d3)) 3. exd5) 2... d6) (1... e6) 2. Nf3 {[%cal Gf3e5] [%csl Re5] A threat.} *";
  const page = await visit(convert(pgn));
  assert.deepEqual(await texts(page, "#notes > p"), [
    "1. e4 e5", "1… c5 2. Nf3", "2. c3 d5 (2… Nf6 3. e5 (3. d3)) 3. exd5", "2… d6", "1… e6", "2. Nf3 A threat.",
  ]);
  for (const [key, moves] of [
    ["ArrowLeft", ""], ["ArrowRight", "e4"], ["ArrowRight", "e4 e5"], ["ArrowDown", "e4 c5"], ["ArrowDown", "e4 e6"],
    ["ArrowDown", "e4 e6"], ["ArrowUp", "e4 c5"], ["ArrowRight", "e4 c5 Nf3"], ["ArrowDown", "e4 c5 c3"],
    ["End", "e4 c5 c3 d5 exd5"], ["ArrowUp", "e4 c5 Nf3"], ["ArrowUp", "e4 e5"], ["End", "e4 e5 Nf3"],
  ]) await press(page, key, moves);
  assert.equal(await page.locator("#board :is(.arrow.tint-G, .mark.tint-R)").count(), 2);

  await move(page, "3. d3").click();
  await press(page, "ArrowRight", "e4 c5 c3 Nf6 d3");
  assert.equal(await page.locator("#board .arrow").count(), 0);
  await press(page, "ArrowLeft", "e4 c5 c3 Nf6");
  assert.equal(await text(page, "#notes [aria-current]"), "2… Nf6");

  await page.waitForURL(/#1\.7$/);
  await page.reload();
  await press(page, "ArrowRight", "e4 c5 c3 Nf6 e5");
  const upright = await seen(page);
  await page.keyboard.press("f");
  assert.equal(await seen(page), [...upright].reverse().join(""));
});

test("names, comments and the title stay text", async () => {
  const markup = "</script><!--<script><b id=marked>&amp; ]]> </title></style>";
  const game = `[White "${markup}"] [Event "${markup}"] [__proto__ "x"] 1. e4 {${markup}} *\n\n`;
  const page = await visit(convert(game + game.replace("e4", "d4"), "--title", markup));
  assert.equal(await page.title(), markup);
  for (const selector of ["#title", "#bottom b", "#occasion", "#notes .comment"]) assert.equal(await text(page, selector), markup);
  assert.equal(await text(page, "#name"), `${markup} – ?`);
  await page.getByRole("link").last().click();
  await press(page, "End", "d4");
  await page.pdf();
  assert.equal(await text(page, "#handout h1"), markup);
  assert.equal(await page.locator("#marked").count(), 0);
});

test("a rating and an accuracy stand beside the name", async () => {
  const page = await visit(convert('[WhiteElo "1949"] [WhiteAccuracy "88.2"] [BlackElo "1836"] 1. e4 *'));
  assert.deepEqual(await texts(page, ".rating"), ["1836", "1949 · accuracy 88.2"]);
});

test("variants, Chess960 and set positions show the positions of the library", async () => {
  const games = [
    '[Variant "Atomic"] 1. Nf3 a6 2. Ne5 a5 3. Nxf7 1-0',
    '[Variant "Chess960"] [FEN "4k3/1P6/8/8/3p4/8/4P3/5KR1 w G - 0 40"] 40. e4 dxe3 41. O-O e2 42. b8=N *',
    '[Variant "Three-check"] 1. e4 f6 2. Qh5+ *',
    '[FEN "4k3/8/8/8/8/8/8/4K2R b K - 0 7"] 7... Kd7 8. -- Kd6 *',
    '[Variant "Crazyhouse"] 1. e4 d5 2. exd5 Qxd5 3. @e4 *',
  ];
  const page = await visit(convert(games.join("\n\n")));
  const ends = [];
  for (const game of games) {
    for (const fen of run("xadrez-convert", ["--format", "epd"], game).trim().split("\n")) {
      assert.equal(await seen(page), expand(fen));
      await page.keyboard.press("ArrowRight");
    }
    ends.push([await text(page, "#notes [aria-current]"), await text(page, "#bottom .holdings"), await page.locator("#top .held").count()]);
    await page.keyboard.press("n");
  }
  assert.deepEqual(ends, [["3. Nxf7#", "", 0], ["42. b8=N", "", 0], ["2. Qh5+", "2 checks to give", 0], ["Kd6", "", 0], ["3. @e4", "", 1]]);
});

test("an annotated game has a graph, and prints with diagrams", async () => {
  const page = await visit(convert(OPERA), { viewport: { width: 980, height: 620 } });
  assert.equal(await page.locator("#graph circle").count(), 6);
  const { width } = await page.locator("#graph").boundingBox();
  await page.locator("#graph").click({ position: { x: (width * 23) / 33, y: 40 } });
  assert.deepEqual([await text(page, "#notes [aria-current]"), await text(page, "#graph .score")], ["12. O-O-O", "+4.91"]);
  await shoot(page, "desktop");

  await page.pdf({ path: join(target, "screenshots", "page.pdf") });
  assert.deepEqual(await texts(page, "figcaption"), ["After 6… Nf6?", "After 12. O-O-O", "After 15… Nxd7??"]);
  await page.emulateMedia({ media: "print" });
  assert.deepEqual([await page.locator("#viewer").isVisible(), await page.locator("#handout").isVisible()], [false, true]);
});

test("a phone in the dark shows the board, the controls and the current move at once", async () => {
  const page = await visit(convert(`{An example.} 1. d4 *\n\n${OPERA}`, "--to-language", "de"), { ...PHONE, colorScheme: "dark" });
  await page.getByRole("button", { name: "Games", exact: true }).tap();
  assert.deepEqual(await texts(page, "#list span:last-child"), ["An example.", "Casual game · Paris · 1858"]);
  await page.getByRole("link", { name: "Morphy" }).tap();
  await page.getByRole("button", { name: "End" }).tap();
  await page.locator("#board").tap({ position: { x: 20, y: 100 } });
  assert.equal(await text(page, "#notes [aria-current]"), "Sxb8");
  for (const selector of ["#board", "#controls", "#notes [aria-current]"]) {
    const { x, y, width, height } = await page.locator(selector).boundingBox();
    assert.ok(x >= 0 && y >= 0 && x + width <= 360 && y + height <= 700, selector);
  }
  assert.equal(await page.locator("body").evaluate((body) => body.computedStyleMap().get("background-color").toString()), "rgb(28, 26, 23)");
  await shoot(page, "phone");
});

test("a full page is searched, and prints what is listed", async () => {
  const games = Array.from({ length: 20_000 }, (_, at) => `[White "${at % 10_000 === 9_999 ? "Réti" : "Lasker"}"] 1. e4 *\n\n`);
  const page = await visit(convert(games.join("")));
  assert.ok(await page.locator("#print-list").isDisabled());
  await page.getByRole("searchbox").pressSequentially("RETI");
  assert.deepEqual(await texts(page, "#list span:first-child"), ["10000", "20000"]);
  await page.getByRole("button", { name: "Next game" }).click();
  assert.equal(await text(page, "#name"), "Réti – ?");
  await page.pdf();
  assert.deepEqual(await texts(page, "#handout h2"), ["Réti – ?", "Réti – ?"]);
});

test("variations may nest as deeply as the reader allows", async () => {
  const page = await visit(convert(`1. Nf3 ${"(Nc3 Nf6 (Nc6 Nf3 (Nb1 Nf6 (Nb8 Nf3 ".repeat(2_500)}${")".repeat(10_000)} *`));
  await page.locator(".move").last().click();
  await press(page, "ArrowRight", "Nf3");
});

test("a page that is empty or cut short says so", async () => {
  assert.match(await text(await visit(convert("")), "#notice"), /no games/);
  assert.match(await text(await visit(convert(OPERA).split("Qb8+")[0]), "#notice"), /incomplete/);
});

test("an animation shows each position in its turn", async () => {
  const moves = "1. e4 d5 2. e5 f5 3. exf6 Nc6 4. fxg7 Be6 5. gxh8=Q Qd6 6. Nf3 O-O-O *";
  const page = await visit(run("xadrez-diagram", ["--animate=2", "--no-coordinates"], moves), DESKTOP, "svg");
  const still = await visit(run("xadrez-diagram", ["startpos", "--style=svg"]), DESKTOP, "svg");
  /** Each piece that is displayed, with its place. */
  const piecesAt = (svg, time) => {
    svg.pauseAnimations();
    svg.setCurrentTime(time);
    const shown = [...svg.querySelectorAll("g[stroke-linecap]")].filter((piece) => piece.getBoundingClientRect().width > 0);
    return shown.map((piece) => `${Math.round(piece.getCTM().e)} ${Math.round(piece.getCTM().f)} ${piece.innerHTML}`).sort();
  };
  const fens = run("xadrez-convert", ["--format", "epd"], moves).trim().split("\n").map((epd) => epd.split(" ")[0]);
  for (const [ply, fen] of [...fens.entries(), [fens.length + 2, fens[0]]]) {
    writeFileSync(new URL(still.url()), run("xadrez-diagram", [fen, "--style=svg", "--no-coordinates"]));
    await still.reload();
    assert.deepEqual(await page.locator("svg").evaluate(piecesAt, 2 * ply + 1), await still.locator("svg").evaluate(piecesAt, 0), fen);
  }
});
