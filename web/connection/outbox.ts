import type { Draft } from "../../shared/draft.ts";
import type { AskSnapshot } from "../../shared/protocol.ts";
import type { Connection } from "./connection.ts";

/** The edits that Pi has not acknowledged. They outrank what Pi sends, and are sent again after a reconnect. */
export interface Outbox {
  put(index: number, draft: Draft): void;
  saved(index: number, seq: number): void;
  pending(index: number): Draft | undefined;
  resend(): void;
  /** Keeps the pending edits in the browser, for a tab that is closed or reloaded before they arrive. */
  stash(): void;
  clear(): void;
}

const STASH = "pi-ask-web:unsent";

/** Storage can be full, or denied in a frame. The edits are still held in memory then. */
function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

export function createOutbox({ id: ask, drafts: known }: AskSnapshot, connection: Connection): Outbox {
  const edits = new Map<number, { draft: Draft; seq: number }>();
  let seq = 0;

  const stashed = withStorage((storage): { ask: string; drafts: [number, Draft][] } | null =>
    JSON.parse(storage.getItem(STASH) ?? "null"),
  );
  for (const [index, draft] of stashed?.ask === ask ? stashed.drafts : []) {
    // Only the images that Pi already has: the bytes of others went with the tab that held them.
    edits.set(index, { draft: { ...draft, images: known[index]?.images ?? [] }, seq: ++seq });
  }
  let hasStash = Boolean(stashed);

  function stash(): void {
    if (edits.size === 0 && !hasStash) return;
    hasStash = edits.size > 0;
    const drafts = [...edits].map(([index, { draft }]) => [index, draft]);
    withStorage((storage) =>
      hasStash ? storage.setItem(STASH, JSON.stringify({ ask, drafts })) : storage.removeItem(STASH),
    );
  }

  return {
    put(index, draft) {
      edits.set(index, { draft, seq: ++seq });
      if (!connection.send({ type: "edit", ask, index, draft, seq })) stash();
    },
    saved(index, savedSeq) {
      if (edits.get(index)?.seq === savedSeq) edits.delete(index);
      if (hasStash) stash();
    },
    pending: (index) => edits.get(index)?.draft,
    resend() {
      for (const [index, edit] of edits) connection.send({ type: "edit", ask, index, ...edit });
    },
    stash,
    clear() {
      edits.clear();
      stash();
    },
  };
}
