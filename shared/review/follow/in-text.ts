// Follows a passage between the lines of two versions of one text.
import { DOUBTFUL } from "../changes/align/pairing.ts";
import { areInOneParagraph, carry } from "./carry.ts";
import type { Comparison } from "./comparison.ts";
import { findLost, rememberLost } from "./lost.ts";
import { selectedIn } from "./quotes.ts";
import { edgeOf, type Reading, type Step, type Word, wordsBetween } from "./reading.ts";
import type { Lost, Passage } from "./schema.ts";
import type { Range } from "./texts.ts";

export interface Found {
  lines: Range;
  /** Its words now, to be compared with `passage.words`. */
  words: string;
  passage: Passage;
}

export interface Missing {
  /** `deleted`: its words are gone. `unknown`: they stand at several places, or where a patch does not show them. */
  why: "deleted" | "unknown";
  lost: Omit<Lost, "changed">;
}

function wordsAt(reading: Reading, [line, lastLine]: Range, [before, after] = [0, 0]): Word[] {
  const first = reading.numbers.findIndex((number) => number >= line);
  const words =
    first < 0
      ? []
      : reading.wordsOn(
          first,
          reading.numbers.findLastIndex((number) => number > 0 && number <= lastLine),
        );
  return words.slice(before, words.length - after);
}

/** How many words of the passage's first line stand before it, and of its last line after it. */
function skippedBy(reading: Reading, words: Word[]): Passage["skipped"] {
  function countAt(step: Step): number {
    const edge = edgeOf(words, step);
    return reading.walk(edge, step, Infinity, ({ row }) => row === edge.row).length;
  }
  const skipped: [number, number] = [countAt(-1), countAt(1)];
  return skipped.some(Boolean) ? skipped : undefined;
}

/** The passage of a comment on these lines. `hasBlocks`: the user saw the text as paragraphs, and not as lines. */
export function passageAt(reading: Reading, lines: Range, quote: string, hasBlocks: boolean): Passage {
  const onLines = wordsAt(reading, lines);
  const selected = selectedIn(onLines, quote);
  if (selected) {
    const words = wordsBetween(reading, ...selected);
    return { words: reading.spell(words), skipped: skippedBy(reading, words), selected: quote };
  }
  function endsParagraph(step: Step): boolean {
    const outside = reading.beside(edgeOf(onLines, step), step);
    return !outside || !areInOneParagraph(reading, edgeOf(onLines, step), outside);
  }
  const isParagraph = hasBlocks && onLines.length > 0 && endsParagraph(-1) && endsParagraph(1);
  return { words: reading.spell(onLines), ...(isParagraph && { isParagraph }) };
}

function foundAt({ next }: Comparison, words: Word[], { lost: _, ...passage }: Passage): Found | undefined {
  const [line = 0, lastLine = 0] =
    words.length > 0 ? [edgeOf(words, -1), edgeOf(words, 1)].map(({ row }) => next.numbers[row]) : [];
  if (line === 0 || lastLine === 0) return undefined;
  return {
    lines: [line, lastLine],
    words: next.spell(words),
    passage: { ...passage, skipped: skippedBy(next, words) },
  };
}

/** An empty line has no words, so it goes with the line above it or the line below it. */
function followEmpty({ old, next, nextOf }: Comparison, line: number): number | undefined {
  const row = old.numbers.indexOf(line);
  const below = old.unitAt(row);
  const endOf = ({ units }: Reading, unit: number): number =>
    (units[unit]?.row ?? NaN) + (units[unit]?.pieces.length ?? 0);
  const startOf = ({ units }: Reading, unit: number): number => units[unit]?.row ?? NaN;
  const rows = [
    row - endOf(old, below - 1) + endOf(next, nextOf[below - 1] ?? DOUBTFUL),
    row - startOf(old, below) + startOf(next, nextOf[below] ?? DOUBTFUL),
  ];
  const found = rows.find((at) => row >= 0 && next.numbers[at] && next.wordsOn(at, at).length === 0);
  return found === undefined ? undefined : next.numbers[found];
}

/** Whether the unit above the passage, or the one below it, is still beside it. */
function keepsNeighbour({ nextOf }: Comparison, words: Word[], carried: Word[]): boolean {
  return ([-1, 1] as const).some(
    (step) => nextOf[edgeOf(words, step).unit + step] === edgeOf(carried, step).unit + step,
  );
}

/**
 * `lines` are the passage's lines in the old text. `mayBeHidden`: the new text has gaps of which nothing is known, so
 * what looks like the passage at another place may be a copy of it.
 */
export function followInText(
  comparison: Comparison,
  lines: Range,
  passage: Passage,
  mayBeHidden = false,
): Found | Missing {
  const { old, next, nextOf } = comparison;
  const words = wordsAt(old, lines, passage.skipped);
  if (words.length === 0) {
    const line = followEmpty(comparison, lines[0]);
    return line
      ? { lines: [line, line], words: "", passage }
      : { why: "deleted", lost: { sought: [], wasUnique: false } };
  }
  const carried = carry(comparison, words, passage);
  const found = foundAt(comparison, carried, passage);
  if (found && (!mayBeHidden || keepsNeighbour(comparison, words, carried))) return found;
  const isThere = carried.length > 0 && next.spell(carried) === old.spell(words);
  const isDoubtful = words.some(({ unit }) => nextOf[unit] === DOUBTFUL);
  const lost = rememberLost(old, words, passage.words);
  if (isThere || isDoubtful) return { why: "unknown", lost };
  // A suggestion that has been applied may have no word in common with the passage.
  const applied = passage.suggested && findLost(comparison, { ...lost, sought: [passage.suggested], wasUnique: true });
  return foundAt(comparison, applied || [], passage) ?? { why: "deleted", lost };
}

/** Looks for a passage that the old text does not have. */
export function refindInText(comparison: Comparison, passage: Passage): Found | undefined {
  return passage.lost && foundAt(comparison, findLost(comparison, passage.lost), passage);
}

/** The new line under which an old line would stand, if it were still there. */
export function lineNear({ old, next, nextOf }: Comparison, line: number): number {
  const row = old.numbers.findLastIndex((number) => number > 0 && number <= line);
  const above = old.units.findLastIndex((unit, at) => unit.row <= row && (nextOf[at] ?? DOUBTFUL) >= 0);
  const { row: first = 0, pieces = [""] } = next.units[nextOf[above] ?? DOUBTFUL] ?? {};
  return next.numbers[first + pieces.length - 1] || 1;
}
