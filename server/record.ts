// Reads and writes the server's record, the file through which agents find it.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { basename, dirname, join } from "node:path";
import { Value } from "typebox/value";
import { ServerRecord } from "./messages.ts";

export function shortHash(...parts: (string | Buffer)[]): string {
  return parts
    .reduce((hash, part) => hash.update(part), createHash("sha256"))
    .digest("hex")
    .slice(0, 12);
}

/** The name depends on the host, since machines can share a home folder. `owner` marks one agent's private server. */
export function recordPath(folder: string, build: string, port: number, owner = ""): string {
  return join(folder, `${shortHash(hostname(), owner)}-${port}-${build}.json`);
}

/** The files of other builds' servers with the same host and `port` setting. */
export function siblingsOf(file: string): string[] {
  const prefix = basename(file).replace(/[^-]*$/, "");
  const names = readdirSync(dirname(file)).filter((name) => name.startsWith(prefix) && name.endsWith(".json"));
  return names.map((name) => join(dirname(file), name)).filter((path) => path !== file);
}

/** Gives undefined if the file is missing or damaged. */
export function readRecord(file: string): ServerRecord | undefined {
  try {
    const record: unknown = JSON.parse(readFileSync(file, "utf8"));
    return Value.Check(ServerRecord, record) ? record : undefined;
  } catch {
    return undefined;
  }
}

/** Writes atomically, to a file that only this user can read. */
export function writeRecord(file: string, record: ServerRecord): void {
  const draft = `${file}.${process.pid}`;
  writeFileSync(draft, JSON.stringify(record), { mode: 0o600 });
  renameSync(draft, file);
}

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
