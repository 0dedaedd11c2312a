import { expect, test } from "vitest";
import { filesIn } from "./diff.ts";
import {
  countComments,
  fileAfterViewing,
  fileRemarks,
  firstFileState,
  matchesFilter,
  sinceLastRound,
  withViewed,
} from "./file-state.ts";
import { commentAt, commentIn, DIFF, reviewOf, threadOf } from "./testing.ts";

const diff = reviewOf("a.txt", DIFF);
const [code, lock, image] = filesIn(diff.version.parts);

test("a Viewed file and a lock file start folded", () => {
  expect(firstFileState(diff, code, false).folded).toBe(false);
  expect(firstFileState(diff, code, true).folded).toBe(true);
  expect(firstFileState(diff, lock, false).folded).toBe(true);
});

test("a Viewed file starts open if it has an earlier comment", () => {
  const round = reviewOf("a.txt", DIFF, DIFF, [threadOf(commentIn(diff, 7))]);
  expect(filesIn(round.version.parts).map((file) => firstFileState(round, file, true).folded)).toEqual([
    false,
    true,
    true,
  ]);
});

test("the user's fold holds until Viewed changes", () => {
  const unfolded = { viewed: true, folded: false };
  expect(withViewed(unfolded, code, true)).toBe(unfolded);
  expect(withViewed({ viewed: false, folded: false }, code, true)).toEqual({ viewed: true, folded: true });
  expect(withViewed({ viewed: true, folded: true }, code, false)).toEqual({ viewed: false, folded: false });
});

test("a lock file stays folded when Viewed is taken back", () => {
  expect(withViewed({ viewed: true, folded: true }, lock, false).folded).toBe(true);
});

test("marking a file goes on to the next that is not Viewed, and never back", () => {
  const files = [code, lock, image];
  expect(fileAfterViewing(files, code, () => false)).toBe(lock);
  expect(fileAfterViewing(files, code, (file) => file === lock)).toBe(image);
  expect(fileAfterViewing(files, lock, (file) => file === image)).toBe(code);
  expect(fileAfterViewing(files, lock, () => true)).toBe(lock);
});

test("a file's remarks name a lock file and a rename", () => {
  expect([code, lock, image].map(fileRemarks)).toEqual([[], ["lock file"], ["renamed from Old.png"]]);
});

test("in a later round, a file is new, changed or unchanged", () => {
  expect(["added", "changed", undefined].map((change) => sinceLastRound(change).label)).toEqual([
    "new since your review",
    "changed since your review",
    "unchanged since your review",
  ]);
});

test.each([
  ["", [code, lock, image]],
  [" NET  src ", [code]],
  ["old.p", [image]],
  ["net png", []],
])("the filter %j finds the files that have all its words", (filter, found) => {
  expect([code, lock, image].filter((file) => matchesFilter(file, filter))).toEqual(found);
});

test("a comment counts for its own file only, and not for the same line of another document", () => {
  const comments = [
    ...[1, 10, 17].map((line) => commentIn(diff, line)),
    { ...commentIn(diff, 12), source: "context" },
    commentAt(99),
  ];
  const counts = countComments([diff], comments);
  expect([code, lock, image].map((file) => counts.get(file))).toEqual([2, undefined, 1]);
});
