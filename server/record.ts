// The server's record: the file through which agents find it, and from which the next server takes its port and tokens.
import { createHash } from "node:crypto";
import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { type Static, Type } from "typebox";
import { Value } from "typebox/value";
import { PROTOCOL } from "../shared/protocol/constants.ts";
import { machineId } from "./machine.ts";
import { readWholeFile, replaceFile } from "./whole-file.ts";

const Pid = Type.Integer({ minimum: 1 });
const Port = Type.Integer({ minimum: 1, maximum: 65_535 });

/** The fields of a `KnownProcess`. */
export const PROCESS = { pid: Pid, beacon: Type.Optional(Port) };

/** `root` is the package's folder. `time` is when it was built or installed, which orders two builds of one version. */
export const Build = Type.Object({
  root: Type.String(),
  id: Type.String(),
  version: Type.String(),
  time: Type.Number(),
});
export type Build = Static<typeof Build>;

const AgentEntry = Type.Object({
  /** The token that lists every agent's asks, and starts on this agent's. */
  all: Type.String(),
  /** The token that opens this agent alone. */
  own: Type.String(),
  session: Type.String(),
  /** Set until the process has said goodbye. */
  pid: Type.Optional(Pid),
  beacon: PROCESS.beacon,
  /** The last ask, and whether it still waits. */
  ask: Type.Optional(Type.String()),
  waiting: Type.Optional(Type.Boolean()),
});
export type AgentEntry = Static<typeof AgentEntry>;

/** `since` is when the server started, by `Date.now()`. */
const Running = Type.Object({ ...PROCESS, secret: Type.String(), since: Type.Number() });
export type Running = Static<typeof Running>;

const ServerRecord = Type.Object({
  port: Port,
  /** By agent id. */
  tokens: Type.Record(Type.String(), AgentEntry),
  /** A tab was open, and will reconnect to the next server. */
  tab: Type.Boolean(),
  build: Build,
  /** Missing once the server has exited in an orderly way. */
  running: Type.Optional(Running),
});
export type ServerRecord = Static<typeof ServerRecord>;

const PREFIX = "server-";
const KEPT_MS = 30 * 24 * 3600_000;

export function shortHash(...parts: (string | Buffer)[]): string {
  return parts
    .reduce((hash, part) => hash.update(part), createHash("sha256"))
    .digest("hex")
    .slice(0, 12);
}

/** `port` is the setting, and `owner` marks one agent's private server. */
export function recordPath(folder: string, port: number, owner = "", protocol: number = PROTOCOL): string {
  return join(folder, `${PREFIX}${protocol}-${port}-${shortHash(machineId(), owner)}.json`);
}

/** The reverse of `recordPath`, for a record of any version. Gives undefined for the name of any other file. */
export function parseRecordName(name: string): { protocol: number; port: number } | undefined {
  const match = new RegExp(`^${PREFIX}(\\d+)-(\\d+)-\\w+\\.json$`).exec(name);
  return match ? { protocol: Number(match[1]), port: Number(match[2]) } : undefined;
}

/** Gives undefined if the file is missing or damaged. */
export function readRecord(file: string): ServerRecord | undefined {
  try {
    const record: unknown = JSON.parse(readWholeFile(file));
    return Value.Check(ServerRecord, record) ? record : undefined;
  } catch {
    return undefined;
  }
}

/** Writes atomically, to a file that only this user can read. */
export function writeRecord(file: string, record: ServerRecord): void {
  replaceFile(file, JSON.stringify(record), { draft: `${file}.${process.pid}` });
}

/** Deletes the records that no server has written for a month. A server that still runs writes its record again. */
export function removeOldRecords(folder: string): void {
  for (const name of readdirSync(folder).filter((name) => name.startsWith(PREFIX))) {
    const changed = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Date.now() - changed > KEPT_MS) rmSync(join(folder, name), { force: true });
  }
}
