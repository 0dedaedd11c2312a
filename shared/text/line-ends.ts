// Only a newline ends a line, as in git and in the model's own tools, so that a comment's line number is theirs.
import { markFor } from "./hidden.ts";

/** Drops the blank lines at the end. The last line stays whole, since its spaces or its CR may be what has changed. */
export function withoutBlankEnd(text: string): string {
  let filled = text.length;
  while (filled > 0 && " \t\r\n".includes(text.charAt(filled - 1))) filled--;
  if (filled === 0) return "";
  const end = text.indexOf("\n", filled);
  return end < 0 ? text : text.slice(0, end);
}

/** A text whose lines all end in CRLF, or all in CR, was only saved that way. In any other text each CR stays. */
export function withPlainLineEnds(text: string): string {
  if (!text.includes("\r")) return text;
  if (!text.includes("\n")) return withoutBlankEnd(text.replaceAll("\r", "\n"));
  return /(?<!\r)\n/.test(text) ? text : text.replace(/\r(?=\n|$)/g, "");
}

export const RETURN_MARK = markFor("\r");

/** Takes a line that already has its marks. */
export function endsInReturn(line: string): boolean {
  return line.endsWith(RETURN_MARK);
}

export function withoutReturn(line: string): string {
  return endsInReturn(line) ? line.slice(0, -RETURN_MARK.length) : line;
}

/**
 * For markdown with mixed line endings. In prose a CRLF is only the end of a line, and its mark would break tables and
 * fences. In a code block or a bare hunk it may be the very change that is shown, so there the mark stays.
 */
export function withoutReturnsInProse(text: string): string {
  if (!text.includes(RETURN_MARK)) return text;
  let inFence = false;
  let inHunk = false;
  const lines = text.split("\n").map((line) => {
    const isFence = /^[\s>]*(?:```|~~~)/.test(line);
    if (isFence) inFence = !inFence;
    inHunk = line.startsWith("@@") || (inHunk && /^[-+ \\]/.test(line));
    return (inFence || inHunk) && !isFence ? line : withoutReturn(line);
  });
  return lines.join("\n");
}
