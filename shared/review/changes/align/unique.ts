// Pairs the units that each version has exactly once.
import { inOrder, type Match, runsOf, uniqueItems } from "../sequences.ts";
import { areUnpaired, isUnderSameParent, type Pairing, pair, TELLING_LETTERS, type Unit, weightOf } from "./pairing.ts";

/** A run of unique units with this many letters is the same text wherever it stands. */
const CERTAIN_LETTERS = 80;

function leadsSection({ old, next }: Pairing, oldAt: number, nextAt: number): boolean {
  return old[oldAt + 1]?.parent === old[oldAt] && next[nextAt + 1]?.parent === next[nextAt];
}

function hasLetters({ old }: Pairing, run: Match[], wanted: number): boolean {
  let letters = 0;
  return run.some(([at]) => {
    letters += weightOf(old[at]?.key ?? "");
    return letters >= wanted;
  });
}

/**
 * Pairs them, and returns the short runs that seem to have moved. Such a run may be another passage that an edit has
 * made equal, as when `timeout: 60` leaves one block of settings and appears in the next.
 */
export function pairUnique(pairing: Pairing): Match[][] {
  const { old, next } = pairing;
  const keysOf = (units: Pairing["old"]): string[] => units.map(({ key }) => key);
  const matches = uniqueItems(keysOf(old), keysOf(next)).filter(([at]) => /[\p{L}\p{N}]/u.test(old[at]?.key ?? ""));
  const isInOrder = new Uint8Array(old.length);
  for (const [at] of inOrder(matches)) isInOrder[at] = 1;

  const isUnique = new Set(matches.flatMap(([at]) => (old[at + 1]?.parent === old[at] ? old[at] : [])));

  /** Parents that read alike, such as `database:`, are the same only if they stand under the same parent too. */
  function areSame(a: Unit | undefined, b: Unit | undefined): boolean {
    return a?.key === b?.key && (!a || isUnique.has(a) || areSame(a.parent, b?.parent));
  }

  function isCertain(run: Match[]): boolean {
    const [oldAt = 0, nextAt = 0] = run[0] ?? [];
    const hasSameParent = areSame(old[oldAt]?.parent, next[nextAt]?.parent);
    return (
      (hasSameParent && (isInOrder[oldAt] === 1 || leadsSection(pairing, oldAt, nextAt))) ||
      hasLetters(pairing, run, CERTAIN_LETTERS)
    );
  }

  const strays: Match[][] = [];
  for (const run of runsOf(matches)) {
    if (isCertain(run)) for (const [oldAt, nextAt] of run) pair(pairing, oldAt, nextAt);
    else strays.push(run);
  }
  return strays;
}

/** Pairs those of the short runs that nothing has replaced at their old place, if they are likely to be the same text. */
export function pairStrays(pairing: Pairing, strays: Match[][]): void {
  for (const run of strays) {
    for (const [oldAt, nextAt] of run) {
      const staysUnderParent = isUnderSameParent(pairing, oldAt, nextAt);
      const wanted = leadsSection(pairing, oldAt, nextAt) ? TELLING_LETTERS / 2 : TELLING_LETTERS;
      if (areUnpaired(pairing, oldAt, nextAt) && (staysUnderParent || hasLetters(pairing, run, wanted)))
        pair(pairing, oldAt, nextAt);
    }
  }
}
