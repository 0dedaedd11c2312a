// Tells from the records of `record.ts` whether a server runs. That file is slow to load, and this one is for an agent
// that loads nothing more unless the answer is yes.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PROTOCOL } from "../shared/protocol/constants.ts";
import { isRunning } from "./liveness.ts";
import type { ServerRecord } from "./record.ts";

function liveRecord(file: string): ServerRecord[] {
  try {
    const record: ServerRecord = JSON.parse(readFileSync(file, "utf8"));
    return record.running && isRunning(record.running) ? [record] : [];
  } catch {
    // The file is a lock or half written.
    return [];
  }
}

/** `folder` is Pi's agent folder. */
function liveRecords(folder: string): ServerRecord[] {
  const records = join(folder, "ask-web");
  try {
    const names = readdirSync(records).filter((name) => name.startsWith(`server-${PROTOCOL}-`));
    return names.flatMap((name) => liveRecord(join(records, name)));
  } catch {
    return [];
  }
}

export const hasServer = (folder: string): boolean => liveRecords(folder).length > 0;

/** A tab that has lost its connection counts too, since it reconnects when its phone wakes. */
export const hasTab = (folder: string): boolean => liveRecords(folder).some(({ tab }) => tab);
