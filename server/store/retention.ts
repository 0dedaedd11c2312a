// An ended ask is kept for 7 days. An open ask, and the last round with an open thread, are kept for as long as their
// session exists. A review goes with its last ask.

import { existsSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { sweepEditing } from "./editing.ts";
import { asksFolder, createFileStore } from "./files.ts";
import { isUnderWay, keepsOpenThreads, RETENTION_MS, type SavedState, UNNAMED_SESSION_MS } from "./format.ts";
import { LaterVersionError } from "./json.ts";
import { createReviewFiles } from "./reviews/files.ts";
import { sweepNumbers } from "./reviews/numbers.ts";

export function hasExpired(state: SavedState): boolean {
  const { ended, sessionFile, askedAt } = state;
  // Resuming a session also brings back an ask that was aborted, and delivers an answer that was under way.
  const resumable = !ended || isUnderWay(state) || (ended.status === "aborted" && !ended.continued);
  if (resumable && typeof sessionFile === "string") return !existsSync(sessionFile);
  const age = Date.now() - (ended?.at ?? askedAt);
  if (age <= RETENTION_MS) return false;
  if (!keepsOpenThreads(state)) return true;
  return typeof sessionFile === "string" ? !existsSync(sessionFile) : age > UNNAMED_SESSION_MS;
}

/** Deletes the asks that have expired, with their reviews. It yields after each ask, and never rejects. */
export async function sweepStore(privateFolder: string): Promise<void> {
  const store = createFileStore(privateFolder);
  const isOld = (id: string): boolean =>
    Date.now() - statSync(join(asksFolder(privateFolder), id)).mtimeMs > RETENTION_MS;

  function isDue(id: string): boolean {
    try {
      const ask = store.read(id);
      return ask ? hasExpired(ask.state) : isOld(id);
    } catch (error) {
      return !(error instanceof LaterVersionError) && isOld(id);
    }
  }

  function begin(): string[] {
    try {
      // The entry file reads this file's age, to sweep once a day even if nothing asks.
      writeFileSync(join(asksFolder(privateFolder), "swept"), "");
      return store.list();
    } catch {
      // There is no store yet, or it cannot be written.
      return [];
    }
  }

  for (const id of begin()) {
    await nextTurn();
    try {
      if (isDue(id) && !store.isOwned(id)) store.remove(id);
    } catch {
      // Another process removed it first, or the disk is read-only. The next sweep tries again.
    }
  }
  await createReviewFiles(privateFolder).sweep((id) => existsSync(join(asksFolder(privateFolder), id)));
  await sweepNumbers(privateFolder);
  await sweepEditing(privateFolder, store.list);
}
