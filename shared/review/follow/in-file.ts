// Follows a passage in one file of a diff. It changes sides when the model removes it, or restores what it had removed.
import { hasSameBase } from "../changes/base.ts";
import { compareLines, followLine, type Hunk } from "../changes/lines.ts";
import type { DiffFile } from "../diff.ts";
import { linesIn } from "../file.ts";
import type { Side } from "../schema.ts";
import type { Comparison } from "./comparison.ts";
import { createComparer } from "./excerpts.ts";
import { type Found, followInText, type Missing, passageAt, refindInText } from "./in-text.ts";
import type { Passage } from "./schema.ts";
import { type Range, textsOf } from "./texts.ts";
import { syntaxOf } from "./units.ts";

export interface FoundInFile extends Found {
  side: Side;
  /** How many of its lines are removed ones. */
  removed: number;
}

export interface FileFollower {
  passageAt(side: Side, lines: Range, quote: string): Passage;
  follow(side: Side, lines: Range, passage: Passage): FoundInFile | Missing;
  /** `lines` are where the passage last was. */
  refind(lines: Range, passage: Passage): FoundInFile | undefined;
}

/** For each line of a range on one side: the same line on the other side, if the change has left it alone. */
type Counterparts = (side: Side, lines: Range) => (number | undefined)[];

function counterpartsIn(file: DiffFile | undefined): Counterparts {
  let hunks: Record<Side, Hunk[]> | undefined;
  return (side, [line, lastLine]) => {
    if (!file?.entry) {
      const rows = file?.rows.filter((row) => line <= (row[side] ?? 0) && (row[side] ?? 0) <= lastLine);
      return rows?.map((row) => (side === "old" ? row.new : row.old)) ?? [];
    }
    if (!hunks) {
      const forwards = compareLines(linesIn(file.oldText, 1, Infinity), linesIn(file.text, 1, Infinity));
      hunks = { old: forwards, new: forwards.map(({ old, next }) => ({ old: next, next: old })) };
    }
    const own = hunks[side];
    const followed = linesIn(side === "old" ? file.oldText : file.text, line, lastLine).map((_, at) =>
      followLine(own, line + at),
    );
    return followed.map((other) => (typeof other === "number" ? other : undefined));
  };
}

const countAbsent = (lines: (number | undefined)[]): number => lines.filter((line) => line === undefined).length;
const rangeOf = (lines: (number | undefined)[]): Range => [lines[0] ?? 0, lines.at(-1) ?? 0];

/** Either file is absent if its version does not have it. */
export function createFileFollower(old: DiffFile | undefined, next: DiffFile | undefined): FileFollower {
  const comparers: Partial<Record<Side, (lines: Range) => Comparison>> = {};
  const inOld = counterpartsIn(old);
  const inNext = counterpartsIn(next);
  const mayBeHidden = old && next && !next.entry && next.status !== "added" && !hasSameBase(old, next);

  function comparisonOf(side: Side, lines: Range): Comparison {
    const syntax = syntaxOf((next ?? old)?.path ?? "");
    comparers[side] ??= createComparer(textsOf(old, next, side), [old ? syntaxOf(old.path) : syntax, syntax]);
    return comparers[side](lines);
  }

  /** Lines of the old side of which none is removed any more are shown, and reported, as lines of the new side. */
  function onItsSide(found: Found): FoundInFile {
    const counterparts = inNext("old", found.lines);
    const removed = countAbsent(counterparts);
    return removed > 0
      ? { ...found, side: "old", removed }
      : { ...found, side: "new", lines: rangeOf(counterparts), removed };
  }

  function follow(side: Side, lines: Range, passage: Passage): FoundInFile | Missing {
    const result = followInText(comparisonOf(side, lines), lines, passage, mayBeHidden);
    if (!("why" in result)) return side === "old" ? onItsSide(result) : { ...result, side, removed: 0 };
    const counterparts = inOld(side, lines);
    // Removed lines that have left the diff are back in the file.
    if (side === "old") return { ...result, why: "deleted" };
    if (counterparts.length === 0 || countAbsent(counterparts) > 0) return result;
    // These are lines of the base. Either the diff removes them now, or it does not show them and they are as they were.
    const inBase = followInText(comparisonOf("old", rangeOf(counterparts)), rangeOf(counterparts), passage);
    if ("why" in inBase) return { ...result, why: "unknown" };
    const found = onItsSide(inBase);
    // A diff may have taken a repeated line for any of its equals in the base.
    return found.side === "old" && result.why === "deleted" && result.lost.wasUnique ? found : result;
  }

  return {
    follow,
    passageAt(side, lines, quote) {
      const passage = passageAt(comparisonOf(side, lines).old, lines, quote, false);
      return side === "old" ? { ...passage, removed: countAbsent(inOld(side, lines)) } : passage;
    },
    refind(lines, passage) {
      const side = passage.removed ? "old" : "new";
      const found = refindInText(comparisonOf(side, lines), passage);
      return found && (side === "old" ? onItsSide(found) : { ...found, side, removed: 0 });
    },
  };
}
