// Which process waits for an ask. Each claim is an empty folder whose name describes its process, so that it is made
// in one step.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { uptime } from "node:os";
import { join } from "node:path";

/** The process's id, its start time if the system tells it, and the seconds since boot when it made the claim. */
const CLAIM = /^owner-(\d+)-(\d*)-(\d+)$/;

/** On Linux, the process's state and start time. The start time tells it from a later process with the same id. */
function statusOf(pid: number): { state: string; started: string } {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, "latin1").split(") ").at(-1)?.split(" ") ?? [];
    return { state: fields[0] ?? "", started: fields[19] ?? "" };
  } catch {
    return { state: "", started: "" };
  }
}

function isRunning(pid: number, started: string, claimedAt: number): boolean {
  try {
    process.kill(pid, 0);
  } catch {
    return false;
  }
  const now = statusOf(pid);
  // A zombie has died, and a claim from later than now was made before a reboot.
  return now.state !== "Z" && now.started === started && claimedAt <= uptime() + 1;
}

function claimsIn(folder: string): { name: string; pid: number; running: boolean }[] {
  return (existsSync(folder) ? readdirSync(folder) : []).flatMap((name) => {
    const [, pid, started = "", claimedAt] = CLAIM.exec(name) ?? [];
    return pid ? { name, pid: Number(pid), running: isRunning(Number(pid), started, Number(claimedAt)) } : [];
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
  const name = `owner-${process.pid}-${statusOf(process.pid).started}-${Math.floor(uptime())}`;
  mkdirSync(join(folder, name), { recursive: true, mode: 0o700 });
  // Checked again once the claim can be seen. If two processes claim in the same instant, both give way.
  const second = rival();
  if (second) release(folder);
  return second;
}
