// Which lines differ between two versions of a text.
import { commonItems, inOrder, type Match, reachFor, uniqueItems } from "./sequences.ts";

/** Lines from 1: the first, and the one after the last. They are equal where a side has no lines. */
export type Lines = [from: number, to: number];

/** The old lines were replaced by the new ones. */
export interface Hunk {
  old: Lines;
  next: Lines;
}

/** Texts with this many lines in all are first divided at a sample of them, since indexing every line is slow. */
const SAMPLED_LINES = 10_000;

/** Words that stand once in each text are matched first, so that a code fence or a `}` cannot win over a sentence. */
function isAnchor(line: string): boolean {
  return /[\p{L}\p{N}]/u.test(line) && !/^\s*(?:```|~~~)/.test(line);
}

/** The hunk without the equal lines at its start and at its end. Undefined if those are all its lines. */
function narrowed(old: string[], next: string[], hunk: Hunk): Hunk | undefined {
  let [oldFrom, oldTo] = hunk.old;
  let [nextFrom, nextTo] = hunk.next;
  while (oldFrom < oldTo && nextFrom < nextTo && old[oldFrom - 1] === next[nextFrom - 1]) {
    oldFrom++;
    nextFrom++;
  }
  while (oldFrom < oldTo && nextFrom < nextTo && old[oldTo - 2] === next[nextTo - 2]) {
    oldTo--;
    nextTo--;
  }
  return oldFrom < oldTo || nextFrom < nextTo ? { old: [oldFrom, oldTo], next: [nextFrom, nextTo] } : undefined;
}

/** Divides a hunk at the lines that `match` finds in both of its sides. */
function divided(
  old: string[],
  next: string[],
  hunk: Hunk,
  match: (olds: string[], nexts: string[]) => Match[],
): Hunk[] {
  const olds = linesIn(old, hunk.old);
  const nexts = linesIn(next, hunk.next);
  if (olds.length === 0 || nexts.length === 0) return [hunk];
  const hunks: Hunk[] = [];
  let [oldFrom] = hunk.old;
  let [nextFrom] = hunk.next;
  for (const [oldAt, nextAt] of match(olds, nexts).concat([[olds.length, nexts.length]])) {
    const oldTo = hunk.old[0] + oldAt;
    const nextTo = hunk.next[0] + nextAt;
    const isEmpty = oldFrom === oldTo && nextFrom === nextTo;
    const between = !isEmpty && narrowed(old, next, { old: [oldFrom, oldTo], next: [nextFrom, nextTo] });
    if (between) hunks.push(between);
    oldFrom = oldTo + 1;
    nextFrom = nextTo + 1;
  }
  return hunks;
}

function anchors(olds: string[], nexts: string[]): Match[] {
  return inOrder(uniqueItems(olds, nexts).filter(([at]) => isAnchor(olds[at] ?? "")));
}

/** The anchors among about one line in sixteen. A line is picked by its text, so both sides pick the same ones. */
function sampledAnchors(olds: string[], nexts: string[]): Match[] {
  function sampleOf(lines: string[]): number[] {
    const picked: number[] = [];
    lines.forEach((line, index) => {
      let hash = line.length;
      for (let at = line.length - 1; at >= 0; at -= 3) hash = Math.imul(hash + line.charCodeAt(at), 0x9e3779b1);
      if (hash >>> 28 === 1) picked.push(index);
    });
    return picked;
  }
  if (olds.length + nexts.length < SAMPLED_LINES) return [];
  const old = sampleOf(olds);
  const next = sampleOf(nexts);
  const found = anchors(
    old.map((at) => olds[at] ?? ""),
    next.map((at) => nexts[at] ?? ""),
  );
  return found.map(([a, b]) => [old[a] ?? 0, next[b] ?? 0]);
}

/** Empty lines would match by chance, and lines that the other side lacks would only slow the search down. */
function commonLines(olds: string[], nexts: string[], reach: number): Match[] {
  function candidates(own: string[], other: string[]): { indexes: number[]; lines: string[] } {
    const inOther = new Set(other);
    const indexes: number[] = [];
    for (const [at, line] of own.entries()) if (inOther.has(line) && line.trim()) indexes.push(at);
    return { indexes, lines: indexes.map((at) => own[at] ?? "") };
  }
  const old = candidates(olds, nexts);
  if (old.lines.length === 0) return [];
  const next = candidates(nexts, olds);
  return commonItems(old.lines, next.lines, reach).map(([a, b]) => [old.indexes[a] ?? 0, next.indexes[b] ?? 0]);
}

/**
 * Lines that were only added, or only removed, can often be shown at several places. This picks the one at which they
 * end with an empty line, so that a hunk holds a whole function or paragraph. `room` is how far up the hunk may go.
 */
function slidUp(old: string[], next: string[], hunk: Hunk, room: number): Hunk {
  const isAdded = hunk.old[0] === hunk.old[1];
  if (!isAdded && hunk.next[0] < hunk.next[1]) return hunk;
  const lines = isAdded ? next : old;
  const [from, to] = isAdded ? hunk.next : hunk.old;
  for (let up = 0; up <= room; up++) {
    const shifted = ([first, end]: Lines): Lines => [first - up, end - up];
    if (!lines[to - 2 - up]?.trim()) return { old: shifted(hunk.old), next: shifted(hunk.next) };
    if (lines[from - 2 - up] !== lines[to - 2 - up]) break;
  }
  return hunk;
}

function linesIn(lines: string[], [from, to]: Lines): string[] {
  return lines.slice(from - 1, to - 1);
}

/** The same two texts always give the same hunks, and the time grows only with their length. */
export function compareLines(old: string[], next: string[]): Hunk[] {
  const whole = narrowed(old, next, { old: [1, old.length + 1], next: [1, next.length + 1] });
  const parts = whole ? divided(old, next, whole, sampledAnchors) : [];
  const coarse = parts.flatMap((hunk) => divided(old, next, hunk, anchors));
  const reach = reachFor(
    coarse.reduce((sum, hunk) => sum + hunk.old[1] - hunk.old[0] + hunk.next[1] - hunk.next[0], 0),
  );
  const hunks = coarse.flatMap((hunk) => divided(old, next, hunk, (olds, nexts) => commonLines(olds, nexts, reach)));
  return hunks.map((hunk, at) => slidUp(old, next, hunk, hunk.old[0] - 1 - (hunks[at - 1]?.old[1] ?? 0)));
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
