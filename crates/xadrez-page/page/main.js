// The open game and move, and all that changes them.

import { drawBoard, drawHoldings } from "./board.js";
import { byId, html, makeCurrent } from "./dom.js";
import { captionOf, entries, knownTag, nameOf, occasionOf, readGame } from "./game.js";
import { drawGraph, pointInGraph, stepInGraph } from "./graph.js";
import { MAX_PRINTED, setHandout } from "./handout.js";
import { extendList, listed, neighbour, pointInList, searchList } from "./list.js";
import { setNotes } from "./notes.js";

/** @import { Entry, Game, Step } from "./game.js" */

const pageTitle = document.title;
const prefersStillness = matchMedia("(prefers-reduced-motion: reduce)");
/** @type {Game} */
let openGame;
/** @type {Step} */
let current;
let isBlackBelow = false;
let addressTimer = 0;
let printsOneGame = false;

/** @param {number} side 0 for White. */
function drawPlayer(side) {
  const color = side ? "Black" : "White";
  const isToMove = current.ply % 2 === side;
  const accuracy = knownTag(openGame.entry, `${color}Accuracy`);
  const figures = [knownTag(openGame.entry, `${color}Elo`), accuracy && `accuracy ${accuracy}`];
  return [
    html("span", { class: `side ${color.toLowerCase()}${isToMove ? " to-move" : ""}` }),
    html("b", {}, [knownTag(openGame.entry, color) || color]),
    html("span", { class: "rating" }, [figures.filter(Boolean).join(" · ")]),
    drawHoldings(current, side),
    html("span", { class: "clock" }, [(isToMove ? current.parent : current)?.data.c ?? ""]),
  ];
}

/** @param {Step | undefined} step */
function show(step) {
  if (!step) return;
  const slides = step.parent === current && !prefersStillness.matches;
  current = step;
  byId("board").replaceChildren(drawBoard(step, isBlackBelow, slides));
  byId("top").replaceChildren(...drawPlayer(isBlackBelow ? 0 : 1));
  byId("bottom").replaceChildren(...drawPlayer(isBlackBelow ? 1 : 0));
  byId("spoken").textContent = captionOf(step);
  pointInGraph(byId("graph"), openGame, step);
  makeCurrent(byId("notes"), byId("notes").querySelector(`[data-step="${step.index}"]`) ?? undefined);
  if (!step.parent) byId("notes").scrollTop = 0;

  // Browsers limit how often the address may change, and a key that is held down would exceed that.
  clearTimeout(addressTimer);
  const address = `#${openGame.entry.index + 1}${step.parent ? `.${step.index}` : ""}`;
  if (address !== (location.hash || "#1")) addressTimer = setTimeout(() => history.replaceState(null, "", address), 400);
}

/** @param {Entry} entry */
function listTags(entry) {
  const rows = [...entry.tags].flatMap(([name, value]) => (knownTag(entry, name) ? [html("dt", {}, [name]), html("dd", {}, [value])] : []));
  return rows.length ? html("details", {}, [html("summary", {}, ["Tags"]), html("dl", {}, rows)]) : "";
}

/** @param {Entry | undefined} entry */
function showGame(entry, stepIndex = 0) {
  if (!entry) return;
  if (entry !== openGame?.entry) {
    openGame = readGame(entry);
    document.title = pageTitle || nameOf(entry);
    byId("name").textContent = nameOf(entry);
    byId("occasion").textContent = occasionOf(entry);
    byId("graph").replaceChildren(...drawGraph(openGame));
    byId("notes").replaceChildren(setNotes(openGame), listTags(entry));
    pointInList(entry);
  }
  show(openGame.steps[stepIndex] ?? openGame.steps[0]);
}

/** An address is `#3` for the third game, or `#3.17` for the seventeenth move in its text. */
function followAddress() {
  const [game, step] = location.hash.slice(1).split(".").map(Number);
  showGame(entries[game - 1] ?? entries[0], step);
}

function endOfLine() {
  let step = current;
  while (step.children.length) step = step.children[0];
  return step;
}

/**
 * The next or the previous alternative to the current move. Upwards, that may be at an earlier move
 * of its variation.
 * @param {number} direction
 */
function alternative(direction) {
  let step = current;
  while (direction < 0 && step.depth > 0 && step.parent?.children[0] === step) step = step.parent;
  return step.parent?.children[step.parent.children.indexOf(step) + direction];
}

/** @param {boolean} isOpen Whether the list covers the game, on a narrow screen. */
function coverWithList(isOpen) {
  byId("viewer").classList.toggle("listing", isOpen);
  byId("open-list").ariaExpanded = String(isOpen);
  if (isOpen) pointInList(openGame.entry);
}

/** @param {string} words */
function search(words) {
  searchList(words);
  const button = /** @type {HTMLButtonElement} */ (byId("print-list"));
  const games = listed.length === 1 ? "1 game" : `${listed.length.toLocaleString("en")} games`;
  button.disabled = listed.length === 0 || listed.length > MAX_PRINTED;
  button.textContent = listed.length > MAX_PRINTED ? `${games}; ${MAX_PRINTED} can be printed` : `Print ${games}`;
}

function prepareHandout() {
  const isAlone = printsOneGame || listed.length === 0 || listed.length > MAX_PRINTED;
  const games = (isAlone ? [openGame.entry] : listed).map((entry) => setHandout(entry, isBlackBelow));
  byId("handout").replaceChildren(pageTitle ? html("h1", {}, [pageTitle]) : "", ...games);
}

/** @param {boolean} isOneGame */
function printGames(isOneGame) {
  printsOneGame = isOneGame;
  print();
}

/** @type {{button?: string, key?: string, act: () => void}[]} */
const COMMANDS = [
  { button: "start", key: "home", act: () => show(openGame.steps[0]) },
  { button: "back", key: "arrowleft", act: () => show(current.parent) },
  { button: "forward", key: "arrowright", act: () => show(current.children[0]) },
  { button: "end", key: "end", act: () => show(endOfLine()) },
  { key: "arrowdown", act: () => show(alternative(1)) },
  { key: "arrowup", act: () => show(alternative(-1)) },
  { button: "previous-game", key: "p", act: () => showGame(neighbour(openGame.entry, -1)) },
  { button: "next-game", key: "n", act: () => showGame(neighbour(openGame.entry, 1)) },
  {
    button: "flip",
    key: "f",
    act: () => {
      isBlackBelow = !isBlackBelow;
      show(current);
    },
  },
  { button: "open-list", act: () => coverWithList(byId("open-list").ariaExpanded !== "true") },
  { key: "escape", act: () => coverWithList(false) },
  { button: "more", act: () => extendList() },
  { button: "print", act: () => printGames(true) },
  { button: "print-list", act: () => printGames(false) },
];

function listen() {
  for (const { button, act } of COMMANDS) if (button) byId(button).addEventListener("click", act);
  addEventListener("keydown", (event) => {
    const command = COMMANDS.find(({ key }) => key === event.key.toLowerCase());
    if (!command || event.altKey || event.ctrlKey || event.metaKey || event.target === byId("search")) return;
    event.preventDefault();
    command.act();
  });
  byId("notes").addEventListener("click", ({ target }) => {
    if (target instanceof HTMLElement) show(openGame.steps[Number(target.dataset.step)]);
  });
  byId("board").addEventListener("click", ({ clientX }) => {
    const { left, width } = byId("board").getBoundingClientRect();
    show(clientX < left + width / 2 ? current.parent : current.children[0]);
  });
  for (const type of /** @type {const} */ (["pointerdown", "pointermove"])) {
    byId("graph").addEventListener(type, (event) => {
      if (event.buttons === 1) show(stepInGraph(byId("graph"), openGame, event.clientX));
    });
  }
  byId("list").addEventListener("click", (event) => {
    const link = event.target instanceof Element && event.target.closest("a");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    coverWithList(false);
    showGame(entries[Number(link.hash.slice(1)) - 1]);
  });
  byId("search").addEventListener("input", ({ target }) => search(/** @type {HTMLInputElement} */ (target).value));
  addEventListener("hashchange", followAddress);
  addEventListener("beforeprint", prepareHandout);
  addEventListener("afterprint", () => (printsOneGame = false));
}

if (entries.length === 0) {
  byId("notice").textContent = "This page holds no games.";
} else {
  byId("notice").remove();
  byId("title").textContent = pageTitle || "Games";
  byId("viewer").classList.toggle("single", entries.length === 1);
  byId("viewer").hidden = false;
  search("");
  followAddress();
  listen();
}
