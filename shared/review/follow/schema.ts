// What a thread remembers of its passage. It is stored with the thread, and only this folder reads it.
import { type Static, Type } from "typebox";

const Count = Type.Integer({ minimum: 0 });

/** What a passage that is not in the document is recognised by, if a later round brings it back. */
export const Lost = Type.Object({
  /** Its words when it was last seen, and those at the comment. */
  sought: Type.Array(Type.String()),
  /** The words just before and after it, and the heading or the line of code that it stood under. */
  before: Type.Optional(Type.String()),
  after: Type.Optional(Type.String()),
  parent: Type.Optional(Type.String()),
  /** In a patch: the line of the file's old text at which it stood. */
  base: Type.Optional(Type.Integer()),
  /** No other passage had the same words. */
  wasUnique: Type.Boolean(),
  /** The thread was said to have changed when its passage was lost. */
  changed: Type.Boolean(),
});
export type Lost = Static<typeof Lost>;

export const Passage = Type.Object({
  /** Its words at the comment, without their layout. For a whole file, a digest of its change. */
  words: Type.String(),
  /** How many of its lines the diff showed as removed at the comment. */
  removed: Type.Optional(Count),
  /** How many words of its first line now stand before it, and how many of its last line after it. */
  skipped: Type.Optional(Type.Tuple([Count, Count])),
  /** What the user selected, if that was only a part of its lines. */
  selected: Type.Optional(Type.String()),
  /** It was a whole paragraph or more, so words that are added to that paragraph are part of it. */
  isParagraph: Type.Optional(Type.Literal(true)),
  /** The words that the user suggested in its place. */
  suggested: Type.Optional(Type.String()),
  lost: Type.Optional(Lost),
});
export type Passage = Static<typeof Passage>;
