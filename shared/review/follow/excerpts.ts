// Reading all of a very long text would hold the agent up. So a passage in one is followed in the lines around it.
import { compareLines, followLine, type Hunk, type Lines, touches } from "../changes/lines.ts";
import { type Comparison, compareTexts } from "./comparison.ts";
import type { Range, Text } from "./texts.ts";
import { type Syntax, UNKNOWN } from "./units.ts";

/** A text with more characters than this is long. */
const LONG_CHARS = 100_000;
/** A shorter line costs as much to read. */
const LEAST_LINE_CHARS = 20;
/** An excerpt has whole pages of this many lines, so passages that are near each other share one. */
const PAGE_LINES = 60;
/** This many lines on either side of a passage's start are looked for among the added lines, to find where it has moved. */
const PROBED_LINES = 4;

/** These lines of the text, with a stand-in for each stretch that is left out. */
function excerptOf({ lines, numbers, bases }: Text, ranges: Lines[]): Text {
  const rows: number[] = [];
  let unread = 0;
  for (const [from, to] of ranges.toSorted(([a], [b]) => a - b)) {
    if (from - 1 > unread) rows.push(-1);
    for (unread = Math.max(unread, from - 1); unread < Math.min(to - 1, lines.length); unread++) rows.push(unread);
  }
  if (unread < lines.length) rows.push(-1);
  return {
    lines: rows.map((row) => lines[row] ?? UNKNOWN),
    numbers: rows.map((row) => numbers[row] ?? 0),
    bases: bases && rows.map((row) => bases[row] ?? 0),
  };
}

/** Where an old line is now. A line that was replaced is taken to be as far through its hunk as it was. */
function placeOf(hunks: Hunk[], line: number): number {
  const found = followLine(hunks, line);
  if (typeof found === "number") return found;
  const { old, next } = found;
  return next[0] + Math.round(((line - old[0]) / (old[1] - old[0])) * (next[1] - next[0]));
}

/** The added lines around each place to which one of these old lines may have moved. */
function movedTo([old, next]: [Text, Text], hunks: Hunk[], first: number): Lines[] {
  if (!hunks.some((hunk) => touches(hunk.old, first - PROBED_LINES, first + PROBED_LINES))) return [];
  const probes = old.lines
    .slice(Math.max(0, first - 1 - PROBED_LINES), first + PROBED_LINES)
    .filter((line) => line.trim().length > 10);
  return probes.flatMap((probe): Lines[] => {
    const line = next.lines.indexOf(probe) + 1;
    const [from = 0, to = 0] = hunks.find((hunk) => hunk.next[0] <= line && line < hunk.next[1])?.next ?? [];
    // The lines at the ends of a moved block can be outside its hunk, since they are equal to those that were there.
    const around: Lines = [
      Math.max(1, from - PROBED_LINES, line - PAGE_LINES),
      Math.min(to + PROBED_LINES, line + PAGE_LINES),
    ];
    return from < to ? [around] : [];
  });
}

/** Gives the function that compares as much of two texts as is needed for some lines of the old one. */
export function createComparer(texts: [Text, Text], syntaxes: [Syntax, Syntax]): (lines: Range) => Comparison {
  const [old, next] = texts;
  const isLong = texts.some(
    ({ lines }) => lines.reduce((sum, line) => sum + Math.max(line.length, LEAST_LINE_CHARS), 0) > LONG_CHARS,
  );
  const hunks = isLong ? compareLines(old.lines, next.lines) : [];
  const known = new Map<string, Comparison>();

  function rangesFor([line, lastLine]: Range): [old: Lines[], next: Lines[]] {
    const first = Math.max(1, old.numbers.findLastIndex((number) => number > 0 && number <= line) + 1);
    const from = Math.max(1, (Math.floor(first / PAGE_LINES) - 1) * PAGE_LINES);
    const to = (Math.ceil((first + lastLine - line) / PAGE_LINES) + 1) * PAGE_LINES;
    const start = from === 1 ? 1 : placeOf(hunks, from);
    return [[[from, to]], [[start, placeOf(hunks, to)], ...movedTo(texts, hunks, first)]];
  }

  return (lines) => {
    const ranges = isLong ? rangesFor(lines) : undefined;
    const key = String(ranges?.join(";"));
    const comparison =
      known.get(key) ??
      compareTexts(ranges ? [excerptOf(old, ranges[0]), excerptOf(next, ranges[1])] : texts, syntaxes);
    known.set(key, comparison);
    return comparison;
  };
}
