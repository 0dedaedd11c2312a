// Reads what 0.3 stored. There, comments and Viewed marks referred to lines of a patch's text, and a comment lost its
// id when it was sent. The schemas have only the fields that differ, and the result is checked like any other file.
import { type Static, Type } from "typebox";
import { Value } from "typebox/value";
import { cleanPlace } from "../../shared/review/comments.ts";
import { fileAt, filesIn } from "../../shared/review/diff.ts";
import { viewedId } from "../../shared/review/places.ts";
import { placeOfFile, placeOfRows } from "../../shared/review/pointing.ts";
import { type Documents, type Review, reviewsOf } from "../../shared/review/review.ts";
import { type Comment, type Comments, type Place, Source, type Viewed } from "../../shared/review/schema.ts";

const OptionalLine = Type.Optional(Type.Integer({ minimum: 1 }));
const OptionalText = Type.Optional(Type.String());

const OldPlace = Type.Object({
  source: Source,
  line: Type.Integer({ minimum: 1 }),
  lastLine: OptionalLine,
  inDiff: Type.Optional(
    Type.Object({
      path: Type.String(),
      side: Type.Optional(Type.Enum(["old", "new"])),
      line: OptionalLine,
      lastLine: OptionalLine,
    }),
  ),
  gone: Type.Optional(Type.Literal(true)),
  quote: Type.String(),
});
const OldComment = Type.Object({ ...OldPlace.properties, text: Type.String() });
type OldComment = Static<typeof OldComment>;

const OldState = Type.Object({
  review: Type.Boolean(),
  comments: Type.Record(Type.String(), OldComment),
  viewed: Type.Record(Type.String(), Type.Literal(true)),
  unsent: Type.Record(
    Type.String(),
    Type.Object({ into: Type.Optional(Type.Object({ passage: Type.Optional(OldPlace) })) }),
  ),
  displaced: Type.Record(Type.String(), Type.Object({ comment: Type.Optional(OldComment) })),
  ended: Type.Optional(Type.Object({ comments: Type.Optional(Type.Array(OldComment)) })),
});

const OldDocuments = Type.Object({
  context: OptionalText,
  file: OptionalText,
  fileText: OptionalText,
  rounds: Type.Optional(
    Type.Array(Type.Object({ source: Source, comments: Type.Array(Type.Object({ comment: OldComment })) })),
  ),
});

/** Gives the ask's reviews. It is called only where needed, since it reads and parses the documents. */
type ReadReviews = () => Review[];

function placeOf(old: Static<typeof OldPlace>, reviews: ReadReviews): Place {
  const { source, line, lastLine = line, inDiff, gone, quote } = old;
  if (!inDiff) return cleanPlace(old);
  const { side } = inDiff;
  const review = gone ? undefined : reviews().find(({ subject }) => subject.source === source);
  const file = fileAt(review?.version.parts, line);
  if (!review || !file)
    return cleanPlace({ source, ...inDiff, unnumbered: side && !inDiff.line ? true : undefined, gone, quote });
  if (!side) return placeOfFile(review, file);
  const rows = file.rows.filter((row) => row[side] !== undefined && line <= row.line && row.line <= lastLine);
  return placeOfRows(review, file, side, rows, quote);
}

function commentOf(old: OldComment, reviews: ReadReviews): Comment {
  return { ...placeOf(old, reviews), text: old.text };
}

/** The id that Send again gave to a round's comment. A thread gets that id, so a draft that has it stays its draft. */
function threadId(source: Source, index: number): string {
  return `cagain-${source}-${index}`;
}

/** A comment that repeats a thread of the ask's round was sent again. Any other starts a thread of its own. */
function sentComments(sent: OldComment[], reviews: ReadReviews): Comments {
  const comments: Comments = {};
  for (const [index, old] of sent.entries()) {
    const comment = commentOf(old, reviews);
    const repeated = reviews()
      .flatMap(({ threads }) => threads)
      .find(
        ({ id, place, messages }) => !comments[id] && place.quote === comment.quote && messages[0]?.text === old.text,
      );
    comments[repeated?.id ?? `csent-${old.source}-${index}`] = comment;
  }
  return comments;
}

/** A mark's key was the source and the line of the file's header. */
function viewedOf(old: Viewed, reviews: ReadReviews): Viewed {
  const viewed: Viewed = {};
  for (const review of Object.keys(old).length > 0 ? reviews() : []) {
    for (const file of filesIn(review.version.parts)) {
      if (old[`${review.subject.source}:${file.line}`]) viewed[viewedId(review, file)] = true;
    }
  }
  return viewed;
}

function mapValues<From, To>(record: Record<string, From>, convert: (value: From) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([id, value]) => [id, convert(value)]));
}

/** The contents of an `ask.json` in today's format, or undefined if they are damaged. */
export function upgradeState(old: unknown, readDocuments: () => Documents): object | undefined {
  if (!Value.Check(OldState, old)) return undefined;
  let parsed: Review[] | undefined;
  function reviews(): Review[] {
    try {
      parsed ??= reviewsOf(readDocuments());
    } catch {
      // The user's text is still worth reading. Whoever needs the documents reports that they are damaged.
      parsed = [];
    }
    return parsed;
  }
  const { review: hasRecap, ...rest } = old;
  const { ended } = old;
  return {
    ...rest,
    hasRecap,
    comments: mapValues(old.comments, (comment) => commentOf(comment, reviews)),
    viewed: viewedOf(old.viewed, reviews),
    resolved: {},
    unsent: mapValues(old.unsent, (entry) => {
      const { into } = entry;
      return into?.passage ? { ...entry, into: { ...into, passage: placeOf(into.passage, reviews) } } : entry;
    }),
    // A displaced comment is on a document that this ask does not have.
    displaced: mapValues(old.displaced, (entry) =>
      entry.comment ? { ...entry, comment: commentOf(entry.comment, () => []) } : entry,
    ),
    ...(ended?.comments && { ended: { ...ended, comments: sentComments(ended.comments, reviews) } }),
  };
}

/** The same for a `documents.json`. */
export function upgradeDocuments(old: unknown): object | undefined {
  if (!Value.Check(OldDocuments, old)) return undefined;
  const { context, file, fileText } = old;
  const documents = { context, file, fileText };
  let number = 0;
  const rounds = old.rounds?.map(({ comments, ...round }) => ({
    ...round,
    threads: comments.map(({ comment, ...earlier }, index) => ({
      ...earlier,
      id: threadId(round.source, index),
      number: ++number,
      place: placeOf(comment, () => reviewsOf(documents)),
      messages: [{ by: "user", text: comment.text, ask: "" }],
    })),
  }));
  return { ...old, rounds };
}
