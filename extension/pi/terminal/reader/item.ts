// The unit that the reader scrolls through, and the documents that are made of it.

import type { CommentEntry } from "../../../../shared/review/comments.ts";
import type { DiffFile, DiffRow } from "../../../../shared/review/diff.ts";
import type { RepositoryView } from "../../../../shared/review/repository/view.ts";
import type { Review } from "../../../../shared/review/review.ts";
import type { ShownThread } from "../../../../shared/review/threads/shown.ts";
import type { Block } from "../kit/text-layout.ts";

/** One of the ask's documents. */
export interface Document {
  /** Its place among the ask's documents. */
  readonly index: number;
  /** For a repository's changes, this is a new object whenever a file loads or expands. */
  readonly review: Review;
  readonly repository: RepositoryView | undefined;
  /** Set in a later round, such as `3 changes since your last review`. */
  roundSummary(): string | undefined;
  /** The same array for as long as nothing has changed. `isClean` leaves out the marks of a later round. */
  items(isClean: boolean): Item[];
  /** Drops the items, so that they are drawn anew in a new theme. */
  forget(): void;
}

/**
 * Where an item stands, compared from the left. It stays the same when files load, lines are expanded or marks are
 * hidden. `section` is the line at which its file or its stretch of text starts, and `nth` counts the items of one line.
 */
export type Order = readonly [document: number, section: number, line: number, nth: number];

/** A block of a document, a header or row of a diff, a comment, a thread, or a remark of the reader's own. */
export interface Item extends Block {
  /** `pending` stands in place of the rows of a file that has not been loaded. */
  kind: "text" | "header" | "pending" | "remark" | "comment" | "thread";
  document: Document;
  /** A comment or a thread has the order of the item that it follows. */
  order: Order;
  /** Tells apart the items that share an order. A document's own blocks and rows have none. */
  id?: string;
  /** The file of a diff that it is part of, and its row there. */
  file?: DiffFile;
  row?: DiffRow;
  comment?: CommentEntry;
  thread?: ShownThread;
  /** Set if the item has a fold of its own. */
  isFolded?: boolean;
  /** Set where the key for the next change stops, such as `change 2 of 5`. */
  stop?: string;
}

/** An item before it is given its `document` and `order`. */
export type Part = Omit<Item, "document" | "order">;

/** Whether the item is part of the document's present text, so that a comment can be on it. */
export function takesComments({ kind, change }: Part): boolean {
  return (kind === "text" || kind === "header") && change !== "removed";
}

/** Whether folding the item's file hides the item. */
export function isInFold({ kind, file }: Item): boolean {
  return file !== undefined && (kind === "text" || kind === "pending");
}

function isAfter(a: Order, b: Order): boolean {
  const differing = a.findIndex((value, at) => value !== b[at]);
  return (a[differing] ?? 0) > (b[differing] ?? 0);
}

/** The index of an item after comments, folds or loading have changed the list. If it is gone, that of the item above. */
export function indexIn(items: Item[], { order, id }: Item): number {
  // Items are in order, so this is a binary search for the last that is not below it.
  let low = 0;
  let high = items.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (isAfter(items[middle]?.order ?? order, order)) high = middle - 1;
    else low = middle;
  }
  while (low > 0 && items[low]?.id !== undefined && items[low]?.id !== id) low--;
  if (id === undefined || items[low]?.id === id) return low;
  // A comment moves from its file's header to its own row when the file loads.
  const moved = items.findIndex((item) => item.id === id);
  return moved < 0 ? low : moved;
}
