// How an agent finds the server, or starts it.
import { spawn } from "node:child_process";
import { closeSync, mkdirSync, openSync, readFileSync, rmSync, statSync, writeSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import type { Launch, Tokens } from "../messages.ts";
import { isAlive, readRecord, recordPath, shortHash } from "../record.ts";
import { type Dialled, dial } from "./dial.ts";
import { findNode } from "./find-node.ts";

export interface Wanted {
  /** The folder that holds the servers' records. */
  folder: string;
  port: number;
  /** Set for a server that this agent has to itself. */
  owner?: string;
  agent: string;
}

const DIST = fileURLToPath(new URL("../../dist", import.meta.url));
const MAIN = join(DIST, "server", "main.js");
const START_MS = 30_000;
const POLL_MS = 40;
const MAX_STARTS = 3;

function buildId(): string {
  try {
    // index.html names each asset by a hash of its contents, so it changes whenever an asset does.
    return shortHash(readFileSync(join(DIST, "page", "index.html")), readFileSync(MAIN));
  } catch {
    throw new Error('the page is not built; run "npm install" in pi-ask-web');
  }
}

/** Resolves once the server has written its record. The server prints one line: empty on success, or else the error. */
async function start(launch: Launch): Promise<void> {
  const { path, options } = findNode();
  const args = [MAIN, JSON.stringify(launch)];
  const child = spawn(path, args, { ...options, detached: true, stdio: ["ignore", "pipe", "ignore"] });
  const timer = setTimeout(() => child.kill("SIGKILL"), START_MS).unref();
  child.unref();
  const failure = await new Promise<string>((resolve) => {
    child.stdout.once("data", (line) => resolve(String(line).trim()));
    child.on("error", (error) => resolve(error.message));
    child.on("close", () => resolve("its server stopped as it started"));
  });
  clearTimeout(timer);
  child.stdout.destroy();
  if (failure) throw new Error(failure);
}

/**
 * Keeps agents that ask at the same moment from each starting a server. The lock need not be perfect: if two servers
 * do start, the one that the record does not name exits.
 */
function takeLock(lock: string): boolean {
  try {
    const descriptor = openSync(lock, "wx", 0o600);
    writeSync(descriptor, String(process.pid));
    closeSync(descriptor);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  }
  try {
    const holder = Number(readFileSync(lock, "utf8"));
    // Remove the lock if its holder has died, or has held it for too long, as a suspended process would.
    if ((holder && !isAlive(holder)) || Math.abs(Date.now() - statSync(lock).mtimeMs) > START_MS / 3) rmSync(lock);
  } catch {
    // The holder has just released the lock.
  }
  return false;
}

/** `last` is the server that this agent has just lost. If the new server gets the same port, the links stay the same. */
export async function reachServer(
  wanted: Wanted,
  last: { port: number; tokens: Tokens } | undefined,
  stop: AbortSignal,
): Promise<Dialled> {
  const { folder, port, owner, agent } = wanted;
  const build = buildId();
  const file = recordPath(folder, build, port, owner);
  let [dead, starts] = [undefined as string | undefined, 0];
  while (starts <= MAX_STARTS) {
    stop.throwIfAborted();
    const record = readRecord(file);
    if (record && record.secret !== dead) {
      const dialled = await dial(record, { agent, tokens: last?.port === record.port ? last.tokens : undefined });
      if (dialled) return dialled;
      dead = record.secret;
      continue;
    }
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    if (!takeLock(`${file}.lock`)) {
      await delay(POLL_MS, undefined, { ref: false });
      continue;
    }
    try {
      const unchanged = readRecord(file)?.secret === record?.secret;
      if (unchanged && starts++ < MAX_STARTS)
        await start({ file, build, port, lastPort: last?.port, replaces: record?.pid });
    } finally {
      rmSync(`${file}.lock`, { force: true });
    }
  }
  throw new Error("its server starts, but cannot be reached");
}
