// Which process waits for an ask. Each claim is an empty folder whose name describes its process, so that it is made
// in one step.
import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { markedProcess, processMark } from "./mark.ts";

const CLAIM = "owner-";

function claimsIn(folder: string): { name: string; pid: number; running: boolean }[] {
  return (existsSync(folder) ? readdirSync(folder) : []).flatMap((name) => {
    const owner = name.startsWith(CLAIM) && markedProcess(name.slice(CLAIM.length));
    return owner ? { name, ...owner } : [];
  });
}

/** The id of the running process that has claimed this folder's ask. */
export function ownerOf(folder: string): number | undefined {
  return claimsIn(folder).find(({ running }) => running)?.pid;
}

/** Removes this process's claim, and those of processes that have died. */
export function release(folder: string): void {
  for (const { name, pid, running } of claimsIn(folder))
    if (pid === process.pid || !running) rmSync(join(folder, name), { recursive: true, force: true });
}

/** Returns the id of the process that has the ask already, if one does. The claim is then not made. */
export function claim(folder: string): number | undefined {
  const rival = (): number | undefined =>
    claimsIn(folder).find(({ pid, running }) => running && pid !== process.pid)?.pid;
  const first = rival();
  if (first) return first;
  mkdirSync(join(folder, CLAIM + processMark()), { recursive: true, mode: 0o700 });
  // Checked again once the claim can be seen. If two processes claim in the same instant, both give way.
  const second = rival();
  if (second) release(folder);
  return second;
}
