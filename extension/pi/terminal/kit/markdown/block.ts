import type { BlockChange } from "../../../../../shared/diff/round.ts";

/** A top-level block, a list item, a table row or a line of code. Nothing is wrapped until it is rendered. */
export interface Block {
  /** Its first and last line in the original text, from 1. */
  line: number;
  lastLine: number;
  /** Since the last round. A removed block is not part of the text, and has the line that it stands at. */
  change?: BlockChange;
  /** Its lines of the original text. */
  source: string;
  /** For an outline. */
  heading?: { depth: number; text: string };
  /** Its lines, with the blank one that parts it from the next block. `offset` moves a drawing sideways. */
  render(width: number, offset?: number): readonly string[];
  /** For a drawing or a diagram: the width that shows all of it. */
  naturalWidth?(): number;
  maxOffset?(width: number): number;
}

/** Keeps the last result, which is the one that the next frame wants. */
export function lastResult<Result>(compute: (key: number) => Result): (key: number) => Result {
  let last: { key: number; result: Result } | undefined;
  return (key) => {
    if (last?.key !== key) last = { key, result: compute(key) };
    return last.result;
  };
}

let spent: number | undefined;
const FRAME_MS = 200;

/** Runs work that the text is readable without, unless such work has already used up this frame. */
export function ifTimeLeft<Result>(work: () => Result): Result | undefined {
  if (spent === undefined)
    queueMicrotask(() => {
      spent = undefined;
    });
  spent ??= 0;
  if (spent > FRAME_MS) return undefined;
  const start = performance.now();
  try {
    return work();
  } finally {
    spent += performance.now() - start;
  }
}
