// What writing, closing and removing a comment, and marking a file Viewed, do to the drafts.
import { randomId } from "../protocol/proof.ts";
import { type CommentEntry, cleanComment } from "../review/comments.ts";
import type { DiffFile } from "../review/diff.ts";
import { viewedId } from "../review/places.ts";
import type { Review } from "../review/review.ts";
import type { Comments, Place } from "../review/schema.ts";
import type { Action } from "./actions.ts";

/** An empty comment to open a box for. It enters the drafts only once it has text. */
export function newComment(place: Place): CommentEntry {
  return { id: `c${randomId()}`, comment: { ...place, text: "" } };
}

/** Keeps what the box now holds. It is called for each key, so that a send or a crash before Save loses nothing. */
export function writeComment({ id, comment }: CommentEntry, text: string): Action {
  return { type: "comment", id, comment: text.trim() ? cleanComment({ ...comment, text }) : null };
}

/** Closing a box changes nothing if the box has text. If it was emptied, the text that it opened with goes to Unsent. */
export function closeComment(open: CommentEntry, comments: Comments): Action | undefined {
  return comments[open.id] ? undefined : removeComment(open, comments);
}

/** Moves the comment to Unsent, with its latest text, or with the text of `entry` if its box has been emptied. */
export function removeComment({ id, comment }: CommentEntry, comments: Comments): Action {
  return { type: "removeComment", id, comment: comments[id] ?? comment };
}

/** Makes a thread's comment a draft again, under the thread's id. */
export function sendAgain({ id, comment }: CommentEntry): Action {
  return { type: "comment", id, comment };
}

export function markViewed(review: Review, file: DiffFile, viewed: boolean): Action {
  return { type: "viewed", id: viewedId(review, file), viewed };
}
