import { expect, test, vi } from "vitest";
import { filesIn } from "../diff/model.ts";
import { createPlacer, isViewed, markViewed, placesKey, touches } from "./places.ts";
import { commentAt, DIFF, documentOf } from "./testing.ts";

const diff = documentOf(DIFF);

test("a Viewed mark is on one file of one document", () => {
  const files = filesIn(diff.parts);
  const { id, viewed } = markViewed(diff, files[1], true);
  expect(files.map((file) => isViewed({ [id]: viewed }, diff, file))).toEqual([false, true, false]);
  expect(isViewed({ [id]: viewed }, { ...diff, source: "context" }, files[1])).toBe(false);
});

test("a passage touches the blocks that share a line with it, in its own document", () => {
  const passage = commentAt(4, { lastLine: 6 });
  expect(touches(passage, diff, { line: 1, lastLine: 4 })).toBe(true);
  expect(touches(passage, diff, { line: 6, lastLine: 8 })).toBe(true);
  expect(touches(passage, diff, { line: 7, lastLine: 8 })).toBe(false);
  expect(touches({ ...passage, source: "context" }, diff, { line: 4, lastLine: 6 })).toBe(false);
});

test("the key of some places changes with a place, and not with a comment's text", () => {
  const key = placesKey([commentAt(4)]);
  expect(placesKey([commentAt(4, { text: "More" })])).toBe(key);
  for (const other of [
    { line: 5 },
    { lastLine: 5 },
    { source: "context" },
    { gone: true },
    { inDiff: { side: "old" } },
  ])
    expect(placesKey([commentAt(4, other)])).not.toBe(key);
});

test("a comment stands under the last block of its passage, or under the first block if it is above them all", () => {
  const blockFor = createPlacer(() => [3, 6, 10], Number);
  expect([commentAt(7), commentAt(3, { lastLine: 10 }), commentAt(1)].map(blockFor)).toEqual([6, 10, 3]);
});

test("typing in a comment does not search the blocks again", () => {
  const blocks = vi.fn(() => [3, 6, 10]);
  const blockFor = createPlacer(blocks, Number);
  for (const text of ["W", "Wh", "Why"]) blockFor(commentAt(7, { text }));
  expect(blocks).toHaveBeenCalledOnce();
});
