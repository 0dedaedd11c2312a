// After an update that changes the protocol, the new server takes the port and the links of the old one. An open tab
// then reloads as the new page, with what it could not deliver, and a forward to the port keeps working.
import { rmSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { isRunning } from "../liveness.ts";
import type { Identity } from "../messages.ts";
import { readRecord, type ServerRecord } from "../record.ts";
import { dial } from "./dial.ts";

/** An earlier server that takes longer to exit may be suspended, and is left alone. */
const EXIT_MS = 2000;
const POLL_MS = 20;

/** A server exits when an agent with a newer build dials it, unless an ask waits there. */
async function hasGivenWay({ port, running, tokens }: ServerRecord, identity: Identity): Promise<boolean> {
  if (!running || !isRunning(running)) return true;
  if (Object.values(tokens).some(({ waiting }) => waiting)) return false;
  const deadline = AbortSignal.timeout(EXIT_MS);
  const dialled = await dial(port, running, identity, deadline);
  if (dialled === "gone") return true;
  if (dialled !== "rejected") return dialled.close().then(() => false);
  while (isRunning(running) && !deadline.aborted) await delay(POLL_MS);
  return !isRunning(running);
}

/** Takes the record in `file` away from its server. Gives undefined if there is none, or its server still has work. */
export async function inheritRecord(file: string, identity: Identity): Promise<ServerRecord | undefined> {
  const before = readRecord(file);
  if (!before || !(await hasGivenWay(before, identity))) return undefined;
  const record = readRecord(file) ?? before;
  rmSync(file, { force: true });
  return { ...record, build: identity.build, running: undefined };
}
