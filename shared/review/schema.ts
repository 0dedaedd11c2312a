// The shapes of a review that arrive on a socket or from a stored file. The page takes only their types.
import { type Static, Type } from "typebox";

const Line = Type.Integer({ minimum: 1 });

/** Which of an ask's two documents something belongs to. */
export const Source = Type.Enum(["context", "file"]);
export type Source = Static<typeof Source>;

/** Where a passage is. It says nothing of how the file is drawn, so a change of hunks or folds moves no comment. */
export const Place = Type.Object({
  source: Source,
  /** A changed file, by its name on that side. Absent in the document's own text, such as a plan or a commit message. */
  path: Type.Optional(Type.String()),
  /** A series of commits can change one path several times. This says which time it is, and is absent for the first. */
  occurrence: Type.Optional(Type.Integer({ minimum: 2 })),
  /** A place that is a whole changed file has no side and no lines. */
  side: Type.Optional(Type.Enum(["old", "new"])),
  /** Lines of that side of the file. `lastLine` is absent if the passage is on one line. */
  line: Type.Optional(Line),
  lastLine: Type.Optional(Line),
  /** The patch has no usable numbers for this file, so its lines are counted from the first that the patch has. */
  unnumbered: Type.Optional(Type.Literal(true)),
  /**
   * Only an earlier version had the quote. In the document's own text, `line` is where it would stand now. In a
   * changed file, the place is as it was in that version.
   */
  gone: Type.Optional(Type.Literal(true)),
  quote: Type.String(),
});
export type Place = Static<typeof Place>;
export type Side = NonNullable<Place["side"]>;

export const Comment = Type.Object({ ...Place.properties, text: Type.String() });
export type Comment = Static<typeof Comment>;

/** Comments by their ids. A comment keeps its id when it is sent. */
export const Comments = Type.Record(Type.String(), Comment);
export type Comments = Static<typeof Comments>;

/** The files that the user has marked Viewed, by `viewedId`. */
export const Viewed = Type.Record(Type.String(), Type.Literal(true));
export type Viewed = Static<typeof Viewed>;

/** A comment that the model got in the last round. */
export const Thread = Type.Object({
  /** The id of that comment. While an ask's comments have this id, the comment will be sent again. */
  id: Type.String(),
  /** Moved to where its passage is now. If the passage is gone, the comment stands where it was. */
  comment: Comment,
  /** Whether the passage has changed since the comment was sent. */
  changed: Type.Boolean(),
  /** What the comment quoted then. */
  quote: Type.String(),
});
export type Thread = Static<typeof Thread>;

const Lines = Type.Tuple([Type.Integer(), Type.Integer()]);

/** What a review brings to an ask from its last round. */
export const SavedRound = Type.Object({
  source: Source,
  /** The version that the user last reviewed, as it was saved. Empty if it is the same as the new one. */
  earlierText: Type.String(),
  /** The lines that differ. They are found once, since a comparison that runs out of time gives another result. */
  hunks: Type.Array(Type.Object({ old: Lines, next: Lines })),
  threads: Type.Array(Thread),
  /** The file changed on disk while the user reviewed it, so their answer was held back. */
  held: Type.Optional(Type.Literal(true)),
});
export type SavedRound = Static<typeof SavedRound>;
