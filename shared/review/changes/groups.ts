// Which blocks of two versions the changed lines belong to.
import type { Block } from "./blocks.ts";
import { type Hunk, type Lines, touches } from "./lines.ts";

/** Hunks that share a block, with the blocks that they touch in each version. */
export interface Group {
  hunks: Hunk[];
  olds: Block[];
  nexts: Block[];
  /** The index of the first of `nexts` among all new blocks, or of the block below the hunks if there is none. */
  start: number;
}

/** A slice of one version's blocks. */
interface Touched {
  blocks: Block[];
  lines: Lines;
  start: number;
  end: number;
}

function touched(blocks: Block[], lines: Lines, from: number): Touched {
  let start = from;
  while ((blocks[start]?.lastLine ?? lines[0]) < lines[0]) start++;
  let end = start;
  for (let block = blocks[end]; block && touches(lines, block.line, block.lastLine); ) block = blocks[++end];
  return { blocks, lines, start, end };
}

const startsAbove = ({ blocks, lines, start, end }: Touched): boolean =>
  start < end && (blocks[start]?.line ?? 0) < lines[0];
const endsBelow = ({ blocks, lines, start, end }: Touched): boolean =>
  start < end && (blocks[end - 1]?.lastLine ?? 0) >= lines[1];

/** A block that gained or lost its first or last lines is touched in one version only. In the other it lies beside the hunk. */
function widened(own: Touched, other: Touched): Touched {
  const { blocks, lines, start, end } = own;
  const above = startsAbove(other) && !startsAbove(own) && blocks[start - 1]?.lastLine === lines[0] - 1;
  const below = endsBelow(other) && !endsBelow(own) && blocks[end]?.line === lines[1];
  return { ...own, start: start - Number(above), end: end + Number(below) };
}

export function groupsOf(hunks: Hunk[], olds: Block[], nexts: Block[]): Group[] {
  const spans: { hunks: Hunk[]; old: Touched; next: Touched }[] = [];
  let oldAt = 0;
  let nextAt = 0;
  for (const hunk of hunks) {
    const inOld = touched(olds, hunk.old, oldAt);
    const inNext = touched(nexts, hunk.next, nextAt);
    oldAt = inOld.start;
    nextAt = inNext.start;
    const old = widened(inOld, inNext);
    const next = widened(inNext, inOld);
    const last = spans.at(-1);
    if (last && (old.start < last.old.end || next.start < last.next.end)) {
      last.hunks.push(hunk);
      last.old.end = Math.max(last.old.end, old.end);
      last.next.end = Math.max(last.next.end, next.end);
    } else spans.push({ hunks: [hunk], old, next });
  }
  return spans.map(({ hunks: own, old, next }) => {
    return {
      hunks: own,
      olds: olds.slice(old.start, old.end),
      nexts: nexts.slice(next.start, next.end),
      start: next.start,
    };
  });
}
