// The comments of a review: their clean form and their order.
import { cleanText } from "../text/text.ts";
import { isInReview, linesOf } from "./places.ts";
import type { Review } from "./review.ts";
import type { Comment, Comments, Place } from "./schema.ts";

/** A longer quote keeps its start and its end, with `GAP` between them. */
const QUOTE_CHARS = 200;
export const GAP = " … ";

function cleanQuote(quote: string): string {
  const line = cleanText(quote)
    .split("\n")
    .map((part) => part.trim())
    .filter(Boolean)
    .join(" ");
  const points = [...line];
  if (points.length <= QUOTE_CHARS) return line;
  const start = points.slice(0, 120).join("");
  const end = points.slice(-70).join("");
  // Neither piece keeps an earlier gap, or half of a word at the new one.
  const first = (start.split(GAP)[0] ?? "").replace(/\s+\S{0,20}$/, "");
  const last = end.includes(GAP) ? end.split(GAP).at(-1) : end.replace(/^\S{0,20}\s+/, "");
  return first + GAP + last;
}

/** Leaves out every field that says nothing, so that equal places are equal objects. */
export function cleanPlace(place: Place): Place {
  const { source, path, occurrence = 1, side, line, lastLine = 0, unnumbered, gone, quote, alsoSelected } = place;
  return {
    source,
    ...(path !== undefined && { path: cleanText(path).replaceAll("\n", " ") }),
    ...(occurrence > 1 && { occurrence }),
    ...(side && { side }),
    ...(line && { line }),
    ...(line && lastLine > line && { lastLine }),
    ...(unnumbered && { unnumbered }),
    ...(gone && { gone }),
    quote: cleanQuote(quote),
    ...(alsoSelected && { alsoSelected: cleanQuote(alsoSelected) }),
  };
}

export function cleanComment(comment: Comment): Comment {
  const { text, replacement } = comment;
  return {
    ...cleanPlace(comment),
    text: cleanText(text),
    ...(replacement !== undefined && { replacement: cleanText(replacement) }),
  };
}

/** Whether it says anything. A suggestion needs no words. */
export function isWritten({ text, replacement }: Comment): boolean {
  return text.trim() !== "" || replacement !== undefined;
}

/** Only these are sent. */
export function writtenComments(comments: Comments): Comments {
  return Object.fromEntries(Object.entries(comments).filter(([, comment]) => isWritten(comment)));
}

/** A comment or a message as plain text, with its suggestion. */
export function wordsIn({ text, replacement }: Pick<Comment, "text" | "replacement">): string {
  if (replacement === undefined) return text;
  const suggestion = replacement === "" ? "Delete these lines." : `Replace with:\n${replacement}`;
  return text.trim() ? `${text}\n${suggestion}` : suggestion;
}

/** In the order in which the reviews draw them. Without the reviews, the files of a diff go by their paths. */
export function sortedComments(comments: Comments, reviews: Review[] = []): [id: string, comment: Comment][] {
  function compareInOneSource(a: Place, b: Place): number {
    const version = reviews.find((review) => isInReview(a, review))?.version;
    const byLine = (a.line ?? 0) - (b.line ?? 0);
    if (!version) return (a.path ?? "").localeCompare(b.path ?? "") || byLine;
    // All comments on a file that has not been loaded stand at its header.
    return linesOf(a, version).line - linesOf(b, version).line || (version.repository ? byLine : 0);
  }
  return Object.entries(comments).sort(
    ([, a], [, b]) =>
      Number(b.source === "context") - Number(a.source === "context") ||
      compareInOneSource(a, b) ||
      Number(a.gone ?? 0) - Number(b.gone ?? 0),
  );
}

/** A comment with its id. While its box is open, a surface keeps it as it read when the box opened. */
export interface CommentEntry {
  id: string;
  comment: Comment;
}
