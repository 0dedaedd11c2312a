// The old and the new lines in which a passage is followed.

import { rowKeys } from "../changes/file-changes.ts";
import { type Hunk, type Lines, touches } from "../changes/lines.ts";
import { pairUp } from "../changes/pair.ts";
import { wordsOf } from "../changes/words.ts";
import type { DiffFile } from "../diff.ts";
import type { Version } from "../version.ts";
import { type Found, searchIn } from "./quotes.ts";

/** The lines that a passage is looked for in: a whole document, or one file of a diff. */
export interface Scope {
  /** The view's line of the first of them. */
  first: number;
  lines: string[];
  /** What is compared. A diff's row has changed if it is now removed, although its text is the same. */
  keys: string[];
  search(quote: string): Found[];
}

export function scopeOf(version: Version | undefined, file: DiffFile | undefined): Scope {
  const lines = file ? file.rows.map(({ text }) => text) : (version?.text.split("\n") ?? []);
  let search: Scope["search"] | undefined;
  function lazySearch(quote: string): Found[] {
    search ??= searchIn(lines);
    return search(quote);
  }
  return { first: file?.rows[0]?.line ?? 1, lines, keys: file ? rowKeys(file) : lines, search: lazySearch };
}

export interface Comparison {
  old: Scope;
  next: Scope;
  hunks: Hunk[];
}

/** A passage's lines, from 1 in their scope. `now` is where they are, or what has replaced them. */
export interface Compared extends Comparison {
  from: number;
  to: number;
  now: [first: number, last: number];
  isUntouched: boolean;
}

/** In a longer rewrite, no line is paired with its earlier version. */
const MAX_PAIRED = 300;

/** The line that has taken a changed passage's place. If the passage is gone, the line above where it stood. */
export function replacementOf({ old, next, hunks, from, to }: Compared): { line: number; isGone: boolean } {
  const hunk = hunks.find(({ old: lines }) => touches(lines, from, to));
  if (!hunk) return { line: 1, isGone: true };
  const filled = ({ lines }: Scope, [first, end]: Lines): number[] =>
    lines.slice(first - 1, end - 1).flatMap((line, at) => (line.trim() ? first + at : []));
  const olds = filled(old, hunk.old);
  const nexts = filled(next, hunk.next);
  const words = ({ lines }: Scope, numbers: number[]): string[][] =>
    numbers.slice(0, MAX_PAIRED).map((line) => wordsOf(lines[line - 1] ?? ""));
  const pairs = pairUp(words(old, olds), words(next, nexts));
  const own = Math.max(
    0,
    olds.findIndex((line) => line >= from),
  );
  const [oldAbove, nextAbove] = pairs.findLast(([at]) => at <= own) ?? [-1, -1];
  const end = pairs.find(([at]) => at > own)?.[1] ?? nexts.length;
  const at = Math.min(nextAbove + own - oldAbove, end - 1);
  const line = nexts[at] ?? (filled(next, [1, hunk.next[0]]).at(-1) || 1);
  return { line, isGone: own !== oldAbove && at === nextAbove };
}
