// The socket to a table, which connects again by itself.

import { Refusal, call } from "./common.js";

const GONE = 4404;
const RETRY_MILLISECONDS = 1000;
const PULSE_MILLISECONDS = 5000;

export class Link {
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {Map<number, (error: string | null) => void>} */
  #awaited = new Map();
  #count = 0;
  #isClosed = false;
  #hasHeard = true;
  #pulse = setInterval(() => this.#checkPulse(), PULSE_MILLISECONDS);
  #id;
  #page;

  /**
   * @param {number} id
   * @param {{spelling: () => Record<string, string>, onState: (state: import("./common.js").State) => void,
   *   onLost: () => void, onGone: () => void}} page
   */
  constructor(id, page) {
    this.#id = id;
    this.#page = page;
    this.#connect();
  }

  #connect() {
    if (this.#isClosed) return;
    const address = new URL(`api/tables/${this.#id}/socket?${new URLSearchParams(this.#page.spelling())}`, location.href);
    this.#socket = new WebSocket(address.href.replace(/^http/, "ws"));
    this.#socket.onmessage = (event) => {
      const message = JSON.parse(event.data);
      this.#hasHeard = true;
      if (message.state && !this.#isClosed) this.#page.onState(message.state);
      this.#awaited.get(message.id)?.(message.error);
      this.#awaited.delete(message.id);
    };
    this.#socket.onclose = (event) => this.#reconnect(event.code === GONE);
  }

  /** A connection can die without a word, and a script cannot see the server's pings. */
  #checkPulse() {
    if (this.#socket?.readyState !== WebSocket.OPEN) return;
    if (this.#hasHeard) {
      this.#hasHeard = false;
      this.send({ spelling: this.#page.spelling() }).catch(() => {});
    } else {
      this.#socket.onclose = this.#socket.onmessage = null;
      this.#socket.close();
      this.#reconnect(false);
    }
  }

  /** @param {boolean} isGone */
  async #reconnect(isGone) {
    for (const settle of this.#awaited.values()) settle("the connection was lost");
    this.#awaited.clear();
    if (this.#isClosed) return;
    this.#page.onLost();
    // A browser does not say why a socket was refused.
    isGone ||= await call(`tables/${this.#id}`).then(() => false, (error) => error instanceof Refusal && error.status === 404);
    if (isGone && !this.#isClosed) this.#page.onGone();
    else setTimeout(() => this.#connect(), RETRY_MILLISECONDS);
  }

  /**
   * @param {object} request
   * @returns {Promise<void>} settled once the server has stored it, or refused it
   */
  send(request) {
    return new Promise((resolve, reject) => {
      if (this.#socket?.readyState !== WebSocket.OPEN) return reject(new Error("there is no connection to the server"));
      this.#awaited.set(++this.#count, (error) => (error ? reject(new Error(error)) : resolve()));
      this.#socket.send(JSON.stringify({ id: this.#count, ...request }));
    });
  }

  close() {
    this.#isClosed = true;
    clearInterval(this.#pulse);
    this.#socket?.close();
  }
}
