import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { scaled } from "../../scripts/property-runs.ts";
import { filesIn, isCode } from "./diff.ts";
import { linesIn } from "./file.ts";
import { createPlacer, fileOf, linesOf, placesKey, touches, viewedId } from "./places.ts";
import { placeAt } from "./pointing.ts";
import { describePlace } from "./report.ts";
import { commentAt, DIFF, diffOf, reviewOf } from "./testing.ts";

const diff = reviewOf("a.diff", DIFF);
const plan = reviewOf("plan.md", "A plan");

test("a patch gives each file its old and its new text, with gaps where it has no hunk", () => {
  const { files } = reviewOf(
    "a.diff",
    "Why\n--- a/x\n+++ b/x\n@@ -1,2 +1,2 @@\n a\n-b\n+c\n@@ -9 +9,2 @@\n z\n+end",
  ).version;
  expect(files).toMatchObject([
    { text: [{ line: 1, text: "Why" }] },
    {
      path: "x",
      oldText: [
        { line: 1, text: "a\nb" },
        { line: 9, text: "z" },
      ],
      text: [
        { line: 1, text: "a\nc" },
        { line: 9, text: "z\nend" },
      ],
    },
  ]);
  expect(linesIn(files[1].text, 2, 9)).toEqual(["c", "z"]);
});

test("a place and a Viewed mark stay the same when the patch is written with other hunks, or after other files", () => {
  const place = placeAt(diff, { from: 7, to: 8 });
  expect(place).toEqual({
    source: "file",
    path: "src/net.ts",
    side: "new",
    line: 11,
    lastLine: 12,
    quote: "retry(5); … wait();",
  });
  const narrow = "--- a/src/net.ts\n+++ b/src/net.ts\n@@ -11 +11,2 @@\n-retry(3);\n+retry(5);\n+wait();";
  const other = reviewOf("a.diff", `${diffOf({ first: [1, "a"] })}\n${narrow}`);
  expect(linesOf(place, other.version)).toEqual({ line: 9, lastLine: 10 });
  expect(viewedId(other, fileOf(place, other))).toBe(viewedId(diff, fileOf(place, diff)));
});

test("each file has its own Viewed mark, also in a series that repeats a path, and in the other document", () => {
  const series = `${DIFF}${DIFF}`;
  const ids = [reviewOf("a.diff", series), reviewOf("", series)].flatMap((review) =>
    filesIn(review.version.parts).map((file) => viewedId(review, file)),
  );
  expect(new Set(ids).size).toBe(12);
});

test("every row's place leads back to that row, whatever the paths and numbers of the patch", () => {
  const hunk = fc.record({
    start: fc.nat(6),
    signs: fc.array(fc.constantFrom("+", "-", " "), { minLength: 1, maxLength: 4 }),
    miscount: fc.constantFrom(0, 0, 0, 5),
  });
  const name = fc.constantFrom("x", "y");
  const file = fc.record({ from: name, to: name, hunks: fc.array(hunk, { minLength: 1, maxLength: 3 }) });
  const hunkLines = ({ start, signs, miscount }) => {
    const countWithout = (sign) => signs.filter((own) => own !== sign).length;
    return [
      `@@ -${start},${countWithout("+") + miscount} +${start},${countWithout("-")} @@`,
      ...signs.map((sign) => `${sign}same`),
    ];
  };
  const fileLines = ({ from, to, hunks }) => [
    `diff --git a/${from} b/${to}`,
    ...(from === to ? [] : [`copy from ${from}`, `copy to ${to}`]),
    `--- a/${from}`,
    `+++ b/${to}`,
    ...hunks.flatMap(hunkLines),
  ];
  const property = fc.property(fc.array(file, { minLength: 1, maxLength: 4 }), (files) => {
    const review = reviewOf("a.diff", files.flatMap(fileLines).join("\n"));
    const shown = filesIn(review.version.parts);
    expect(shown).toHaveLength(files.length);
    for (const { line } of shown.flatMap((own) => [own, ...own.rows.filter(isCode)]))
      expect(linesOf(placeAt(review, { from: line }), review.version)).toEqual({ line, lastLine: line });
  });
  fc.assert(property, { numRuns: scaled(500) });
});

test("the lines of a file without numbers are never passed off as its own", () => {
  const review = reviewOf("a.diff", "--- a/x\n+++ b/x\n@@ -7,9 +7,9 @@\n-a\n+b");
  const place = placeAt(review, { from: 5 });
  expect(describePlace(place, review)).toBe("x, line 5 of the diff");
  expect(describePlace(place)).toBe("x");
});

test("a place touches the blocks that share a line with it, in its own review", () => {
  const place = commentAt(4, { lastLine: 6 });
  expect(touches(place, plan, { line: 1, lastLine: 4 })).toBe(true);
  expect(touches(place, plan, { line: 6, lastLine: 8 })).toBe(true);
  expect(touches(place, plan, { line: 7, lastLine: 8 })).toBe(false);
  expect(touches({ ...place, source: "context" }, plan, { line: 4, lastLine: 6 })).toBe(false);
});

test("the key of some places changes with a place, and not with a comment's text", () => {
  const key = placesKey([commentAt(4)]);
  expect(placesKey([commentAt(4, { text: "More" })])).toBe(key);
  for (const other of [
    { line: 5 },
    { lastLine: 5 },
    { source: "context" },
    { gone: true },
    { path: "x" },
    { side: "old" },
    { occurrence: 2 },
  ])
    expect(placesKey([commentAt(4, other)])).not.toBe(key);
});

test("a comment stands under the last block of its passage, or under the first block if it is above them all", () => {
  const blockFor = createPlacer([plan], () => [3, 6, 10], Number);
  expect([commentAt(7), commentAt(3, { lastLine: 10 }), commentAt(1)].map(blockFor)).toEqual([6, 10, 3]);
});

test("typing in a comment does not search the blocks again", () => {
  const blocks = vi.fn(() => [3, 6, 10]);
  const blockFor = createPlacer([plan], blocks, Number);
  for (const text of ["W", "Wh", "Why"]) blockFor(commentAt(7, { text }));
  expect(blocks).toHaveBeenCalledOnce();
});
