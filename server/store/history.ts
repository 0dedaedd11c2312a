// Which asks came before a call. A host with a transcript reads that from it, and any other from the store.
import { join } from "node:path";
import { createFileStore } from "./files.ts";
import { agentTag, isPermissionId, type StoredAsk, timeOf } from "./format.ts";

export interface EarlierCall {
  /** The id of its ask, or the whole ask if 0.2 or earlier saved it in the session. */
  ask: string | StoredAsk;
  /** The user has written to the model since, so the same words may now be about something else. */
  promptSince: boolean;
  /** The new call is the model's next one, and answers how this call ended. */
  revised: boolean;
  /** It is the new call's own ask, which 0.2 or earlier saved before the call was interrupted. */
  resumed?: boolean;
}

/** What the conversation so far holds for one call. */
export interface History {
  /** The id of this call's own ask, if the call was interrupted and is being asked again. */
  interrupted?: string;
  /** Newest first. */
  earlier: EarlierCall[];
  /**
   * What the agent said before the call. After Reply instead, all that it has said since. With `lastRound`, which is the
   * id of an earlier ask, all that it has said since that ask opened.
   */
  agentMessage(afterReply: boolean, lastRound?: string): string;
  /** Ties an ask to the call. `tookOld`: the ask has taken over the drafts that were saved in the session. */
  record(id: string, tookOld: boolean): void;
}

export const NO_HISTORY: History = { earlier: [], agentMessage: () => "", record() {} };

export interface Known {
  /** When the user last wrote to the model, by `Date.now()`. Without it, any earlier ask may precede a prompt. */
  promptAt?: number;
  /** What the agent said before the call. */
  agentMessage?: string;
}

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
    .filter((id) => id.includes(tag) && !isPermissionId(id))
    .map((ask, age) => {
      const promptSince = promptAt === undefined || promptAt > timeOf(ask);
      return { ask, promptSince, revised: age === 0 && !promptSince };
    });
  return { earlier, agentMessage: () => agentMessage, record() {} };
}
