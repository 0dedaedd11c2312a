// What two sequences have in common. The work is limited by counting steps and not by a clock, so every machine gets
// the same result. The `diff` package can only give up at a limit, and then has no result at all.

/** The index of an item in the old sequence, and of the same item in the new one. */
export type Match = [old: number, next: number];

/** One comparison takes about this many steps at most. */
const STEPS = 2_000_000;
const MIN_EDITS = 16;
const MAX_EDITS = 1000;

/** How many edits a search may look ahead, if sequences with this many items in all are to stay within `STEPS`. */
export function reachFor(items: number): number {
  return Math.max(MIN_EDITS, Math.min(MAX_EDITS, Math.floor((2 * STEPS) / items)));
}

/** For each number of edits, how far into the old sequence the search got on each diagonal. -1 is nowhere. */
type Fronts = Int32Array[];

/** The way to diagonal `at` of a front: after an insertion, or else after a deletion. */
function isInsertion(before: Int32Array | undefined, at: number): boolean {
  return (before?.[at] ?? -1) > (before?.[at - 1] ?? -1);
}

function startOf(before: Int32Array | undefined, at: number): number {
  if (!before) return 0;
  if (isInsertion(before, at)) return before[at] ?? -1;
  const deletedFrom = before[at - 1] ?? -1;
  return deletedFrom < 0 ? -1 : deletedFrom + 1;
}

/** Myers' search from `start`. It ends at the end of both sequences, or after `reach` edits. */
function search<Item>(old: Item[], next: Item[], [oldStart, nextStart]: Match, reach: number): Fronts {
  const oldLeft = old.length - oldStart;
  const nextLeft = next.length - nextStart;
  const fronts: Fronts = [];
  for (let edits = 0; edits <= reach; edits++) {
    const before = fronts.at(-1);
    const front = new Int32Array(edits + 1).fill(-1);
    fronts.push(front);
    for (let at = 0; at <= edits; at++) {
      let x = startOf(before, at);
      let y = x - (2 * at - edits);
      if (x < 0 || x > oldLeft || y > nextLeft) continue;
      while (x < oldLeft && y < nextLeft && old[oldStart + x] === next[nextStart + y]) {
        x++;
        y++;
      }
      front[at] = x;
      if (x === oldLeft && y === nextLeft) return fronts;
    }
  }
  return fronts;
}

/** Adds the matches on the path that got furthest to `found`, and returns where that path ends. */
function takeFurthest(fronts: Fronts, [oldStart, nextStart]: Match, found: Match[]): Match {
  const last = fronts.at(-1) ?? new Int32Array(1);
  const progress = (at: number): number => ((last[at] ?? -1) < 0 ? -Infinity : (last[at] ?? 0) - at);
  let at = last.reduce((best, _, other) => (progress(other) > progress(best) ? other : best), 0);
  const matchAt = (x: number, edits: number): Match => [oldStart + x, nextStart + x - (2 * at - edits)];
  const end = matchAt(last[at] ?? 0, fronts.length - 1);
  const backwards: Match[] = [];
  for (let edits = fronts.length - 1; edits >= 0; edits--) {
    const before = fronts[edits - 1];
    const start = startOf(before, at);
    for (let x = (fronts[edits]?.[at] ?? 0) - 1; x >= start; x--) backwards.push(matchAt(x, edits));
    if (!isInsertion(before, at)) at--;
  }
  for (const match of backwards.reverse()) found.push(match);
  return end;
}

/** The most items that both have in the same order. If they differ in more than `reach` items, it may be a few less. */
export function commonItems<Item>(old: Item[], next: Item[], reach = reachFor(old.length + next.length)): Match[] {
  const found: Match[] = [];
  for (let start: Match = [0, 0]; start[0] < old.length && start[1] < next.length; )
    start = takeFurthest(search(old, next, start, reach), start, found);
  return found;
}

/** The most matches that keep their order. They are given in the old order, and no two have the same new index. */
export function inOrder(matches: Match[]): Match[] {
  /** For each length, the index of the match with the lowest new index that ends a chain of that length. */
  const ends: number[] = [];
  const previous = matches.map(([, next], at) => {
    const isBefore = (length: number): boolean => (matches[ends[length] ?? 0]?.[1] ?? 0) < next;
    let high = ends.length;
    let low = isBefore(high - 1) ? high : 0;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (isBefore(middle)) low = middle + 1;
      else high = middle;
    }
    ends[low] = at;
    return low > 0 ? (ends[low - 1] ?? -1) : -1;
  });
  const chain: Match[] = [];
  for (let at = ends.at(-1) ?? -1; at >= 0; at = previous[at] ?? -1) chain.push(matches[at] as Match);
  return chain.reverse();
}

/** The items that each sequence has exactly once, in the old order. */
export function uniqueItems<Item>(old: Item[], next: Item[]): Match[] {
  const REPEATED = -2;
  const ABSENT = -1;
  const firstIndex = new Map<Item, number>();
  const partners = new Int32Array(old.length).fill(ABSENT);
  for (const [at, item] of old.entries()) {
    const first = firstIndex.get(item);
    if (first === undefined) firstIndex.set(item, at);
    else partners[first] = REPEATED;
  }
  for (const [at, item] of next.entries()) {
    const first = firstIndex.get(item);
    if (first !== undefined) partners[first] = partners[first] === ABSENT ? at : REPEATED;
  }
  const found: Match[] = [];
  for (const [at, partner] of partners.entries()) if (partner >= 0) found.push([at, partner]);
  return found;
}

/** Matches that follow each other in both versions. */
export function runsOf(matches: Match[]): Match[][] {
  const runs: Match[][] = [];
  let last: Match | undefined;
  for (const match of matches) {
    if (last && match[0] === last[0] + 1 && match[1] === last[1] + 1) runs.at(-1)?.push(match);
    else runs.push([match]);
    last = match;
  }
  return runs;
}
