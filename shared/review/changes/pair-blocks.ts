// Which block of the new text is which block of the last round, and which of them have moved.
import { align } from "./align/align.ts";
import { TELLING_LETTERS, TIE, type Tie, type Unit, weightOf } from "./align/pairing.ts";
import { type Block, keyOf } from "./blocks.ts";
import type { Group } from "./groups.ts";
import { compareLines } from "./lines.ts";
import { pairUp } from "./pair.ts";
import { inOrder, type Match, runsOf } from "./sequences.ts";
import { wordsOf } from "./words.ts";

/** Of the blocks that were moved together, the `first` gets the label. */
export type Moved = "first" | "rest";

export interface BlockPair {
  old: Block;
  next: Block;
  hasSameKey: boolean;
  moved?: Moved;
}

interface BlockUnit extends Unit {
  /** Absent in the unit that stands for the untouched blocks after a group. */
  block?: Block;
  group: number;
}

function tieOf(block: Block, above: Block | undefined): Tie {
  if (!above || block.node.type === "heading") return TIE.none;
  if (above.node.type === "heading") return TIE.firm;
  if (block.code && above.code && !above.code.text.trim()) return TIE.weak;
  return block.top === above.top ? TIE.plain : TIE.weak;
}

function unitsOf(groups: Block[][]): BlockUnit[] {
  return groups.flatMap((blocks, group) => {
    const headings: { unit: Unit; depth: number }[] = [];
    const units = blocks.map((block, at): BlockUnit => {
      const depth = block.node.type === "heading" ? block.node.depth : Infinity;
      while (depth < Infinity && (headings.at(-1)?.depth ?? 0) >= depth) headings.pop();
      const indent = block.code?.text.search(/\S|$/) ?? block.containers.length;
      const tie = tieOf(block, blocks[at - 1]);
      const unit = { key: keyOf(block), tie, indent, parent: headings.at(-1)?.unit, block, group };
      if (depth < Infinity) headings.push({ unit, depth });
      return unit;
    });
    return [...units, { key: `\0${group}`, tie: TIE.none, indent: 0, group }];
  });
}

/** Pairs what `align` was not sure of, between two pairs that are in order: equal blocks first, and then similar ones. */
function guessed(olds: number[], nexts: number[], oldUnits: Unit[], nextUnits: Unit[], inTime: () => boolean): Match[] {
  if (olds.length === 0 || nexts.length === 0) return [];
  const oldKeys = olds.map((at) => oldUnits[at]?.key ?? "");
  const nextKeys = nexts.map((at) => nextUnits[at]?.key ?? "");
  const matches: Match[] = [];
  let oldAt = 0;
  let nextAt = 0;
  const keepUpTo = (end: number): void => {
    while (oldAt < end) matches.push([oldAt++, nextAt++]);
  };
  for (const { old, next } of compareLines(oldKeys, nextKeys)) {
    keepUpTo(old[0] - 1);
    const wordsIn = (keys: string[]): string[][] => keys.map((key) => (inTime() ? wordsOf(key) : []));
    const similar = pairUp(
      wordsIn(oldKeys.slice(oldAt, old[1] - 1)),
      wordsIn(nextKeys.slice(nextAt, next[1] - 1)),
      inTime,
    );
    for (const [a, b] of similar) matches.push([oldAt + a, nextAt + b]);
    oldAt = old[1] - 1;
    nextAt = next[1] - 1;
  }
  keepUpTo(olds.length);
  return matches.map(([a, b]) => [olds[a] ?? 0, nexts[b] ?? 0]);
}

export function pairBlocks(groups: Group[], inTime: () => boolean): BlockPair[] {
  const olds = unitsOf(groups.map((group) => group.olds));
  const nexts = unitsOf(groups.map((group) => group.nexts));
  const { nextOf } = align(olds, nexts, { guesses: true });
  const isSameKind = ([old, next]: Match): boolean => !olds[old]?.block?.code === !nexts[next]?.block?.code;
  const found = [...nextOf.entries()]
    .filter(([old, next]) => olds[old]?.block && nexts[next]?.block)
    .filter(isSameKind);
  const staying = inOrder(found.filter(([old, next]) => olds[old]?.group === nexts[next]?.group));
  const stays = new Set(staying);

  // A short line of code that is removed here and added there has not moved.
  function isTelling(run: Match[]): boolean {
    const units = run.flatMap(([old]) => olds[old] ?? []);
    return units.some(({ block }) => !block?.code) || weightOf(units.map(({ key }) => key).join("")) >= TELLING_LETTERS;
  }
  const movedRuns = runsOf(found.filter((match) => !stays.has(match))).filter(isTelling);
  const moved = movedRuns.flat();

  const ends = (units: BlockUnit[]): number[] => units.flatMap(({ block }, at) => (block ? [] : at));
  const nextEnds = ends(nexts);
  const fixed = [...staying, ...ends(olds).map((old, at): Match => [old, nextEnds[at] ?? 0])].sort(([a], [b]) => a - b);
  const movedOlds = new Set(moved.map(([old]) => old));
  const movedNexts = new Set(moved.map(([, next]) => next));
  const between = (above: number, below: number, taken: Set<number>): number[] =>
    Array.from({ length: below - above - 1 }, (_, at) => above + 1 + at).filter((at) => !taken.has(at));
  const guesses = fixed.flatMap(([old, next], at) => {
    const [oldAbove = -1, nextAbove = -1] = fixed[at - 1] ?? [];
    return guessed(between(oldAbove, old, movedOlds), between(nextAbove, next, movedNexts), olds, nexts, inTime);
  });

  function pairOf([oldAt, nextAt]: Match, move?: Moved): BlockPair[] {
    const old = olds[oldAt];
    const next = nexts[nextAt];
    return old?.block && next?.block
      ? [{ old: old.block, next: next.block, hasSameKey: old.key === next.key, moved: move }]
      : [];
  }
  /** Blocks that were added to a moved section, or removed from it, do not make two moves of it. */
  const placed = [...staying, ...guesses, ...moved];
  const byOld = placed.toSorted(([a], [b]) => a - b);
  const byNext = placed.toSorted(([, a], [, b]) => a - b);
  const aboveInOld = new Map(byOld.map((match, at) => [match, byOld[at - 1]]));
  return byNext.flatMap((match, at) => {
    if (!movedOlds.has(match[0])) return pairOf(match);
    const above = byNext[at - 1];
    const goesOn = above && movedOlds.has(above[0]) && aboveInOld.get(match) === above;
    return pairOf(match, goesOn && nexts[above[1]]?.group === nexts[match[1]]?.group ? "rest" : "first");
  });
}
