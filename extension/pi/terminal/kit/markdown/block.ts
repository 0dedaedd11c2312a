import type { BlockChange } from "../../../../../shared/review/changes/marks.ts";

/** A top-level block, a list item, a table row or a line of code. Nothing is wrapped until it is rendered. */
export interface Block {
  /** Its first and last line in the original text, from 1. */
  line: number;
  lastLine: number;
  /**
   * How the block has changed since the last round. A removed block is not in the text, so its `line` is where it is
   * shown.
   */
  change?: BlockChange;
  /** Set if it stood elsewhere in the last round. The `first` block of those that moved together says so. */
  moved?: "first" | "rest";
  /** Its lines of the original text. */
  source: string;
  /** For an outline. */
  heading?: { depth: number; text: string };
  /**
   * The block's lines, with the blank line that separates it from the next block. `offset` moves a drawing sideways.
   */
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

/** Keeps the result of `compute` for as long as all that it depends on stays the same. */
export function keptWhile<Result>(dependencies: () => unknown[], compute: () => Result): () => Result {
  let kept: { on: unknown[]; result: Result } | undefined;
  return () => {
    const on = dependencies();
    if (!kept?.on.every((value, at) => value === on[at])) kept = { on, result: compute() };
    return kept.result;
  };
}

/** Computes a value when it is first needed. */
export function once<Result>(compute: () => Result): () => Result {
  const kept = lastResult(compute);
  return () => kept(0);
}

let spent: number | undefined;
const FRAME_MS = 200;

/** Runs optional work, such as highlighting, unless optional work has already used up this frame's time. */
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
