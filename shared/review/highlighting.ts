// How the rows of a diff are handed to a syntax highlighter. Each surface has its own highlighter.
import { highlightGroups } from "../markdown/code.ts";
import type { DiffRow } from "./diff.ts";

/** A longer row, such as minified code, gets no syntax colours. */
const MAX_ROW_CHARS = 1000;
/** How the later lines of a block comment start. */
const IN_COMMENT = /^\s+\*(?:[ /]|$)/;

/** Rows that are highlighted as one text. */
export interface HighlightBatch {
  rows: DiffRow[];
  /** The text for the highlighter. Its last lines are those of the rows, and a line before them opens a comment. */
  lines: string[];
}

/** Each hunk's old text and new text, which a highlighter must read apart. */
function sidesOf(rows: DiffRow[]): DiffRow[][] {
  const hunks: DiffRow[][] = [[]];
  for (const row of rows) {
    if (row.kind === "hunk") hunks.push([]);
    else if (row.kind !== "note" && row.text.length <= MAX_ROW_CHARS) hunks.at(-1)?.push(row);
  }
  return hunks.flatMap((hunk) => ["added", "removed"].map((other) => hunk.filter(({ kind }) => kind !== other)));
}

/** An unchanged row is in two batches. The later one is that of the new text, whose colours the row should get. */
export function highlightBatches(rows: DiffRow[], path: string): HighlightBatch[] {
  return sidesOf(rows).flatMap((side) => {
    let taken = 0;
    return highlightGroups(side.map(({ text }) => text)).map((group) => {
      taken += group.length;
      const startsInComment = !path.endsWith(".md") && IN_COMMENT.test(group[0] ?? "");
      return { rows: side.slice(taken - group.length, taken), lines: startsInComment ? ["/*", ...group] : group };
    });
  });
}
