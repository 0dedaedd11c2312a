// Reads and changes the asks that a hook has left in the store.
import { join } from "node:path";
import { createFileStore } from "../../server/store/files.ts";
import { isUnderWay, type SavedState } from "../../server/store/format.ts";
import type { AskLife } from "../../server/store/life.ts";
import type { Progress } from "../../shared/ask/schema.ts";
import { quietly } from "../core/quietly.ts";
import { createRuntime } from "../core/runtime.ts";
import { hostOf } from "./host.ts";
import { removePending } from "./pending.ts";

const readState = (folder: string, id: string): SavedState | undefined =>
  createFileStore(join(folder, "ask-web")).read(id)?.state;

/** Undefined if the ask is gone, or cannot be read. */
export function storedState(folder: string, id: string): SavedState | undefined {
  try {
    return readState(folder, id);
  } catch {
    return undefined;
  }
}

export const stageOf = (state: SavedState | undefined): Progress["stage"] | undefined => state?.ended?.progress?.stage;

/** Takes the asks for which no late answer can come any more off the list of pending asks. Never throws. */
export function forgetFinished(folder: string): void {
  function isOver(id: string): boolean {
    try {
      const state = readState(folder, id);
      return !state || (state.ended !== undefined && !isUnderWay(state));
    } catch {
      // The ask may be readable again later. If not, the store deletes it in time.
      return false;
    }
  }
  quietly(() => removePending(folder, isOver));
}

/** Changes one of the session's asks, unless another process holds it, and tells the open tabs. */
export async function changeAsk(
  folder: string,
  session: string,
  id: string,
  change: (ask: AskLife) => void,
): Promise<void> {
  const runtime = createRuntime(folder);
  await runtime.settle(id, hostOf({ id: session, cwd: process.cwd() }), change).finally(runtime.shutdown);
}
