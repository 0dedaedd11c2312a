// Finds text in a diff's own data. The browser's find sees only the rows that are drawn.
import type { DiffFile, DiffPart, DiffRow } from "../../shared/review/diff.ts";
import type { Span } from "./colours.ts";

/** A very long row gets no more marks than this. */
const MOST_MARKS = 200;

/** Matches the text as it is, in any case. */
export function patternFor(text: string): RegExp | undefined {
  return text ? new RegExp(text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"), "giu") : undefined;
}

export function matchesIn(text: string, pattern: RegExp | undefined): Span[] {
  const spans: Span[] = [];
  for (const match of pattern ? text.matchAll(pattern) : []) {
    if (spans.push(["is-match", match.index, match.index + match[0].length]) === MOST_MARKS) break;
  }
  return spans;
}

/**
 * Returns the function that lists the lines with a match, in order. `rowsOf` gives the rows of a file, also if it is
 * pending. Each list of rows is searched only once, since the function runs again whenever more files have arrived.
 */
export function createSearch(pattern: RegExp): (parts: DiffPart[], rowsOf: (file: DiffFile) => DiffRow[]) => number[] {
  const known = new WeakMap<DiffRow[], number[]>();
  const matches = (text: string): boolean => text.search(pattern) >= 0;

  function inRows(rows: DiffRow[]): number[] {
    const lines =
      known.get(rows) ?? rows.filter(({ kind, text }) => kind !== "hunk" && matches(text)).map(({ line }) => line);
    known.set(rows, lines);
    return lines;
  }

  return (parts, rowsOf) =>
    parts.flatMap((part) => {
      if (part.type === "text")
        return part.text.split("\n").flatMap((text, at) => (matches(text) ? part.line + at : []));
      return matches(part.path) ? [part.line, ...inRows(rowsOf(part))] : inRows(rowsOf(part));
    });
}
