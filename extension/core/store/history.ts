// The history of a host that has no transcript to read. The store already knows which asks a session made.
import { join } from "node:path";
import { createFileStore } from "../../../server/store/files.ts";
import { agentTag } from "../../../server/store/format.ts";
import type { History } from "../host.ts";

export interface Known {
  /** When the user last wrote to the model, by `Date.now()`. Without it, any earlier ask may precede a prompt. */
  promptAt?: number;
  /** What the agent said before the call. */
  agentMessage?: string;
}

/** An id starts with the time at which it was made. */
const timeOf = (id: string): number => Number.parseInt(id, 36);

function idsIn(folder: string): string[] {
  try {
    return createFileStore(join(folder, "ask-web")).list();
  } catch {
    // The new ask cannot be saved either, and that is reported.
    return [];
  }
}

/**
 * `folder` is Pi's agent folder. It finds only asks that were saved, so the host must set `session.file`. It lists one
 * folder and opens no file.
 */
export function storedHistory(folder: string, session: string, { promptAt, agentMessage = "" }: Known = {}): History {
  const tag = `-${agentTag(session)}-`;
  const earlier = idsIn(folder)
    .filter((id) => id.includes(tag))
    .map((ask, age) => {
      const promptSince = promptAt === undefined || promptAt > timeOf(ask);
      return { ask, promptSince, revised: age === 0 && !promptSince };
    });
  return { earlier, agentMessage: () => agentMessage, record() {} };
}
