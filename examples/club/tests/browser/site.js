// A server for one file of tests. It needs `cargo build -p xadrez-club` first.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after } from "node:test";

export const target = process.env.CARGO_TARGET_DIR ?? resolve(import.meta.dirname, "../../../../target");
const folder = mkdtempSync(join(tmpdir(), "xadrez-club-"));
export const program = (name) => process.env.PATH.split(delimiter).map((path) => join(path, name)).find(existsSync);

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
after(() => {
  server.kill();
  rmSync(folder, { recursive: true });
});
