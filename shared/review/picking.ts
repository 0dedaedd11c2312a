// Picking the block, or the range of blocks, that a comment will be on. Each surface has its own type for a block.
import type { Lines } from "./places.ts";

export interface PickRules<Block> {
  /** Whether the cursor can stop on the block. `inRange` is true while the cursor extends a range. */
  canPick(block: Block, inRange: boolean): boolean;
  /** Whether two blocks are in the same document and, in a diff, in the same file. */
  areInSameFile(a: Block, b: Block): boolean;
}

export interface Picked<Block> {
  /** The index of the block that has the cursor. */
  cursor: number;
  /** The block at the other end, if a range is being picked. */
  anchor?: Block;
}

/**
 * The block that the cursor comes to after `by` stops, which is negative for upwards. The cursor goes no further than
 * the last block, and in a range no further than the anchor's file. Undefined means that it cannot move at all.
 */
export function movePick<Block>(
  blocks: Block[],
  { cursor, anchor }: Picked<Block>,
  by: number,
  rules: PickRules<Block>,
): Block | undefined {
  const direction = Math.sign(by);
  let stopsLeft = Math.abs(by);
  let reached: Block | undefined;
  for (let index = cursor + direction; stopsLeft > 0; index += direction) {
    const block = blocks[index];
    if (block === undefined || (anchor !== undefined && !rules.areInSameFile(block, anchor))) break;
    if (!rules.canPick(block, anchor !== undefined)) continue;
    reached = block;
    stopsLeft--;
  }
  return reached;
}

/** The first and last line of a range, whichever of its two ends was picked first. */
export function rangeBetween(a: Lines, b: Lines): { from: number; to: number } {
  return { from: Math.min(a.line, b.line), to: Math.max(a.lastLine, b.lastLine) };
}
