// What is known about a document that the user has reviewed before.
import type { Comment } from "../ask/schema.ts";
import { count } from "../text/text.ts";
import type { Hunk } from "./lines.ts";

/** A comment that the model got in the last round, moved to where its passage is now. */
export interface EarlierComment {
  /** Send again adds this as a new comment. */
  comment: Comment;
  /** Whether its passage has changed since. If the passage is gone, the comment stands where it was. */
  changed: boolean;
  /** What it quoted then. */
  quote: string;
}

export interface Round {
  source: Comment["source"];
  /** The text that the user last reviewed, as it was saved. Empty if it is the same as the new text. */
  earlierText: string;
  /** Empty if no line reads differently. */
  hunks: Hunk[];
  comments: EarlierComment[];
  /** The file changed on disk while the user reviewed it, so their answer was held back. */
  held?: true;
}

export type BlockChange = "added" | "changed" | "removed";

/** The line that announces a round. `changes` counts its marked blocks, or a diff's files. */
export function describeRound({ earlierText, hunks, held }: Round, changes: number, noun = "change"): string {
  const counted = noun === "change" ? count(changes, noun) : `${count(changes, noun)} changed`;
  let what = "Nothing changed";
  if (changes > 0) what = counted;
  else if (hunks.length > 0) what = "Only spacing or line numbers changed";
  else if (earlierText) what = "Only line endings or git's colours changed";
  const summary = `${what} since your last review`;
  return held ? `Not sent: the file changed on disk. ${summary}` : summary;
}

/** For a round in which the text under some earlier comment is as it was. */
export function describeUnchanged({ comments }: Round): string {
  const unchanged = comments.filter(({ changed }) => !changed).length;
  return `Unchanged at ${unchanged} of your ${count(comments.length, "comment")}`.replace("1 of your 1 ", "your ");
}

/** The id under which Send again adds an earlier comment. While an ask's `comments` has it, it will be sent. */
export function sentAgainId({ source }: Pick<Round, "source">, index: number): string {
  return `cagain-${source}-${index}`;
}
