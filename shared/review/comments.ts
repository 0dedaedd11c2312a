// The comments that a document shows, and what writing, closing and removing one does to the drafts.
import { rewritten } from "../ask/comment.ts";
import type { Document } from "../ask/documents.ts";
import { type AskDrafts, sortedComments } from "../ask/draft.ts";
import type { Comment, Passage } from "../ask/schema.ts";
import { sentAgainId } from "../diff/round.ts";
import { randomId } from "../protocol/proof.ts";
import type { Action } from "../steps/actions.ts";

/** A comment with its key in the drafts. While its box is open, a surface keeps it as it read when the box opened. */
export interface CommentEntry {
  id: string;
  comment: Comment;
}

/** What is known about a comment that the model got in the last round. */
export interface Earlier {
  /** Whether the passage has changed since the comment was sent. */
  state: "changed" | "unchanged";
  /** What the comment quoted then. */
  quote: string;
  /** Such as `earlier comment 2 of 5`. */
  label: string;
}

/** An `earlier` comment is only shown. Send again makes it a `comment`, which is sent and keeps its `earlier` field. */
export type ShownComment =
  (CommentEntry & { kind: "earlier"; earlier: Earlier }) | (CommentEntry & { kind: "comment"; earlier?: Earlier });

function earlierComments({ round }: Document): ShownComment[] {
  if (!round) return [];
  return round.comments.map(({ comment, changed, quote }, index) => {
    const label = `earlier comment ${index + 1} of ${round.comments.length}`;
    const earlier: Earlier = { state: changed ? "changed" : "unchanged", quote, label };
    return { kind: "earlier", id: sentAgainId(round, index), comment, earlier };
  });
}

/**
 * Every comment to show: first those of the last round, then those that will be sent, in the order of their passages.
 * `open` is the comment whose box is open, for a surface that draws the box in place even while it is empty.
 */
export function shownComments(
  documents: Document[],
  comments: AskDrafts["comments"],
  open?: CommentEntry,
): ShownComment[] {
  const current = open ? { [open.id]: { ...open.comment, text: "" }, ...comments } : comments;
  const fromLastRound = documents.flatMap(earlierComments);
  const earlierById = new Map(fromLastRound.map(({ id, earlier }) => [id, earlier]));
  const toSend = sortedComments(current).map(
    ([id, comment]): ShownComment => ({ kind: "comment", id, comment, earlier: earlierById.get(id) }),
  );
  return [...fromLastRound.filter(({ id }) => !current[id]), ...toSend];
}

/** An empty comment to open a box for. It enters the drafts only once it has text. */
export function newComment(passage: Passage): CommentEntry {
  return { id: `c${randomId()}`, comment: { ...passage, text: "" } };
}

/** Keeps what the box now holds. It is called for each key, so that a send or a crash before Save loses nothing. */
export function writeComment({ id, comment }: CommentEntry, text: string): Action {
  return { type: "comment", id, comment: rewritten(comment, text) };
}

/** Closing a box changes nothing if the box has text. If it was emptied, the text that it opened with goes to Unsent. */
export function closeComment(open: CommentEntry, comments: AskDrafts["comments"]): Action | undefined {
  return comments[open.id] ? undefined : removeComment(open, comments);
}

/** Moves the comment to Unsent, with its latest text, or with the text of `entry` if its box has been emptied. */
export function removeComment({ id, comment }: CommentEntry, comments: AskDrafts["comments"]): Action {
  return { type: "removeComment", id, comment: comments[id] ?? comment };
}

export function sendAgain({ id, comment }: CommentEntry): Action {
  return { type: "comment", id, comment };
}
