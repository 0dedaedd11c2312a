// The numbers of threads. A session's count has a file of its own, since the model remembers a number after the user
// has cleared its review, and since several processes can send a session's asks.
import { existsSync, mkdirSync, rmSync, statSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { type Static, Type } from "typebox";
import { sortedComments, writtenComments } from "../../../shared/review/comments.ts";
import { reviewsOf } from "../../../shared/review/review.ts";
import { agentTag, RETENTION_MS, type SavedState, type Store, type StoredAsk, UNNAMED_SESSION_MS } from "../format.ts";
import { readJson, writeJson } from "../json.ts";

const Count = Type.Object({ last: Type.Integer(), sessionFile: Type.Optional(Type.String()) });

const folderIn = (privateFolder: string): string => join(privateFolder, "thread-numbers");

function countAt(path: string): Static<typeof Count> {
  try {
    return readJson(path, Count);
  } catch {
    // There is none yet, or it is damaged. The ask itself knows the highest number that its session had when it opened.
    return { last: 0 };
  }
}

export function takeStoredNumbers(privateFolder: string, state: SavedState, count: number): number {
  const { agent, sessionFile, lastNumber = 0 } = state;
  const path = join(folderIn(privateFolder), `${agentTag(agent)}.json`);
  const last = Math.max(countAt(path).last, lastNumber) + count;
  mkdirSync(folderIn(privateFolder), { recursive: true, mode: 0o700 });
  writeJson(path, { last, sessionFile: typeof sessionFile === "string" ? sessionFile : undefined });
  return last;
}

/** `state` with a number for each of these ids that has none yet. They rise in the order of the ids. */
export function numbered(state: SavedState, ids: string[], store: Pick<Store, "takeNumbers">): SavedState {
  const fresh = ids.filter((id) => state.numbers?.[id] === undefined);
  if (fresh.length === 0) return state;
  const lastNumber = store.takeNumbers(state, fresh.length);
  const numbers = Object.fromEntries(fresh.map((id, at) => [id, lastNumber - fresh.length + at + 1]));
  return { ...state, numbers: { ...state.numbers, ...numbers }, lastNumber };
}

/** The ask's state with a number for each comment that it would send. An answer in a thread has that thread's number. */
export function withNumbers({ state, documents }: StoredAsk, store: Pick<Store, "takeNumbers">): SavedState {
  const written = writtenComments(state.comments);
  if (Object.keys(written).length === 0) return state;
  const reviews = reviewsOf(documents());
  // 0.3 had no numbers. Those on the screen of its asks were never reserved.
  const threads = state.reviews ? reviews.flatMap((review) => review.threads) : [];
  const ofThreads = Object.fromEntries(threads.filter(({ id }) => written[id]).map(({ id, number }) => [id, number]));
  const ids = sortedComments(written, reviews).map(([id]) => id);
  return numbered({ ...state, numbers: { ...state.numbers, ...ofThreads } }, ids, store);
}

/** Deletes the counts of the sessions that are gone. Never rejects. */
export async function sweepNumbers(privateFolder: string): Promise<void> {
  for (const name of await readdir(folderIn(privateFolder)).catch(() => [])) {
    await nextTurn();
    const path = join(folderIn(privateFolder), name);
    const { sessionFile } = countAt(path);
    try {
      const age = Date.now() - statSync(path).mtimeMs;
      if (sessionFile ? age > RETENTION_MS && !existsSync(sessionFile) : age > UNNAMED_SESSION_MS) rmSync(path);
    } catch {
      // Another process removed it first, or the disk is read-only.
    }
  }
}
