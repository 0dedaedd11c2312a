// How an agent finds the server, or starts it.
import { spawn } from "node:child_process";
import { mkdirSync, rmSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { PROTOCOL } from "../../shared/protocol/constants.ts";
import { buildToStart, readBuild, serverMain } from "../build.ts";
import { thisProcess } from "../liveness.ts";
import type { Launch } from "../messages.ts";
import { readRecord, recordPath, type ServerRecord, writeRecord } from "../record.ts";
import { type Dialled, dial } from "./dial.ts";
import { inheritRecord } from "./earlier-server.ts";
import { findNode } from "./find-node.ts";
import { takeLock } from "./lock.ts";

export interface Wanted {
  /** The folder that holds the servers' records. */
  folder: string;
  port: number;
  /** Set for a server that this agent has to itself. */
  owner?: string;
  session: string;
  /** The id of the ask that waits. */
  ask?: string;
  /** If false, the agent only joins a server that is running, and does not keep it up. */
  starts: boolean;
  /** This process may be killed with all its descendants, so the server must not be one of them. */
  killedAsTree?: boolean;
}

const START_MS = 30_000;
const POLL_MS = 40;
const MAX_STARTS = 5;
/** A program that closes this many sockets in a row, over about five seconds, has failed its proof. */
const MAX_REJECTIONS = 12;
/** Without these, Node sizes its heap by the machine, and lets the frames that have passed pile up to 100 MB. */
const SMALL_HEAP = ["--max-semi-space-size=2", "--max-old-space-size=512"];

/** Starts the server, passes its line on and exits. The server then has no parent through which it could be found. */
const LAUNCHER = `
  const options = { detached: true, stdio: ["ignore", "pipe", "ignore"], windowsHide: true };
  const limit = { timeout: ${START_MS}, killSignal: "SIGKILL" };
  const args = JSON.parse(process.argv.at(-1));
  const server = require("node:child_process").spawn(process.execPath, args, { ...options, ...limit });
  const report = (line) => process.stdout.write(line, () => process.exit());
  process.stdout.on("error", () => {});
  server.stdout.once("data", report);
  server.on("close", (_, signal) => signal && report("\\n"));`;

/** Resolves once the server has written its record, or was killed. It prints one line: empty, or else its error. */
async function start(launch: Launch, throughLauncher: boolean): Promise<void> {
  const { path, options } = findNode();
  const serverArgs = [...SMALL_HEAP, serverMain(launch.build.root), JSON.stringify(launch)];
  const args = throughLauncher ? ["-e", LAUNCHER, JSON.stringify(serverArgs)] : serverArgs;
  const child = spawn(path, args, { ...options, detached: true, stdio: ["ignore", "pipe", "ignore"] });
  // The launcher has a timer of its own, which only it can act on.
  const timer = throughLauncher ? undefined : setTimeout(() => child.kill("SIGKILL"), START_MS).unref();
  child.unref();
  const failure = await new Promise<string>((resolve) => {
    child.stdout.once("data", (line) => resolve(String(line).trim()));
    child.on("error", (error) => resolve(error.message));
    child.on("close", (_, signal) => resolve(signal ? "" : "its server stopped as it started"));
  });
  clearTimeout(timer);
  child.stdout.destroy();
  if (failure) throw new Error(failure);
}

/**
 * Gives undefined if no server runs and `wanted` does not start one. `copy` is the record of the server that this agent
 * has just lost. It stands in for a file that was deleted, so that the port and the links stay the same.
 */
export async function reachServer(
  { folder, port, owner, session, ask, starts, killedAsTree = false }: Wanted,
  copy: ServerRecord | undefined,
  stop: AbortSignal,
): Promise<Dialled | undefined> {
  const identity = { session, ask, ...thisProcess(), build: readBuild() };
  const file = recordPath(folder, port, owner);
  const pause = (ms: number): Promise<void> => delay(ms, undefined, { ref: false });
  let dead: string | undefined;
  let rejections = 0;
  let started = 0;
  for (;;) {
    stop.throwIfAborted();
    const record = readRecord(file) ?? copy;
    const running = record?.running;
    if (running && running.secret !== dead) {
      const dialled = await dial(record.port, running, identity, stop);
      if (typeof dialled === "object") return dialled;
      if (dialled === "gone" || ++rejections >= MAX_REJECTIONS) [dead, rejections] = [running.secret, 0];
      // The random part spreads out a crowd of agents.
      else await pause(POLL_MS * rejections * (1 + Math.random()));
      continue;
    }
    if (!starts) return undefined;
    if (started === MAX_STARTS) throw new Error("its server starts, but cannot be reached");
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    if (!takeLock(`${file}.lock`)) {
      await pause(POLL_MS);
      continue;
    }
    try {
      const found = readRecord(file);
      // Another agent has started a server since this one looked.
      if (found?.running && found.running.secret !== dead) continue;
      const inherited =
        !found && (copy ?? (await inheritRecord(recordPath(folder, port, owner, PROTOCOL - 1), identity)));
      if (inherited) writeRecord(file, inherited);
      started++;
      const build = buildToStart(identity.build, record);
      await start({ protocol: PROTOCOL, file, build, port, replaces: running?.pid }, killedAsTree);
    } finally {
      rmSync(`${file}.lock`, { force: true });
    }
  }
}
