// When the user last pressed a key or clicked in any tab. It is the time of a file, so it outlasts the server, and
// agents with servers of their own share it.
import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ACTIVITY_MS } from "../shared/protocol/constants.ts";

const FILE = "last-active";

export function noteTabActivity(privateFolder: string): void {
  try {
    writeFileSync(join(privateFolder, FILE), "", { mode: 0o600 });
  } catch {
    // The user may then get a notification that they did not need.
  }
}

/** By `Date.now()`, or 0 for never. A tab does not report every key, so this is the latest that it can have been. */
export function lastTabActivity(privateFolder: string): number {
  try {
    return statSync(join(privateFolder, FILE)).mtimeMs + ACTIVITY_MS;
  } catch {
    return 0;
  }
}
