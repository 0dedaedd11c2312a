// Which process waits for an ask. Each claim is an empty folder whose name describes its process, so that it is made
// in one step.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { uptime } from "node:os";
import { join } from "node:path";
import { isAlive } from "../record.ts";

const CLAIM = "owner-";

/** On Linux, the process's state and start time. The start time tells it from a later process with the same id. */
function statusOf(pid: number): { state: string; started: string } {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, "latin1").split(") ").at(-1)?.split(" ") ?? [];
    return { state: fields[0] ?? "", started: fields[19] ?? "" };
  } catch {
    return { state: "", started: "" };
  }
}

/** This process's id, its start time if the system tells it, and the seconds since boot. */
export function processMark(): string {
  return [process.pid, statusOf(process.pid).started, Math.floor(uptime())].join("-");
}

/** The process whose mark starts this text, if one does. */
export function markedProcess(text: string): { pid: number; running: boolean } | undefined {
  const [, id, started, markedAt] = /^(\d+)-(\d*)-(\d+)/.exec(text) ?? [];
  if (!id) return undefined;
  const pid = Number(id);
  const now = statusOf(pid);
  // A zombie has died, and a mark from later than now was made before a reboot.
  const isSame = now.state !== "Z" && now.started === started && Number(markedAt) <= uptime() + 1;
  return { pid, running: isSame && isAlive(pid) };
}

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
