// Which lines differ between two versions of a text.
import { diffArrays } from "diff";

/** Lines from 1: the first, and the one after the last. They are equal where a side has no lines. */
export type Lines = [from: number, to: number];

/** The old lines were replaced by the new ones. */
export interface Hunk {
  old: Lines;
  next: Lines;
}

/** Past this, all between the first and the last difference counts as replaced. */
const TIMEOUT_MS = 250;

/** The indexes of the lines that stayed, in order. Empty lines are left out, since they match by chance. */
function matches(old: string[], next: string[]): [number, number][] {
  // Lines that only one side has would cost the most, and cannot match.
  const shared = (own: string[], other: string[]): number[] => {
    const known = new Set(other);
    return own.flatMap((line, at) => (line.trim() && known.has(line) ? at : []));
  };
  const [olds, nexts] = [shared(old, next), shared(next, old)];
  const comparator = (a: number, b: number): boolean => old[a] === next[b];
  let [a, b] = [0, 0];
  return (diffArrays(olds, nexts, { comparator, timeout: TIMEOUT_MS }) ?? []).flatMap(({ added, removed, count }) => {
    const [fromOld, fromNext] = [a, b];
    if (!added) a += count;
    if (!removed) b += count;
    const length = added || removed ? 0 : count;
    return Array.from({ length }, (_, at): [number, number] => [olds[fromOld + at] ?? 0, nexts[fromNext + at] ?? 0]);
  });
}

export function compareLines(old: string[], next: string[]): Hunk[] {
  const hunks: Hunk[] = [];
  let [a, b] = [0, 0];
  for (const [oldMatch, nextMatch] of [...matches(old, next), [old.length, next.length] as const]) {
    let [oldEnd, nextEnd] = [oldMatch, nextMatch];
    while (a < oldEnd && b < nextEnd && old[a] === next[b]) [a, b] = [a + 1, b + 1];
    while (a < oldEnd && b < nextEnd && old[oldEnd - 1] === next[nextEnd - 1])
      [oldEnd, nextEnd] = [oldEnd - 1, nextEnd - 1];
    if (a < oldEnd || b < nextEnd) hunks.push({ old: [a + 1, oldEnd + 1], next: [b + 1, nextEnd + 1] });
    [a, b] = [oldMatch + 1, nextMatch + 1];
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
