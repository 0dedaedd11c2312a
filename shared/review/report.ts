// A comment as the model, programs and the user are told of it. Unlike a place, this has the document's own lines.
import { sortedComments, writtenComments } from "./comments.ts";
import { fileOf, filesNamed, isInReview, linesOf } from "./places.ts";
import type { InDiff, ReportedComment } from "./reported.ts";
import { type Documents, type Review, reviewsOf } from "./review.ts";
import type { Comment, Comments, Place } from "./schema.ts";

export type ReportedPlace = Omit<ReportedComment, "id" | "text" | "replacement">;

function range(line = 1, lastLine = line): Pick<ReportedPlace, "line" | "lastLine"> {
  return { line, ...(lastLine > line && { lastLine }) };
}

/** The line with which `git format-patch` and `git log` start a commit. */
const COMMIT = /^(?:From|commit) ([\da-f]{7})[\da-f]*\b/gm;

function inSeries(place: Place, review: Review | undefined): Pick<InDiff, "occurrence" | "commit"> {
  const file = review && !review.version.repository && !place.gone && fileOf(place, review);
  const namesakes = file ? filesNamed(review.version, file.path) : [];
  if (!file || namesakes.length < 2) return {};
  const above = review.version.files[0].text.filter(({ line }) => line < file.line);
  const commit = above.flatMap(({ text }) => [...text.matchAll(COMMIT)]).at(-1)?.[1];
  // With `--zero-commit`, every commit has the same name.
  return { occurrence: namesakes.indexOf(file) + 1, ...(commit && commit !== "0000000" && { commit }) };
}

function reportPlace(place: Place, reviews: Review[]): ReportedPlace {
  const { source, path, occurrence, side, unnumbered, gone, quote, alsoSelected } = place;
  const review = reviews.find((candidate) => isInReview(place, candidate));
  const staged = source === "changes" && occurrence !== undefined && { staged: true as const };
  const { line, lastLine } = review && source !== "changes" ? linesOf(place, review.version) : place;
  const numbers = side && !unnumbered && range(place.line, place.lastLine);
  return {
    source,
    ...range(line, lastLine),
    ...(path !== undefined && {
      inDiff: { path, ...(side && { side }), ...numbers, ...staged, ...inSeries(place, review) },
    }),
    ...(gone && { gone }),
    quote,
    ...(alsoSelected && { alsoSelected }),
  };
}

export function reportComment(comment: Comment, reviews: Review[]): ReportedComment {
  const { text, replacement } = comment;
  return { ...reportPlace(comment, reviews), text, ...(replacement !== undefined && { replacement }) };
}

/** What a send tells of an ask's comments, in the order of its documents. `numbers` has their threads' numbers. */
export function reportComments(
  comments: Comments,
  documents: Documents,
  numbers: Record<string, number> = {},
): ReportedComment[] {
  const written = writtenComments(comments);
  const reviews = Object.keys(written).length > 0 ? reviewsOf(documents) : [];
  const listedAbove = new Set(reviews.flatMap(({ threads }) => threads.flatMap(({ id, above }) => (above ? id : []))));
  return sortedComments(written, reviews).map(([id, comment]) => {
    // The place of a thread that is listed above the document is in an earlier version.
    const reported = reportComment(listedAbove.has(id) ? { ...comment, gone: true } : comment, reviews);
    return { id: numbers[id], ...reported };
  });
}

/** Whether it is about a whole file of a diff. */
export function isOnFile({ inDiff }: ReportedPlace): boolean {
  return inDiff !== undefined && !inDiff.side;
}

/** Tells a change of a file from its other changes in the same review. */
function whichChange({ staged, commit, occurrence }: InDiff): string {
  if (staged) return ", staged";
  if (commit) return `, commit ${commit}`;
  return occurrence ? `, change ${occurrence} of this file` : "";
}

/** Such as `lines 42-44` or `src/net.ts:11, removed`. `hasFile`: the ask has a file or changes, so the context must be named. */
export function whereIs({ source, line, lastLine, inDiff, gone }: ReportedPlace, hasFile = false): string {
  if (gone && inDiff)
    return `${inDiff.path}${inDiff.line ? `:${inDiff.line}` : ""}${inDiff.staged ? ", staged" : ""}, no longer in the diff`;
  const numbers = lastLine ? `lines ${line}-${lastLine}` : `line ${line}`;
  const lines = hasFile && source === "context" ? `context ${numbers}` : numbers;
  if (!inDiff && source === "changes") return `commit message, ${lines}`;
  if (!inDiff) return gone ? `removed near ${lines}` : lines;
  const which = whichChange(inDiff);
  if (!inDiff.side) return inDiff.path + which;
  const removed = inDiff.side === "old" ? ", removed" : "";
  if (!inDiff.line) return `${inDiff.path}, ${lines} of the diff${removed}`;
  return `${inDiff.path}:${inDiff.line}${inDiff.lastLine ? `-${inDiff.lastLine}` : ""}${removed}${which}`;
}

/** The same for a place. Without its review, a place in a file that has no line numbers gives only the path. */
export function describePlace(place: Place, review?: Review): string {
  if (!review && place.path && place.unnumbered) return place.path;
  return whereIs(reportPlace(place, review ? [review] : []));
}
