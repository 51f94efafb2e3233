// Signing in, and choosing the page by the address.

import { call, find, notify, part } from "./common.js";
import { showLobby } from "./lobby.js";
import { leaveTable, offerSpellings, visitTable } from "./table.js";

const POLL_MILLISECONDS = 2000;

/** @type {Set<number>} */
const invitations = new Set();

async function refresh() {
  /** @type {import("./common.js").Lobby} */
  const lobby = await call("lobby");
  part("#who").textContent = lobby.you ? `${lobby.you.name} (${lobby.you.rating})` : "";
  part("#log-out").hidden = part("#create").hidden = !lobby.you;
  part("#sign-in").hidden = Boolean(lobby.you);
  offerSpellings(lobby);
  showLobby(lobby);
  for (const table of lobby.tables.filter((table) => table.is_invited && table.can_sit && !invitations.has(table.id))) {
    invitations.add(table.id);
    notify(`you are invited to the table of ${(table.seats.white ?? table.seats.black)?.name}`);
  }
}

async function route() {
  const id = /^#table\/(\d+)$/.exec(location.hash)?.[1];
  leaveTable();
  part("#lobby").hidden = id !== undefined;
  await refresh().catch(notify);
  if (id !== undefined && location.hash === `#table/${id}`) visitTable(Number(id));
}

const signIn = find("#sign-in", HTMLFormElement);
signIn.addEventListener("submit", (event) => {
  event.preventDefault();
  const path = event.submitter?.getAttribute("value") ?? "login";
  call(path, Object.fromEntries(new FormData(signIn))).then(() => signIn.reset()).then(route).catch(notify);
});
part("#log-out").addEventListener("click", () => call("logout", {}).then(route).catch(notify));
addEventListener("hashchange", route);
// A server that is down is tried again at the next turn.
setInterval(() => document.hidden || refresh().catch(() => {}), POLL_MILLISECONDS);
route();
