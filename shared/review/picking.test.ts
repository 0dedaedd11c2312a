import { expect, test } from "vitest";
import { movePick, rangeBetween } from "./picking.ts";

/** A block's first letter is its file. A range passes over a comment, and every pick passes over a folded row. */
const BLOCKS = ["a1", "a comment", "a2", "a folded", "a3", "b1", "b2"];
const RULES = {
  canPick: (block, inRange) => !block.endsWith("folded") && !(inRange && block.endsWith("comment")),
  areInSameFile: (a, b) => a[0] === b[0],
};
const move = (from, by, anchor?) => movePick(BLOCKS, { cursor: BLOCKS.indexOf(from), anchor }, by, RULES);

test("the cursor stops only on blocks that can be picked, in any file", () => {
  expect(move("a1", 1)).toBe("a comment");
  expect(move("a3", -1)).toBe("a2");
  expect(move("a2", 2)).toBe("b1");
});

test("the cursor stops at either end", () => {
  expect(move("a1", 10)).toBe("b2");
  expect(move("a1", -1)).toBeUndefined();
});

test("a range passes over comments, and stays in its file", () => {
  expect(move("a1", 1, "a1")).toBe("a2");
  expect(move("a1", 10, "a1")).toBe("a3");
  expect(move("b1", -1, "b2")).toBeUndefined();
});

test("a range holds both of its blocks whole, also when it is made upwards", () => {
  expect(rangeBetween({ line: 6, lastLine: 9 }, { line: 3, lastLine: 4 })).toEqual({ from: 3, to: 9 });
});
