// The unit that the reader scrolls through.

import type { ShownComment } from "../../../../shared/review/comments.ts";
import type { DiffFile } from "../../../../shared/review/diff.ts";
import type { Review } from "../../../../shared/review/review.ts";
import type { Block } from "../kit/text-layout.ts";

/** A block of a document, a header or row of a diff, a comment, or a remark of the reader's own. */
export interface Item extends Block {
  kind: "text" | "header" | "remark" | ShownComment["kind"];
  review: Review;
  /** Its place among the items of all documents. A comment has the place of the item that it follows. */
  order: number;
  /** The file of a diff that it is part of. */
  file?: DiffFile;
  /** Set if the item is a comment. */
  shown?: ShownComment;
  /** Set where the key for the next change stops, such as `change 2 of 5`. */
  stop?: string;
}

/** An item before it is given its `document` and `order`. */
export type Part = Omit<Item, "review" | "order">;

/** Whether the item is part of the document's present text, so that a comment can be on it. */
export function takesComments({ kind, change }: Part): boolean {
  return (kind === "text" || kind === "header") && change !== "removed";
}

/** The index of an item after comments or folds have changed the list. If it is gone, the index of the item above. */
export function indexIn(items: Item[], { order, shown }: Item): number {
  // Items are in order, so this is a binary search for the last that is not below it.
  let low = 0;
  let high = items.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if ((items[middle]?.order ?? 0) <= order) low = middle;
    else high = middle - 1;
  }
  while (low > 0 && items[low]?.shown && items[low]?.shown?.id !== shown?.id) low--;
  return low;
}
