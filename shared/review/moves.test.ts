import { expect, test } from "vitest";
import { prepareDocument } from "./changes/prepare.ts";
import { changeLines, moveFor, nextChange, nextStop } from "./moves.ts";
import { DIFF, reviewOf } from "./testing.ts";

const STOPS = [10, 20, 30];
const from = (here) => (stop) => stop - here;

test("the keys for files need a diff, and the keys for changes need a later round", () => {
  const movesIn = (...reviews) => [..."npvx][q"].flatMap((key) => moveFor(key, reviews) ?? []);
  expect(movesIn(reviewOf("a.txt", "A plan"))).toEqual([]);
  expect(movesIn(reviewOf("a.txt", "A plan"), reviewOf("a.txt", DIFF))).toEqual([
    "nextFile",
    "previousFile",
    "viewed",
    "fold",
  ]);
  expect(movesIn(reviewOf("a.txt", "A plan", "An old plan"))).toEqual(["nextChange", "previousChange"]);
});

test.each([
  [5, undefined, 10],
  [20, 10, 30],
  [25, 20, 30],
  [30, 20, undefined],
])("from %i, the previous stop is %s and the next is %s", (here, previous, next) => {
  expect(nextStop(STOPS, -1, from(here))).toBe(previous);
  expect(nextStop(STOPS, 1, from(here))).toBe(next);
});

test("changes go on from the other end", () => {
  expect(nextChange(STOPS, 1, from(20))).toBe(30);
  expect(nextChange(STOPS, 1, from(30))).toBe(10);
  expect(nextChange(STOPS, -1, from(10))).toBe(30);
  expect(nextChange([], 1, from(10))).toBeUndefined();
});

test("a changed file has a stop at each changed stretch, and a new file at its header", () => {
  const earlier = DIFF.replace("retry(5)", "retry(4)")
    .replace("log()", "print()")
    .replace(/diff --git a\/Old.*/s, "");
  expect(changeLines(prepareDocument(reviewOf("a.txt", DIFF, earlier)))).toEqual([6, 9, 17]);
});
