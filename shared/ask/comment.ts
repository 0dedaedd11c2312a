import { cleanText } from "../text/text.ts";
import type { Comment, Passage } from "./schema.ts";

/** A longer quote keeps its start and its end. */
const QUOTE_CHARS = 200;
export const GAP = " … ";

function cleanQuote(quote: string): string {
  const line = cleanText(quote)
    .trim()
    .split("\n")
    .map((part) => part.trim())
    .filter(Boolean)
    .join(" ");
  const points = [...line];
  if (points.length <= QUOTE_CHARS) return line;
  const [start, end] = [points.slice(0, 120).join(""), points.slice(-70).join("")];
  const [first = "", last = ""] = [start.split(GAP)[0], end.split(GAP).at(-1)];
  return first.replace(/\s+\S{0,20}$/, "") + GAP + (last === end ? last.replace(/^\S{0,20}\s+/, "") : last);
}

export function cleanPassage({ source, line, lastLine = line, inDiff, gone, quote }: Passage): Passage {
  return {
    source,
    line,
    ...(lastLine > line && { lastLine }),
    ...(inDiff && { inDiff: { ...inDiff, path: cleanText(inDiff.path).replaceAll("\n", " ") } }),
    ...(gone && { gone }),
    quote: cleanQuote(quote),
  };
}

export function cleanComment(comment: Comment): Comment {
  return { ...cleanPassage(comment), text: cleanText(comment.text) };
}

/** The comment with what its box now holds. An empty box removes it. */
export function rewritten(comment: Comment, text: string): Comment | null {
  return text.trim() ? cleanComment({ ...comment, text }) : null;
}

/** Whether it is about a whole file of a diff. */
export function isOnFile({ inDiff }: Passage): boolean {
  return inDiff !== undefined && !inDiff.side;
}

/** Such as `lines 42-44` or `src/net.ts:11, removed`. `hasFile`: the ask has a file, so the context must be named. */
export function whereIs({ source, line, lastLine, inDiff, gone }: Passage, hasFile = false): string {
  if (gone && inDiff) return `${inDiff.path}${inDiff.line ? `:${inDiff.line}` : ""}, no longer in the diff`;
  const lines = `${hasFile && source === "context" ? "context " : ""}${lastLine ? `lines ${line}-${lastLine}` : `line ${line}`}`;
  if (!inDiff) return gone ? `removed near ${lines}` : lines;
  if (!inDiff.side) return inDiff.path;
  const removed = inDiff.side === "old" ? ", removed" : "";
  if (!inDiff.line) return `${inDiff.path}, ${lines} of the diff${removed}`;
  return `${inDiff.path}:${inDiff.line}${inDiff.lastLine ? `-${inDiff.lastLine}` : ""}${removed}`;
}
