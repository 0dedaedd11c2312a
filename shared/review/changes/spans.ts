// Widens the lines that differ, so that all of a moved section is compared.
import type { Hunk, Lines } from "./lines.ts";

/** Over more lines than this, a move is only found in the lines that differ. */
const MAX_SPANNED_LINES = 1500;
const SECTION_END_LINES = 20;

/**
 * Joins the hunk that a line has left with the hunk that it has come to, and with all between them. A comparison of
 * lines keeps any equal line in place, such as the last line of two sections that were swapped.
 */
export function spanningMoves(hunks: Hunk[], oldLines: string[], nextLines: string[]): Hunk[] {
  const keysIn = (lines: string[], [from, to]: Lines): string[] =>
    lines
      .slice(from - 1, Math.min(to - 1, from + MAX_SPANNED_LINES))
      .map((line) => line.replace(/[^\p{L}]+/gu, ""))
      .filter((key) => key.length > 3);
  const near = hunks.length > 1 && hunks.length <= MAX_SPANNED_LINES ? hunks : [];
  const addedIn = new Map(near.flatMap(({ next }, at) => keysIn(nextLines, next).map((key) => [key, at] as const)));
  /** For each hunk, the last one that it is joined with. */
  const reaches = hunks.map((_, at) => at);
  for (const [at, { old }] of near.entries()) {
    for (const key of keysIn(oldLines, old)) {
      const other = addedIn.get(key) ?? at;
      const first = Math.min(at, other);
      const last = Math.max(at, other);
      const span = (hunks[last]?.next[1] ?? 0) - (hunks[first]?.next[0] ?? 0);
      if (span <= MAX_SPANNED_LINES) reaches[first] = Math.max(reaches[first] ?? 0, last);
    }
  }
  const joined: Hunk[] = [];
  let reach = -1;
  for (const [at, hunk] of hunks.entries()) {
    const above = at <= reach ? joined.pop() : undefined;
    joined.push(above ? { old: [above.old[0], hunk.old[1]], next: [above.next[0], hunk.next[1]] } : hunk);
    reach = Math.max(reach, reaches[at] ?? at);
  }
  const unjoined = new Set(hunks);
  // The end of a section that moved may have been matched with the equal end of another.
  return joined.map((hunk, at) => {
    const room = (joined[at + 1]?.old[0] ?? oldLines.length + 2) - hunk.old[1] - 1;
    const more = unjoined.has(hunk) ? 0 : Math.min(room, SECTION_END_LINES);
    return { old: [hunk.old[0], hunk.old[1] + more], next: [hunk.next[0], hunk.next[1] + more] };
  });
}
