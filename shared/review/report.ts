// A comment as the model, programs and the user are told of it. Unlike a place, this has the document's own lines.
import { sortedComments, writtenComments } from "./comments.ts";
import { isInReview, linesOf } from "./places.ts";
import { type Documents, type Review, reviewsOf } from "./review.ts";
import type { Comment, Comments, Place, Side, Source } from "./schema.ts";

/** One of the `comments` in a result's `details`. That format is public. */
export interface ReportedComment {
  source: Source;
  /**
   * Lines of that document, also if it is a patch. A repository's changes have no patch, so there they are those of
   * `inDiff`, or line 1 for a whole file. `lastLine` is absent if the passage is on one line.
   */
  line: number;
  lastLine?: number;
  /** In a diff: the changed file, and that side's lines. A comment on the whole file has no `side`. `staged`: it is on the file's text in the index. */
  inDiff?: { path: string; side?: Side; line?: number; lastLine?: number; staged?: true };
  /** The quote is text that an earlier round had. `line` is then where it stood, and `inDiff` is as it was. */
  gone?: true;
  quote: string;
  text: string;
  /** A suggestion: the text that should replace those whole lines. */
  replacement?: string;
}
export type ReportedPlace = Omit<ReportedComment, "text" | "replacement">;

function range(line = 1, lastLine = line): Pick<ReportedPlace, "line" | "lastLine"> {
  return { line, ...(lastLine > line && { lastLine }) };
}

function reportPlace(place: Place, reviews: Review[]): ReportedPlace {
  const { source, path, occurrence, side, unnumbered, gone, quote } = place;
  const review = reviews.find((candidate) => isInReview(place, candidate));
  const staged = source === "changes" && occurrence !== undefined && { staged: true as const };
  const { line, lastLine } = review && source !== "changes" ? linesOf(place, review.version) : place;
  const numbers = side && !unnumbered && range(place.line, place.lastLine);
  return {
    source,
    ...range(line, lastLine),
    ...(path !== undefined && { inDiff: { path, ...(side && { side }), ...numbers, ...staged } }),
    ...(gone && { gone }),
    quote,
  };
}

export function reportComment(comment: Comment, reviews: Review[]): ReportedComment {
  const { text, replacement } = comment;
  return { ...reportPlace(comment, reviews), text, ...(replacement !== undefined && { replacement }) };
}

/** What a send tells of an ask's comments, in the order of its documents. */
export function reportComments(comments: Comments, documents: Documents): ReportedComment[] {
  const written = writtenComments(comments);
  const reviews = Object.keys(written).length > 0 ? reviewsOf(documents) : [];
  return sortedComments(written, reviews).map(([, comment]) => reportComment(comment, reviews));
}

/** Whether it is about a whole file of a diff. */
export function isOnFile({ inDiff }: ReportedPlace): boolean {
  return inDiff !== undefined && !inDiff.side;
}

/** Such as `lines 42-44` or `src/net.ts:11, removed`. `hasFile`: the ask has a file or changes, so the context must be named. */
export function whereIs({ source, line, lastLine, inDiff, gone }: ReportedPlace, hasFile = false): string {
  if (gone && inDiff) return `${inDiff.path}${inDiff.line ? `:${inDiff.line}` : ""}, no longer in the diff`;
  const numbers = lastLine ? `lines ${line}-${lastLine}` : `line ${line}`;
  const lines = hasFile && source === "context" ? `context ${numbers}` : numbers;
  if (!inDiff && source === "changes") return `commit message, ${lines}`;
  if (!inDiff) return gone ? `removed near ${lines}` : lines;
  const staged = inDiff.staged ? ", staged" : "";
  if (!inDiff.side) return inDiff.path + staged;
  const removed = inDiff.side === "old" ? ", removed" : "";
  if (!inDiff.line) return `${inDiff.path}, ${lines} of the diff${removed}`;
  return `${inDiff.path}:${inDiff.line}${inDiff.lastLine ? `-${inDiff.lastLine}` : ""}${removed}${staged}`;
}

/** The same for a place. Without its review, a place in a file that has no line numbers gives only the path. */
export function describePlace(place: Place, review?: Review): string {
  if (!review && place.path && place.unnumbered) return place.path;
  return whereIs(reportPlace(place, review ? [review] : []));
}
