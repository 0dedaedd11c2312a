// The lines in which a passage is followed. A patch has only some of a file's lines, and the rest get stand-ins.
import { hasSameBase, linesOfBase } from "../changes/base.ts";
import type { DiffFile } from "../diff.ts";
import { linesOfStretch, type Stretch } from "../file.ts";
import type { Side } from "../schema.ts";
import { UNKNOWN } from "./units.ts";

/** The numbers of a passage's first and last line in its file. */
export type Range = [line: number, lastLine: number];

export interface Text {
  lines: string[];
  /** The number of each line in its file, or 0 if the version does not show it. */
  numbers: number[];
  /** In a patch: the line of the file's old text at which each line stands. */
  bases?: number[];
}

export function textOf(stretches: Stretch[]): Text {
  const text: Text = { lines: [], numbers: [] };
  for (const stretch of stretches) {
    if (stretch.line > 1) {
      text.lines.push(UNKNOWN);
      text.numbers.push(0);
    }
    const lines = linesOfStretch(stretch);
    text.lines = text.lines.concat(lines);
    text.numbers = text.numbers.concat(lines.map((_, at) => stretch.line + at));
  }
  return text;
}

/** One side of a file in a patch. Between its hunks stand those of the base's lines that are `known`, in order. */
function filledText(file: DiffFile, side: Side, known: [base: number, text: string][]): Text {
  const text: Required<Text> = { lines: [], numbers: [], bases: [] };
  let unread = 0;
  function add(line: string, number: number, base: number): void {
    text.lines.push(line);
    text.numbers.push(number);
    text.bases.push(base);
  }
  function fillUpTo(end: number): void {
    for (let line = known[unread]; line && line[0] < end; line = known[++unread]) add(line[1], 0, line[0]);
  }

  for (const [row, base] of linesOfBase(file)) {
    fillUpTo(base);
    if (row.old !== undefined) unread++;
    const number = row[side];
    if (number !== undefined) add(row.text, number, base);
  }
  fillUpTo(Infinity);
  return text;
}

/** All that the patches tell of their base. A stand-in starts each stretch that none of them has. */
function knownLines(files: DiffFile[]): [base: number, text: string][] {
  const rows = files.flatMap(linesOfBase);
  const known = new Map(rows.flatMap(([row, base]) => (row.old === undefined ? [] : [[base, row.text] as const])));
  const starts = [1, ...rows.map(([row, base]) => (row.old === undefined ? base : base + 1))];
  for (const start of starts) if (!known.has(start)) known.set(start, `${UNKNOWN}line ${start}`);
  return [...known].sort(([a], [b]) => a - b);
}

/**
 * One side of a file in two versions. Two patches of the same base are both completed with all that either shows of it.
 * Their hunks then have places to be compared at, so an edit that moved to an equal block is not taken for the same.
 */
export function textsOf(old: DiffFile | undefined, next: DiffFile | undefined, side: Side): [old: Text, next: Text] {
  const known = old && next && !old.entry && hasSameBase(old, next) ? knownLines([old, next]) : undefined;
  function textIn(file: DiffFile | undefined): Text {
    if (file && !file.entry) return filledText(file, side, known ?? knownLines([file]));
    return textOf((side === "old" ? file?.oldText : file?.text) ?? []);
  }
  const texts: [Text, Text] = [textIn(old), textIn(next)];
  // In two bases, the same line number is not the same place.
  if (!known)
    for (const text of texts)
      if (text.bases) text.lines = text.lines.map((line) => (line.startsWith(UNKNOWN) ? UNKNOWN : line));
  return texts;
}
