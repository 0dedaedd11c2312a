// A process as a piece of text, for the name of a folder that is its own.
import { readFileSync } from "node:fs";
import { uptime } from "node:os";
import { isAlive, isRunning, thisProcess } from "../liveness.ts";

export interface MarkedProcess {
  pid: number;
  running: boolean;
}

export function processMark(): string {
  const { pid, beacon = "" } = thisProcess();
  return `${pid}-udp${beacon}`;
}

/** On Linux, the process's state and start time. */
function statusOf(pid: number): { state: string; started: string } {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, "latin1").split(") ").at(-1)?.split(" ") ?? [];
    return { state: fields[0] ?? "", started: fields[19] ?? "" };
  } catch {
    return { state: "", started: "" };
  }
}

/** A mark of 0.3 has no beacon. It has the process's id, its start time on Linux, and the seconds since boot. */
function markedByVersion1(text: string): MarkedProcess | undefined {
  const [, id, started, markedAt] = /^(\d+)-(\d*)-(\d+)/.exec(text) ?? [];
  if (!id) return undefined;
  const pid = Number(id);
  const now = statusOf(pid);
  // A zombie has died, and a mark from later than now was made before a reboot.
  const isSame = now.state !== "Z" && now.started === started && Number(markedAt) <= uptime() + 1;
  return { pid, running: isSame && isAlive(pid) };
}

/** The process whose mark starts this text, if one does. */
export function markedProcess(text: string): MarkedProcess | undefined {
  const [, id, beacon] = /^(\d+)-udp(\d*)/.exec(text) ?? [];
  if (!id) return markedByVersion1(text);
  const pid = Number(id);
  return { pid, running: isRunning({ pid, beacon: beacon ? Number(beacon) : undefined }) };
}
