// What writing, closing and removing a comment, answering or resolving a thread, and marking a file Viewed, do to
// the drafts.
import { randomId } from "../protocol/proof.ts";
import { type CommentEntry, cleanComment, isWritten } from "../review/comments.ts";
import type { DiffFile } from "../review/diff.ts";
import { viewedId } from "../review/places.ts";
import type { Review } from "../review/review.ts";
import type { Comment, Comments, Place, Thread } from "../review/schema.ts";
import { wordsToRepeat } from "../review/threads/shown.ts";
import type { SuggestionLines } from "../review/threads/suggestion.ts";
import type { Action } from "./actions.ts";

/** An empty comment to open a box for. It enters the drafts only once it has text. */
export function newComment(place: Place): CommentEntry {
  return { id: `c${randomId()}`, comment: { ...place, text: "" } };
}

/** An empty answer to open a box for, or the answer that the user has begun. It is then written like any comment. */
export function answerTo({ id, place }: Thread, comments: Comments): CommentEntry {
  return { id, comment: comments[id] ?? { ...place, text: "" } };
}

function write(id: string, comment: Comment): Extract<Action, { type: "comment" }> {
  return { type: "comment", id, comment: isWritten(comment) ? cleanComment(comment) : null };
}

/**
 * Keeps what the box now holds, and the suggestion that `comment` has. It is called for each key, so that a send or a
 * crash before Save loses nothing.
 */
export function writeComment({ id, comment }: CommentEntry, text: string): Action {
  return write(id, { ...comment, text });
}

/**
 * Keeps what the box of a suggestion now holds. `lines` comes from `suggestionLines`. The comment has no suggestion
 * while `replacement` is undefined or equals those lines, so a box that was only opened sends nothing.
 */
export function writeSuggestion(
  { id, comment }: CommentEntry,
  lines: SuggestionLines,
  replacement: string | undefined,
): Action {
  if (replacement === undefined || replacement === lines.text) return write(id, { ...comment, replacement: undefined });
  return write(id, { ...lines.place, text: comment.text, replacement });
}

/** Closing a box changes nothing if the box has text. If it was emptied, the text that it opened with goes to Unsent. */
export function closeComment(open: CommentEntry, comments: Comments): Action | undefined {
  return comments[open.id] ? undefined : removeComment(open, comments);
}

/** Moves the comment to Unsent, with its latest text, or with the text of `entry` if its box has been emptied. */
export function removeComment({ id, comment }: CommentEntry, comments: Comments): Action {
  return { type: "removeComment", id, comment: comments[id] ?? comment };
}

/** Drafts the user's latest message once more, as their answer in the thread. */
export function sendAgain(thread: Thread): Action {
  return { ...write(thread.id, { ...thread.place, ...wordsToRepeat(thread) }), isSentAgain: true };
}

/** Resolves a thread, or with `false` opens it again. */
export function resolveThread({ id }: Thread, resolved: boolean): Action {
  return { type: "resolve", id, resolved };
}

export function markViewed(review: Review, file: DiffFile, viewed: boolean): Action {
  return { type: "viewed", id: viewedId(review, file), viewed };
}
