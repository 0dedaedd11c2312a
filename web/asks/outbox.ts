// The edits that could not be delivered. They are in local storage, where any tab of this browser can deliver them, and
// are encrypted with their ask's key, since whatever takes this port later can read that storage.
import { xchacha20poly1305 } from "@noble/ciphers/chacha.js";
import { bytesToHex, hexToBytes, managedNonce } from "@noble/ciphers/utils.js";
import { partsOf, seriesOf } from "../../shared/ask/edits.ts";
import type { Edit } from "../../shared/ask/schema.ts";
import { removeStored, storedUnder, withStorage } from "./storage.ts";

interface Item {
  at: number;
  revision: string;
  /** The encrypted edit, in hex. */
  data: string;
}

export const OUTBOX_PREFIX = "pi-ask-web:outbox:";
const KEPT_MS = 7 * 24 * 3600 * 1000;

/** The cipher is synchronous, unlike the browser's own, so that it also works while the tab closes. */
const cipherOf = (key: string): ReturnType<typeof xchacha20poly1305> =>
  managedNonce(xchacha20poly1305)(Uint8Array.from(atob(key), (byte) => byte.charCodeAt(0)));

const itemsOf = (ask: string): [string, Item][] => storedUnder<Item>(`${OUTBOX_PREFIX}${ask} `);

/** An edit replaces the earlier edit of its series, so text that was erased leaves the outbox too. */
export function putInOutbox(ask: string, key: string, edits: Edit[]): void {
  // An image's bytes are only in the tab that attached it.
  for (const edit of edits.filter(({ change }) => change.field !== "images")) {
    const name = `${OUTBOX_PREFIX}${ask} ${seriesOf(edit)}`;
    withStorage((storage) => {
      if (storage.getItem(name)?.includes(`"revision":${JSON.stringify(edit.revision)}`)) return;
      const data = bytesToHex(cipherOf(key).encrypt(new TextEncoder().encode(JSON.stringify(edit))));
      storage.setItem(name, JSON.stringify({ at: Date.now(), revision: edit.revision, data } satisfies Item));
    });
  }
}

/** Oldest first. */
export function readOutbox(ask: string, key: string): Edit[] {
  const items = itemsOf(ask).map(([, item]) => item);
  items.sort((a, b) => a.at - b.at || partsOf(a.revision)[1] - partsOf(b.revision)[1]);
  return items.flatMap(({ data }) => {
    try {
      return JSON.parse(new TextDecoder().decode(cipherOf(key).decrypt(hexToBytes(data)))) as Edit;
    } catch {
      return [];
    }
  });
}

/** Removes the edits that the agent has acknowledged, and the older ones that they replaced. Without `saved`, all. */
export function removeFromOutbox(ask: string, saved?: string[]): void {
  for (const [name, { revision }] of itemsOf(ask)) {
    const [author, count] = partsOf(revision);
    const covers = (other: string): boolean => partsOf(other)[0] === author && partsOf(other)[1] >= count;
    if (saved?.some(covers) ?? true) removeStored(name);
  }
}

export function expireOutbox(): void {
  for (const [name, { at }] of storedUnder<Item>(OUTBOX_PREFIX)) if (!(Date.now() - at < KEPT_MS)) removeStored(name);
}
