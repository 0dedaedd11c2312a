// Two versions of a text, and what has become of each of the old one's words.
import { type Alignment, align } from "../changes/align/align.ts";
import { DOUBTFUL, UNPAIRED, weightOf } from "../changes/align/pairing.ts";
import { commonItems, type Match } from "../changes/sequences.ts";
import { createReading, type Reading, type Step, type Word } from "./reading.ts";
import type { Text } from "./texts.ts";
import type { Syntax } from "./units.ts";

/** The new word for each old word that is still there. */
export type Kept = Map<Word, Word>;

export interface Comparison extends Alignment {
  old: Reading;
  next: Reading;
  keptOf(unit: number): Kept;
}

/** A line of code is split over at most this many lines, or joined from as many. */
const REGROUPED_UNITS = 12;
/** Fewer equal words in a row can be chance. */
const RUN_WORDS = 3;
/** How much of a unit without a partner must be found in other units. */
const REGROUPED_SHARE = 0.85;

export const weightOfWords = (words: Iterable<Word>): number => weightOf([...words].map(({ text }) => text).join(""));

function matchesOf(olds: Word[], nexts: Word[]): Match[] {
  const textsOf = (words: Word[]): string[] => words.map(({ text }) => text);
  return commonItems(textsOf(olds), textsOf(nexts));
}

function keptFrom(matches: Match[], olds: Word[], nexts: Word[]): Kept {
  return new Map(matches.map(([a, b]) => [olds[a] as Word, nexts[b] as Word]));
}

/** Leaves out the matches that are not in a run. A formatter may add or drop a comma inside one. */
function inRuns(matches: Match[], olds: Word[]): Match[] {
  const runs: Match[][] = [];
  for (const [at, match] of matches.entries()) {
    const [old = -Infinity, next = 0] = matches[at - 1] ?? [];
    if (match[0] - old + match[1] - next <= 3) runs.at(-1)?.push(match);
    else runs.push([match]);
  }
  return runs
    .filter((run) => run.length >= RUN_WORDS && run.some(([at]) => /\p{L}/u.test(olds[at]?.text ?? "")))
    .flat();
}

export function compareTexts([oldText, nextText]: [Text, Text], [oldSyntax, nextSyntax]: [Syntax, Syntax]): Comparison {
  const old = createReading(oldText, oldSyntax);
  const next = createReading(nextText, nextSyntax);
  const { nextOf, oldOf } = align(old.units, next.units);
  const known = new Map<number, Kept>();

  function isEdited(own: Reading, unit: number): boolean {
    const partner = (own === old ? nextOf : oldOf)[unit] ?? DOUBTFUL;
    return partner !== DOUBTFUL && (own === old ? next : old).units[partner]?.key !== own.units[unit]?.key;
  }

  /** The edited units that follow `unit`, or lead up to it, in their order. */
  function editedBeside(own: Reading, unit: number, step: Step): number[] {
    const found: number[] = [];
    for (let at = unit + step; found.length < REGROUPED_UNITS && isEdited(own, at); at += step) found.push(at);
    return step > 0 ? found : found.reverse();
  }

  const editedAround = (own: Reading, unit: number): number[] => [
    ...editedBeside(own, unit, -1),
    unit,
    ...editedBeside(own, unit, 1),
  ];

  /** The edited new units at the place of these old ones. Without a pair among them, the unit above tells the place. */
  function editedAt(olds: number[], unit: number): number[] {
    const nearest = olds.toSorted((a, b) => Math.abs(a - unit) - Math.abs(b - unit));
    const partner = nearest.map((at) => nextOf[at] ?? UNPAIRED).find((at) => at >= 0);
    if (partner !== undefined) return editedAround(next, partner);
    const [first = 0] = olds;
    const above = first === 0 ? -1 : (nextOf[first - 1] ?? UNPAIRED);
    return first === 0 || above >= 0 ? editedBeside(next, above, 1) : [];
  }

  /** Finds a unit's words across the edges of units, as when a formatter has split a call over several lines. */
  function regrouped(unit: number): Kept {
    const around = editedAround(old, unit);
    const olds = around.flatMap(old.wordsIn);
    const candidates = editedAt(around, unit);
    // If one of them is equal to it, then `align` had a reason not to pair the two.
    if (candidates.some((at) => next.units[at]?.key === old.units[unit]?.key)) return new Map();
    const nexts = candidates.flatMap(next.wordsIn);
    const all = [...keptFrom(inRuns(matchesOf(olds, nexts), olds), olds, nexts)];
    const own = all.filter(([word]) => word.unit === unit);
    const targets = new Set(own.map(([, word]) => word.unit));
    const isSplit = targets.size > 1 && [...targets].every((at) => oldOf[at] === UNPAIRED || oldOf[at] === unit);
    const isJoined = all.some(([word, target]) => word.unit !== unit && targets.has(target.unit));
    return new Map(isSplit || isJoined ? own : []);
  }

  function findKept(unit: number): Kept {
    const olds = old.wordsIn(unit);
    const partner = nextOf[unit] ?? DOUBTFUL;
    const nexts = next.wordsIn(partner);
    const inPartner = keptFrom(matchesOf(olds, nexts), olds, nexts);
    if (partner === DOUBTFUL || inPartner.size === olds.length) return inPartner;
    const across = regrouped(unit);
    const isWhole = weightOfWords(across.keys()) >= REGROUPED_SHARE * weightOfWords(olds);
    return isWhole && across.size > inPartner.size ? across : inPartner;
  }

  function keptOf(unit: number): Kept {
    const kept = known.get(unit) ?? findKept(unit);
    known.set(unit, kept);
    return kept;
  }

  return { old, next, nextOf, oldOf, keptOf };
}
