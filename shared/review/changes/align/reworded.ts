// Pairs units that are not equal, but share enough words to be versions of each other.
import type { Match } from "../sequences.ts";
import { wordsOf } from "../words.ts";
import {
  DOUBTFUL,
  type Gap,
  gapsOf,
  isUnderSameParent,
  type Pairing,
  pair,
  type Run,
  TELLING_LETTERS,
  TIE,
  UNPAIRED,
  type Unit,
} from "./pairing.ts";

/** The less its place says about a unit, the more alike its partner must be. */
const LEAST_LIKENESS = { alone: 0.42, enclosed: 0.5, beside: 0.6, elsewhere: 0.75 };
/** A partner must be this much more alike than the next best. */
const MARGIN = 0.08;
/** In a larger gap, a unit is compared only with those within `REACH` of its own place. */
const SMALL_GAP_PAIRS = 2500;
const REACH = 6;
/** One alignment compares this many characters at most. The units that are left then stay unpaired. */
const MAX_COMPARED = 3_000_000;

interface Bag {
  counts: Map<string, number>;
  letters: number;
}

interface Offer {
  old: number;
  next: number;
  likeness: number;
  /** It is alike enough to be paired, and not only to be a rival. */
  isEnough: boolean;
}

function bagOf(text: string): Bag {
  const bag: Bag = { counts: new Map(), letters: 0 };
  for (const word of wordsOf(text.toLowerCase())) {
    if (!/[\p{L}\p{N}]/u.test(word)) continue;
    bag.counts.set(word, (bag.counts.get(word) ?? 0) + 1);
    bag.letters += word.length;
  }
  return bag;
}

function likenessOf(a: Bag, b: Bag): number {
  let shared = 0;
  for (const [word, times] of a.counts) shared += word.length * Math.min(times, b.counts.get(word) ?? 0);
  const shorter = Math.min(a.letters, b.letters);
  // A sentence that has only grown or shrunk is still that sentence.
  const contained = shorter >= TELLING_LETTERS / 2 && shared >= 0.75 * shorter ? (0.7 * shared) / shorter : 0;
  return shared === 0 ? 0 : Math.max((2 * shared) / (a.letters + b.letters), contained);
}

/** The offers that are clearly the best for both of their units. */
function clearBest(offers: Offer[], margin: number): Offer[] {
  const ranked = offers.toSorted((a, b) => b.likeness - a.likeness);
  function winners(side: "old" | "next"): Set<Offer> {
    const best = new Map<number, Offer>();
    const clear = new Set<Offer>();
    for (const offer of ranked) {
      const first = best.get(offer[side]);
      if (!first) clear.add(best.set(offer[side], offer).get(offer[side]) ?? offer);
      else if (first.likeness - offer.likeness < margin && (first.likeness < 1 || offer.likeness >= 1))
        clear.delete(first);
    }
    return clear;
  }
  const ofNexts = winners("next");
  return [...winners("old")].filter((offer) => ofNexts.has(offer) && offer.isEnough);
}

/** Whether both are such as `timeout: 30` and `timeout: 60`. */
function areOneSetting(a: Unit | undefined, b: Unit | undefined): boolean {
  const nameOf = (unit: Unit | undefined): string | undefined => /^(?:- )?\S+ ?[:=]/.exec(unit?.key ?? "")?.[0];
  return nameOf(a) !== undefined && nameOf(a) === nameOf(b);
}

/** Whether both are such as `Use Postgres.` and `Use Redis.` */
function differInOneWord(a: Unit | undefined, b: Unit | undefined): boolean {
  const olds = wordsOf(a?.key ?? "");
  const nexts = wordsOf(b?.key ?? "");
  const kept = olds.filter((word, at) => word === nexts[at]);
  return olds.length === nexts.length && kept.length === olds.length - 1 && /\p{L}/u.test(kept.join(""));
}

const indexesIn = ([from, to]: Run): number[] => Array.from({ length: Math.max(0, to - from) }, (_, at) => from + at);

export interface Reworded {
  /** Pairs units with those that stand at their place. Returns whether it found any. */
  pairInPlace(): boolean;
  /** Pairs long units that were moved and edited at once. */
  pairElsewhere(): void;
}

/** `strays` are equal units that are not paired yet, because they stand at other places. */
export function createReworded(pairing: Pairing, strays: Match[]): Reworded {
  const { old, next, nextOf, oldOf, guesses } = pairing;
  const twinOf = new Map(strays);
  const nextTwins = new Set(twinOf.values());
  const bags = new Map<string, Bag>();
  const margin = guesses ? 0 : MARGIN;
  let compared = 0;

  function bagAt(units: Unit[], at: number): Bag {
    const key = units[at]?.key ?? "";
    const known = bags.get(key);
    if (known) return known;
    const bag = bagOf(key);
    // Finding a text's words costs much more than comparing them.
    compared += 10 * key.length;
    bags.set(key, bag);
    return bag;
  }

  function likenessAt(oldAt: number, nextAt: number): number {
    const key = old[oldAt]?.key ?? "";
    if (key === next[nextAt]?.key) return 1;
    compared += key.length;
    return compared > MAX_COMPARED ? 0 : Math.min(0.99, likenessOf(bagAt(old, oldAt), bagAt(next, nextAt)));
  }

  /** The new units that the old unit at `at` is compared with. */
  function candidatesFor(at: number, { olds: [from, to], afterAbove, beforeBelow, isEnclosed }: Gap): Set<number> {
    function near(run: Run | undefined, placeIn: (run: Run) => number): number[] {
      if (!run || (to - from) * (run[1] - run[0]) <= SMALL_GAP_PAIRS) return run ? indexesIn(run) : [];
      return indexesIn([Math.max(run[0], placeIn(run) - REACH), Math.min(run[1], placeIn(run) + REACH + 1)]);
    }
    // The end of a section does not go where the next section went.
    const reaches = (lower: number): boolean => isEnclosed || old[lower]?.tie !== TIE.none;
    return new Set([
      ...near(reaches(from) ? afterAbove : undefined, ([first]) => first + at - from),
      ...near(reaches(to) ? beforeBelow : undefined, ([, end]) => end + at - to),
    ]);
  }

  function offersIn(gap: Gap): Offer[] {
    const [from, to] = gap.olds;
    const [nextFrom, nextTo] = gap.afterAbove ?? [0, 0];
    const hasSameSize = gap.isEnclosed && to - from === nextTo - nextFrom;
    const isAlone = hasSameSize && to - from === 1;
    const least = LEAST_LIKENESS[isAlone ? "alone" : gap.isEnclosed ? "enclosed" : "beside"];
    return indexesIn(gap.olds).flatMap((oldAt) =>
      compared > MAX_COMPARED
        ? []
        : [...candidatesFor(oldAt, gap)].flatMap((nextAt): Offer[] => {
            // A short unit has too few words to stay alike when one is replaced.
            const hasSameShape =
              isAlone && [areOneSetting, differInOneWord].some((test) => test(old[oldAt], next[nextAt]));
            const likeness = Math.max(likenessAt(oldAt, nextAt), hasSameShape ? least : 0);
            if (likeness < least - MARGIN) return [];
            // If every line of a run was edited, the one at the same place wins a tie.
            const bonus = hasSameSize && oldAt - from === nextAt - nextFrom ? MARGIN : 0;
            const isTelling = isAlone || bagAt(old, oldAt).letters >= TELLING_LETTERS;
            const isKnown = isTelling || isUnderSameParent(pairing, oldAt, nextAt);
            const score = likeness < 1 ? Math.min(0.999, likeness + 1.01 * bonus * likeness) : 1 + 2 * bonus;
            return [{ old: oldAt, next: nextAt, likeness: score, isEnough: isKnown && likeness >= least }];
          }),
    );
  }

  function pairInPlace(): boolean {
    const best = clearBest(gapsOf(pairing).flatMap(offersIn), margin);
    for (const offer of best) {
      const hasTwin = offer.likeness < 1 && (twinOf.has(offer.old) || nextTwins.has(offer.next));
      if (!hasTwin || areOneSetting(old[offer.old], next[offer.next])) pair(pairing, offer.old, offer.next);
      // It may have been edited here, or have moved to its twin and left room for a similar unit.
      else if (!guesses && twinOf.has(offer.old)) nextOf[offer.old] = DOUBTFUL;
    }
    return best.length > 0;
  }

  /** In a table or a list of similar lines, a new line is as much like any of them as like the one that was deleted. */
  function standsOut({ old: oldAt, next: nextAt, likeness }: Offer): boolean {
    const isFarBelow = (other: number): boolean => other < likeness - 3 * MARGIN;
    return [-3, -2, -1, 1, 2, 3].every(
      (far) => isFarBelow(likenessAt(oldAt + far, nextAt)) && isFarBelow(likenessAt(oldAt, nextAt + far)),
    );
  }

  function pairElsewhere(): void {
    const left = (units: Unit[], partners: Int32Array): number[] =>
      indexesIn([0, units.length]).filter((at) => partners[at] === UNPAIRED && (units[at]?.key.length ?? 0) > 30);
    const olds = left(old, nextOf);
    const nexts = left(next, oldOf);
    if (olds.length * nexts.length > 4 * SMALL_GAP_PAIRS) return;
    const least = LEAST_LIKENESS.elsewhere;
    const offers = olds.flatMap((oldAt) =>
      nexts.flatMap((nextAt): Offer[] => {
        const likeness = likenessAt(oldAt, nextAt);
        return likeness < least - MARGIN ? [] : [{ old: oldAt, next: nextAt, likeness, isEnough: likeness >= least }];
      }),
    );
    // Equal units that are still unpaired are repeated ones, which only their neighbours can tell apart.
    const isRepeated = ({ likeness }: Offer): boolean => likeness === 1 && !guesses;
    for (const offer of clearBest(offers, margin))
      if (!isRepeated(offer) && standsOut(offer)) pair(pairing, offer.old, offer.next);
  }

  return { pairInPlace, pairElsewhere };
}
