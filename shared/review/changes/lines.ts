// Which lines differ between two versions of a text.
import { diffArrays } from "diff";

/** Lines from 1: the first, and the one after the last. They are equal where a side has no lines. */
export type Lines = [from: number, to: number];

/** The old lines were replaced by the new ones. */
export interface Hunk {
  old: Lines;
  next: Lines;
}

/** Past this, the lines that have not been matched count as replaced. */
const TIMEOUT_MS = 250;

type Match = [old: number, next: number];

function countsOf(lines: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const line of lines) counts.set(line, (counts.get(line) ?? 0) + 1);
  return counts;
}

/** The longest run of equal lines in order, among those that `counts` accepts. Empty lines would match by chance. */
function commonLines(
  old: string[],
  next: string[],
  counts: (line: string, inOld: number, inNext: number) => boolean,
  until: number,
): Match[] {
  const timeout = until - performance.now();
  if (timeout <= 0 || old.length === 0 || next.length === 0) return [];
  const inOld = countsOf(old);
  const inNext = countsOf(next);
  const indexesOf = (lines: string[]): number[] =>
    lines.flatMap((line, at) => (line.trim() && counts(line, inOld.get(line) ?? 0, inNext.get(line) ?? 0) ? at : []));
  const olds = indexesOf(old);
  const nexts = indexesOf(next);
  const changes = diffArrays(
    olds.map((at) => old[at]),
    nexts.map((at) => next[at]),
    { timeout },
  );
  const found: Match[] = [];
  let a = 0;
  let b = 0;
  for (const { added, removed, count } of changes ?? []) {
    for (let at = 0; !added && !removed && at < count; at++) found.push([olds[a + at] ?? 0, nexts[b + at] ?? 0]);
    if (!added) a += count;
    if (!removed) b += count;
  }
  return found;
}

/** Words that stand once in each text are matched first, so that a code fence or a `}` cannot win over a sentence. */
function isAnchor(line: string, inOld: number, inNext: number): boolean {
  return inOld === 1 && inNext === 1 && /[\p{L}\p{N}]/u.test(line) && !/^\s*(?:```|~~~)/.test(line);
}

function matches(old: string[], next: string[]): Match[] {
  const until = performance.now() + TIMEOUT_MS;
  const ends: Match[] = [...commonLines(old, next, isAnchor, until), [old.length, next.length]];
  return ends.flatMap((end, at): Match[] => {
    const [a = 0, b = 0] = ends[at - 1]?.map((index) => index + 1) ?? [];
    const olds = old.slice(a, end[0]);
    const nexts = next.slice(b, end[1]);
    // Equal lines need no matches, since `compareLines` passes over them.
    if (olds.join("\n") === nexts.join("\n")) return [end];
    const between = commonLines(olds, nexts, (_, inOld, inNext) => inOld > 0 && inNext > 0, until);
    return [...between.map(([x, y]): Match => [a + x, b + y]), end];
  });
}

export function compareLines(old: string[], next: string[]): Hunk[] {
  const hunks: Hunk[] = [];
  let a = 0;
  let b = 0;
  for (const [oldMatch, nextMatch] of matches(old, next)) {
    let oldEnd = oldMatch;
    let nextEnd = nextMatch;
    while (a < oldEnd && b < nextEnd && old[a] === next[b]) {
      a++;
      b++;
    }
    while (a < oldEnd && b < nextEnd && old[oldEnd - 1] === next[nextEnd - 1]) {
      oldEnd--;
      nextEnd--;
    }
    if (a < oldEnd || b < nextEnd) hunks.push({ old: [a + 1, oldEnd + 1], next: [b + 1, nextEnd + 1] });
    a = oldMatch + 1;
    b = nextMatch + 1;
  }
  return hunks;
}

/** Where an old line is now. A line that was replaced gives its hunk. */
export function followLine(hunks: Hunk[], line: number): number | Hunk {
  const hunk = hunks.findLast(({ old }) => old[0] <= line);
  if (!hunk) return line;
  return line < hunk.old[1] ? hunk : line - hunk.old[1] + hunk.next[1];
}

/** Whether the hunk replaced one of these lines of a side, or stands between two of them. */
export function touches([from, to]: Lines, first: number, last: number): boolean {
  return from === to ? first < from && from <= last : from <= last && first < to;
}
