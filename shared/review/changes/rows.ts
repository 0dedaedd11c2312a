// How the removed and added rows of a diff belong together.
import type { DiffRow } from "../diff.ts";
import { pairUp } from "./pair.ts";
import { compareWords, type Piece, wordsOf } from "./words.ts";

/** In a longer row, such as minified code, no words are marked. */
const MAX_ROW_CHARS = 2000;

/** A run of changed rows, or else one row that is not a change. */
export interface Run {
  removed: DiffRow[];
  added: DiffRow[];
  /** The one row, or the notes that follow the changed rows. */
  others: DiffRow[];
}

export function runsOf(rows: DiffRow[]): Run[] {
  const runs: Run[] = [];
  let open: Run | undefined;
  for (const row of rows) {
    const continues = row.kind === "added" || row.kind === "note" || (row.kind === "removed" && !open?.added.length);
    const run: Run = open && continues ? open : { removed: [], added: [], others: [] };
    if (run !== open) runs.push(run);
    run[row.kind === "added" || row.kind === "removed" ? row.kind : "others"].push(row);
    open = row.kind === "context" || row.kind === "hunk" ? undefined : run;
  }
  return runs;
}

/** A marked indent is a large block of colour, which would draw the eye away from the words that changed. */
function withPlainIndent(pieces: Piece[]): Piece[] {
  const [first, ...others] = pieces;
  const indent = first?.mark && /^\s+/.exec(first.text)?.[0];
  if (!first || !indent) return pieces;
  return [{ text: indent }, { ...first, text: first.text.slice(indent.length) }, ...others].filter(({ text }) => text);
}

/** The rows of a run that are versions of each other, in pieces with the changed words marked. */
export function changedWords({ removed, added }: Run): Map<DiffRow, Piece[]> {
  const pieces = new Map<DiffRow, Piece[]>();
  if (removed.length === 0 || added.length === 0) return pieces;
  const isShort = ({ text }: DiffRow): boolean => text.length <= MAX_ROW_CHARS;
  const olds = removed.filter(isShort);
  const nexts = added.filter(isShort);
  const words = (rows: DiffRow[]): string[][] => rows.map(({ text }) => wordsOf(text));
  for (const pair of pairUp(words(olds), words(nexts))) {
    const old = olds[pair[0]];
    const next = nexts[pair[1]];
    if (!old || !next) continue;
    const [before, after] = compareWords(old.text, next.text);
    const onlyIndent = old.text.trimStart() === next.text.trimStart();
    pieces
      .set(old, onlyIndent ? before : withPlainIndent(before))
      .set(next, onlyIndent ? after : withPlainIndent(after));
  }
  return pieces;
}
