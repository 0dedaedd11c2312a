import { likeness } from "./words.ts";

/** Below this, two texts are not versions of each other. */
const MIN_LIKENESS = 0.3;
/** How many texts ahead a partner is looked for. */
const REACH = 8;

/** Pairs each old text with the new one that replaced it, keeping the order of both. Texts are given as their words. */
export function pairUp(
  olds: string[][],
  nexts: string[][],
  inTime = (): boolean => true,
): [old: number, next: number][] {
  const pairs: [number, number][] = [];
  let from = 0;
  const score = (old: number, next: number): number => {
    const a = olds[old];
    const b = nexts[next];
    return a && b ? likeness(a, b) : 0;
  };
  for (let old = 0; old < olds.length && from < nexts.length && inTime(); old++) {
    // The text in the same place is a candidate however many before it found no partner.
    const samePlace = from + old - ((pairs.at(-1)?.[0] ?? -1) + 1);
    const candidates = [...Array.from({ length: REACH }, (_, ahead) => from + ahead), samePlace];
    const scores = candidates.map((next) => score(old, next));
    const best = Math.max(...scores);
    const next = candidates[scores.indexOf(best)] ?? from;
    if (best < MIN_LIKENESS || score(old + 1, next) > best) continue;
    pairs.push([old, next]);
    from = next + 1;
  }
  return pairs;
}
