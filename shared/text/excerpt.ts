// Any text, however long or unclean, on one visible line.
import { cleanText, shorten } from "./text.ts";

// biome-ignore-start lint/suspicious/noControlCharactersInRegex: they are what it looks for
const UNFINISHED_SEQUENCE =
  /(?:\x1b[\]PX^_]|[\x90\x98\x9d-\x9f])[^\x07\x1b\x90\x98\x9c-\x9f]*\x1b?$|(?:\x1b\[|\x9b)[0-?]*[ -/]*$/;
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: as above
const VISIBLE = /[^\s\p{Default_Ignorable_Code_Point}\u2800\ufff9-\ufffb]/u;

/** Where the first character that draws anything is, or -1. Spaces, joiners and fillers such as U+200B draw nothing. */
export function firstVisible(text: string): number {
  return text.search(VISIBLE);
}

export function isBlank(text: string): boolean {
  return !VISIBLE.test(text);
}

/** Clean text on a single line. */
export function oneLine(text: string): string {
  return cleanText(text)
    .split(/[\n\t]+/)
    .filter((part) => !isBlank(part))
    .map((part) => part.trim())
    .join(" ");
}

/** The start of any text, clean and on a single line. Reads little more of it than it shows. */
export function excerpt(text: string, max: number): string {
  const enough = max * 2 + 8;
  for (let size = enough * 2; size < text.length; size *= 4) {
    const start = text.slice(0, size);
    // Cut off from its end, a sequence would pass for text.
    const line = UNFINISHED_SEQUENCE.test(start) ? "" : oneLine(start);
    if (line.length >= enough) return shorten(line, max);
  }
  return shorten(oneLine(text), max);
}

/** A thrown value as one short, printable line. */
export function describeError(error: unknown): string {
  return excerpt(error instanceof Error ? error.message : String(error), 300);
}
