// Whether a process of ours still runs. Its id cannot tell, since the system gives that to a later process. So it also
// holds a beacon: a UDP port on loopback, which carries nothing. Every system keeps a port for a process that is stopped
// or busy, and frees it when the process dies.
import { createSocket } from "node:dgram";
import { readFileSync } from "node:fs";

/** `beacon` is the port. It is missing if a sandbox refused it, and the id alone then decides. */
export interface KnownProcess {
  pid: number;
  beacon?: number;
}

interface Bound {
  port: number;
  unref(): void;
  close(): void;
}

declare const Bun: { udpSocket(options: object): unknown; peek(settled: unknown): Bound };

const LOOPBACK = "127.0.0.1";
/** Pi's `/reload` loads this file again, and the process keeps its beacon. */
const OWN = Symbol.for("pi-ask-web.beacon");

function bindOnNode(port: number): Bound | undefined {
  let bound: Bound | undefined;
  // Node binds as soon as the address is looked up.
  const socket = createSocket({ type: "udp4", lookup: (_name, _options, found) => found(null, LOOPBACK, 4) });
  socket.on("error", () => {});
  socket.on("listening", () => {
    bound = { port: socket.address().port, unref: () => socket.unref(), close: () => socket.close() };
  });
  socket.bind({ address: LOOPBACK, port, exclusive: true });
  if (!bound) socket.close();
  return bound;
}

/** A compiled Pi runs on Bun, whose `node:dgram` binds only later. */
function bindOnBun(port: number): Bound | undefined {
  try {
    return Bun.peek(Bun.udpSocket({ hostname: LOOPBACK, port }));
  } catch {
    return undefined;
  }
}

/** Synchronous, as the store is. Gives undefined if the port is taken or forbidden. */
const bind = process.versions.bun ? bindOnBun : bindOnNode;

/** The first call takes the beacon, which stays until the process ends and does not keep it from ending. */
export function thisProcess(): KnownProcess {
  const kept = globalThis as { [OWN]?: Bound };
  kept[OWN] ??= bind(0);
  kept[OWN]?.unref();
  return { pid: process.pid, beacon: kept[OWN]?.port };
}

/** A process is `foreign` if this one may not signal it, such as an administrator's. */
function lookFor(pid: number): "found" | "foreign" | "none" {
  try {
    process.kill(pid, 0);
    return "found";
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM" ? "foreign" : "none";
  }
}

/** Whether the id is in use. That is enough only for a process that has been watched since it was known to run. */
export const isAlive = (pid: number): boolean => lookFor(pid) === "found";

/** On Linux a sandbox can give a process a loopback of its own. This tells whether the port is taken on that one. */
function isTakenBeside(pid: number, port: number): boolean {
  try {
    const sockets = readFileSync(`/proc/${pid}/net/udp`, "latin1").matchAll(/^ *\d+: \w+:(\w+)/gm);
    return [...sockets].some(([, hex = ""]) => Number.parseInt(hex, 16) === port);
  } catch {
    return false;
  }
}

export function isRunning({ pid, beacon }: KnownProcess): boolean {
  if (beacon === undefined) return isAlive(pid);
  if (lookFor(pid) === "none") return false;
  const free = bind(beacon);
  free?.close();
  return !free || isTakenBeside(pid, beacon);
}
