// Edits that have not reached the agent, kept in the browser for a tab that is closed or reloaded before they do.
import type { Edit } from "../../shared/ask/schema.ts";

export interface Stash {
  agent: string;
  ask: string;
  title: string;
  edits: Edit[];
  /** All the drafts as plain text, in case the ask is over by the time they are found. */
  text: string;
}

/** Each tab has a key of its own under this, so that two that are offline do not overwrite each other. */
const PREFIX = "pi-ask-web:unsent:2:";

/** Storage can be full, or denied in a frame. What is in memory still works then. */
export function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

export function putStash(author: string, stash: Stash | undefined): void {
  withStorage((storage) =>
    stash ? storage.setItem(PREFIX + author, JSON.stringify(stash)) : storage.removeItem(PREFIX + author),
  );
}

/** Removes and returns the stashes that match. */
export function takeStashes(matches: (stash: Stash) => boolean): Stash[] {
  const take = (storage: Storage): Stash[] =>
    Object.keys(storage).flatMap((key) => {
      const stash: Stash | null = key.startsWith(PREFIX) ? JSON.parse(storage.getItem(key) ?? "null") : null;
      if (!stash || !matches(stash)) return [];
      storage.removeItem(key);
      return stash;
    });
  return withStorage(take) ?? [];
}
