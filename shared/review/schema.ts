// The shapes of a review that arrive on a socket or from a stored file. The page takes only their types.
import { type Static, Type } from "typebox";
import { Passage } from "./follow/schema.ts";

const Line = Type.Integer({ minimum: 1 });

/** Which of an ask's documents something belongs to. An ask has a file or changes, and never both. */
export const Source = Type.Enum(["context", "file", "changes"]);
export type Source = Static<typeof Source>;

/** Where a passage is. It says nothing of how the file is drawn, so a change of hunks or folds moves no comment. */
export const Place = Type.Object({
  source: Source,
  /** A changed file, by its name on that side. Absent in the document's own text, such as a plan or a commit message. */
  path: Type.Optional(Type.String()),
  /**
   * A series of commits can change one path several times. This says which time it is, and is absent for the first. In
   * a repository's changes, the second is the file's staged text.
   */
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
  /**
   * A place is on one side of a diff, and the user's range may have reached further. This quotes the rest of it: the
   * removed lines if the place is on the new side, and else the unchanged ones.
   */
  alsoSelected: Type.Optional(Type.String()),
});
export type Place = Static<typeof Place>;
export type Side = NonNullable<Place["side"]>;

const Words = {
  text: Type.String(),
  /** A suggestion: the text that should replace the passage's whole lines. If it is empty, they should be deleted. */
  replacement: Type.Optional(Type.String()),
};

export const Comment = Type.Object({ ...Place.properties, ...Words });
export type Comment = Static<typeof Comment>;

/** Comments by their ids. A comment keeps its id when it is sent. */
export const Comments = Type.Record(Type.String(), Comment);
export type Comments = Static<typeof Comments>;

/** The files that the user has marked Viewed, by `viewedId`. */
export const Viewed = Type.Record(Type.String(), Type.Literal(true));
export type Viewed = Static<typeof Viewed>;

/** The threads that the user has resolved, by their ids. It is part of the drafts, which the model cannot edit. */
export const Resolved = Type.Record(Type.String(), Type.Literal(true));
export type Resolved = Static<typeof Resolved>;

/** A comment that the user has sent, or a reply of the agent's. */
export const Message = Type.Object({
  by: Type.Enum(["user", "agent"]),
  ...Words,
  /** The id of the ask that sent the comment, or that first showed the reply. */
  ask: Type.String(),
});
export type Message = Static<typeof Message>;

/** A comment that was sent, with all that the user and the agent have said under it since. */
export const Thread = Type.Object({
  /** The id of its first comment. The user's next answer is drafted among an ask's comments, under this id. */
  id: Type.String(),
  /** What the model and the user call it. It is unique in its session. */
  number: Type.Integer({ minimum: 1 }),
  /** Where its passage is now. For a thread that is listed above the document, where the passage last was. */
  place: Place,
  /**
   * Set if it is listed above the document. `notFound`: it is not certain where its passage is now. `earlierReview`: it
   * is about work that an earlier review showed, such as changes that have been committed since.
   */
  above: Type.Optional(Type.Enum(["notFound", "earlierReview"])),
  /** What the user's latest message quoted. */
  quote: Type.String(),
  /** Whether the passage has changed since the user's latest message. */
  changed: Type.Boolean(),
  /** What following remembers of the passage. Absent while it is as the user's latest message found it. */
  passage: Type.Optional(Passage),
  /** Oldest first. The first is always the user's. */
  messages: Type.Array(Message),
  /** Its last message is a reply that came with this round. */
  hasNewReply: Type.Optional(Type.Literal(true)),
});
export type Thread = Static<typeof Thread>;

/** One of the tool's `replies`. */
export const Reply = Type.Object({
  /** A thread's number. Absent if the model gave none. */
  id: Type.Optional(Type.Integer()),
  text: Type.String(),
  /** If its thread is not on screen but is known: the start of the user's comment. */
  comment: Type.Optional(Type.String()),
});
export type Reply = Static<typeof Reply>;

const Lines = Type.Tuple([Type.Integer(), Type.Integer()]);

/** What a review brings to an ask from its last round. */
export const SavedRound = Type.Object({
  source: Source,
  /** The version that the user last reviewed, as it was saved. Empty if it is the same as the new one. */
  earlierText: Type.String(),
  /** The lines that differ. They are found once, since a comparison that runs out of time gives another result. */
  hunks: Type.Array(Type.Object({ old: Lines, next: Lines })),
  threads: Type.Array(Thread),
  /** The document has little in common with its last version, so it opens without marks and brings only its threads. */
  anew: Type.Optional(Type.Literal(true)),
  /** The file changed on disk while the user reviewed it, so their answer was held back. */
  held: Type.Optional(Type.Literal(true)),
});
export type SavedRound = Static<typeof SavedRound>;
