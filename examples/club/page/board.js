// The board: drawing it, and taking moves by click, drag and keyboard. The server knows the rules.

import { ask, capital, closeQuestion, make, part } from "./common.js";

/** @type {Record<string, string>} */
const ROLES = { q: "queen", r: "rook", b: "bishop", n: "knight", p: "pawn", k: "king" };
/** @type {Record<string, [number, number]>} */
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const DRAG_PIXELS = 6;

/** @param {number} index from a8, as FEN has it */
const nameOf = (index) => "abcdefgh"[index % 8] + (8 - (index >> 3));

export class Board {
  #element = part("#board");
  #buttons = Array.from({ length: 64 }, () => make("button", { tabIndex: -1 }));
  /** @type {import("./common.js").Diagram | undefined} */
  #diagram;
  /** The table, while the board shows its present position. @type {import("./common.js").State | undefined} */
  #state;
  #isPromoting = false;
  /** @type {Map<string, {side: string, role: string}>} */
  #pieces = new Map();
  #isFlipped = false;
  /** The square that is picked, and the one whose moves are shown. */
  #picked = "";
  #shown = "";
  /** @type {{button: HTMLElement, x: number, y: number, isMoving: boolean} | undefined} */
  #drag;
  #onMove;

  /** @param {(uci: string) => void} onMove */
  constructor(onMove) {
    this.#onMove = onMove;
    this.#element.append(...this.#buttons);
    this.#buttons[52].tabIndex = 0;
    for (const [place, button] of this.#buttons.entries()) {
      button.addEventListener("click", () => this.#choose(button.name));
      button.addEventListener("contextmenu", (event) => {
        event.preventDefault();
        const square = this.#shown === button.name ? "" : button.name;
        this.#pick(this.#isOwn(square) ? square : "", square);
      });
      // The arrow keys step through the game, unless the keyboard has brought the focus here.
      button.addEventListener("mousedown", (event) => {
        event.preventDefault();
        if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
      });
      button.addEventListener("keydown", (event) => this.#press(event, place));
      button.addEventListener("focus", () => this.#buttons.forEach((other) => (other.tabIndex = other === button ? 0 : -1)));
      button.addEventListener("pointerdown", (event) => {
        if (event.button === 0 && this.#isOwn(button.name)) this.#drag = { button, x: event.clientX, y: event.clientY, isMoving: false };
      });
    }
    addEventListener("pointermove", (event) => this.#carry(event));
    addEventListener("pointerup", (event) => this.#drop(event));
    addEventListener("pointercancel", (event) => this.#drop(event));
  }

  /**
   * @param {import("./common.js").Diagram} diagram
   * @param {boolean} isFlipped
   * @param {import("./common.js").State} [state] without it, no piece can be moved
   */
  show(diagram, isFlipped, state) {
    const isSame = diagram.board === this.#diagram?.board;
    if (!isSame && this.#isPromoting) closeQuestion();
    this.#diagram = diagram;
    this.#state = state;
    this.#isFlipped = isFlipped;
    this.#pieces.clear();
    [...diagram.board.replaceAll("/", "").replace(/\d/g, (count) => " ".repeat(Number(count)))].forEach((letter, index) => {
      const role = ROLES[letter.toLowerCase()];
      if (role) this.#pieces.set(nameOf(index), { side: letter < "a" ? "white" : "black", role });
    });
    if (this.#picked ? this.#isOwn(this.#picked) : isSame) this.#draw();
    else this.#pick("");
  }

  #draw() {
    const moves = this.#state ? [...this.#state.legal, ...this.#state.waiting_moves] : [];
    const targets = moves.filter((uci) => uci.slice(0, 2) === this.#shown).map((uci) => uci.slice(2, 4));
    for (const [place, button] of this.#buttons.entries()) {
      const name = nameOf(this.#isFlipped ? 63 - place : place);
      const piece = this.#pieces.get(name);
      const classes = {
        square: true,
        dark: (place + (place >> 3)) % 2 === 1,
        own: this.#isOwn(name),
        last: this.#diagram?.last?.includes(name),
        check: this.#diagram?.check === name,
        picked: this.#picked === name,
        target: targets.includes(name),
      };
      button.name = name;
      button.className = Object.entries(classes).filter(([, holds]) => holds).map(([word]) => word).join(" ");
      button.dataset.rank = place % 8 === 0 ? name[1] : "";
      button.dataset.file = place >= 56 ? name[0] : "";
      button.ariaLabel = [name, piece && `${piece.side} ${piece.role}`, classes.target && "legal move"].filter(Boolean).join(", ");
      button.ariaPressed = String(classes.picked);
      const source = piece && `${piece.side}-${piece.role}.svg`;
      if (source !== button.firstElementChild?.getAttribute("src")) {
        button.replaceChildren(...(source ? [make("img", { src: source, alt: "", draggable: false })] : []));
      }
    }
  }

  /** @param {string} square */
  #isOwn(square) {
    return this.#state?.phase === "running" && this.#state.you !== null && this.#pieces.get(square)?.side === this.#state.you;
  }

  /**
   * @param {string} square
   * @param {string} [shown]
   */
  #pick(square, shown = this.#state?.settings.shows_hints ? square : "") {
    this.#picked = square;
    this.#shown = shown;
    this.#draw();
  }

  /** @param {string} square */
  async #choose(square) {
    const uci = this.#state?.castling[this.#picked + square] ?? this.#picked + square;
    const fits = this.#state?.legal.filter((legal) => this.#picked && legal.startsWith(uci)) ?? [];
    if (!this.#picked || (this.#isOwn(square) && fits.length === 0)) {
      return this.#pick(this.#isOwn(square) && square !== this.#picked ? square : "");
    }
    this.#pick("");
    if (fits.length <= 1) return this.#onMove(uci);
    const choices = [..."qrbn"].map((letter) =>
      make("button", { value: letter, className: "piece" }, make("img", { src: `${this.#state?.you}-${ROLES[letter]}.svg`, alt: capital(ROLES[letter]) })));
    this.#isPromoting = true;
    const letter = await ask("Promote to", choices);
    this.#isPromoting = false;
    if (letter) this.#onMove(uci + letter);
  }

  /**
   * @param {KeyboardEvent} event
   * @param {number} place
   */
  #press(event, place) {
    if (event.key === "Escape") this.#pick("");
    if (!(event.key in STEPS)) return;
    event.preventDefault();
    const [across, down] = STEPS[event.key];
    const [column, row] = [(place % 8) + across, (place >> 3) + down].map((step) => Math.min(7, Math.max(0, step)));
    this.#buttons[8 * row + column].focus();
  }

  /** @param {PointerEvent} event */
  #carry(event) {
    const drag = this.#drag;
    const image = drag?.button.querySelector("img");
    if (!drag || !image) return;
    const [x, y] = [event.clientX - drag.x, event.clientY - drag.y];
    if (!drag.isMoving && Math.hypot(x, y) > DRAG_PIXELS) {
      drag.isMoving = true;
      this.#pick(drag.button.getAttribute("name") ?? "");
    }
    image.classList.toggle("lifted", drag.isMoving);
    image.style.translate = drag.isMoving ? `${x}px ${y}px` : "";
  }

  /** @param {PointerEvent} event */
  #drop(event) {
    const drag = this.#drag;
    this.#drag = undefined;
    if (!drag?.isMoving) return;
    const image = drag.button.querySelector("img");
    image?.classList.remove("lifted");
    image?.style.removeProperty("translate");
    const target = this.#buttons.find((button) => button === document.elementFromPoint(event.clientX, event.clientY));
    // Back on its own square, the click that follows picks the piece.
    if (target && target !== drag.button && event.type === "pointerup") this.#choose(target.name);
    else this.#pick("");
  }
}
