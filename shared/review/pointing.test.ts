import { expect, test } from "vitest";
import { commentLine } from "../result/result.ts";
import { changedWords, runsOf } from "./changes/rows.ts";
import { filesIn } from "./diff.ts";
import { remarksOn } from "./file.ts";
import { parseDiff } from "./patch/parse.ts";
import { distinctQuote, placeAt } from "./pointing.ts";
import { reportComment } from "./report.ts";
import { reviewsOf } from "./review.ts";

const DIFF = `diff --git a/src/net.ts b/src/net.ts
--- a/src/net.ts
+++ b/src/net.ts
@@ -10,3 +10,4 @@ function get() {
 open();
-check();
+retry(3);
+wait();
 close();
diff --git a/old.ts b/new.ts
rename from old.ts
rename to new.ts
--- a/old.ts
+++ b/new.ts
@@ -5 +5 @@
-let a = 1;
+let a = 2;
--- a/wrong.ts
+++ b/wrong.ts
@@ -1,9 +1,2 @@
-one
+two`;

function lineFor(documents, pointed, hasFile) {
  const reviews = reviewsOf(documents);
  return commentLine(reportComment({ ...placeAt(reviews[0], pointed), text: "No." }, reviews), hasFile);
}

test.each([
  [{ from: 7, quote: "retry(3)" }, '"retry(3)" (src/net.ts:11)'],
  [{ from: 6 }, '"check();" (src/net.ts:11, removed)'],
  [{ from: 4 }, '"open();" (src/net.ts:10)'],
  [{ from: 9, to: 17 }, '"close();" (src/net.ts:13)'],
  [{ from: 10 }, "file new.ts"],
  [{ from: 16 }, '"let a = 1;" (old.ts:5, removed)'],
  [{ from: 22 }, '"two" (wrong.ts, line 22 of the diff)'],
])("in a diff, %j is %s", (pointed, place) =>
  expect(lineFor({ file: "change.log", fileText: DIFF }, pointed)).toBe(`Comment on ${place}: "No."`),
);

test.each([
  [{ from: 9, to: 5 }, '"open(); … close();" (src/net.ts:10-13): "No." Also selected, removed: "check();"'],
  [{ from: 6, to: 7 }, '"retry(3);" (src/net.ts:11): "No." Also selected, removed: "check();"'],
  [{ from: 5, to: 6 }, '"check();" (src/net.ts:11, removed): "No." Also selected, unchanged: "open();"'],
  [{ from: 6, to: 9, side: "old" }, '"check();" (src/net.ts:11, removed): "No." Also selected, unchanged: "close();"'],
  [{ from: 5, to: 9, side: "new" }, '"open(); … close();" (src/net.ts:10-13): "No."'],
])("the model hears of every kind of line in the range %j", (pointed, line) =>
  expect(lineFor({ file: "change.log", fileText: DIFF }, pointed)).toBe(`Comment on ${line}`),
);

test("in a series that changes a file twice, a comment says which commit it is on", () => {
  const change = (path) => `diff --git a/${path} b/${path}\n--- a/${path}\n+++ b/${path}\n@@ -1 +1 @@\n-a\n+b`;
  const mail = (hash, ...paths) =>
    [`From ${hash.repeat(40)} Mon Sep 17 00:00:00 2001\nSubject: x\n---`, ...paths.map(change), "-- \n2.40\n"].join(
      "\n",
    );
  const series = { file: "series.patch", fileText: [mail("1", "a.ts", "b.ts"), mail("2", "a.ts")].join("\n") };
  expect([9, 15, 27, 22].map((from) => lineFor(series, { from }))).toEqual([
    'Comment on "b" (a.ts:1, commit 1111111): "No."',
    'Comment on "b" (b.ts:1): "No."',
    'Comment on "b" (a.ts:1, commit 2222222): "No."',
    'Comment on file a.ts, commit 2222222: "No."',
  ]);
  const nameless = { file: "series.patch", fileText: [mail("0", "a.ts"), mail("0", "a.ts")].join("\n") };
  expect(lineFor(nameless, { from: 21 })).toBe('Comment on "b" (a.ts:1, change 2 of this file): "No."');
});

test("in a plan, a comment gives its lines, and a long quote keeps both ends", () => {
  const context = "```mermaid\nflowchart LR\n  A --> B\n```";
  expect(lineFor({ context }, { from: 1, to: 4 })).toBe('Comment on "flowchart LR … A --> B" (lines 1-4): "No."');
  expect(lineFor({ context }, { from: 3, quote: "B" }, true)).toBe('Comment on "B" (context line 3): "No."');
  expect(lineFor({ context }, { from: 1, quote: `first ${"word ".repeat(99)}last` })).toMatch(
    /^Comment on "first( word){10,30} …( word){5,20} last" /,
  );
});

test("a selection that stands twice on its line is quoted with its neighbour", () => {
  expect(distinctQuote("Keep 7 days, then archive ", "7 days", " more")).toBe("archive 7 days");
  expect(distinctQuote("Keep ", "7 days", ", then archive")).toBe("7 days");
});

test("a file with wrong hunk counts keeps its rows, and costs no other file its numbers", () => {
  expect(filesIn(parseDiff(DIFF)).map((file) => [file.path, file.added, file.removed, ...remarksOn(file)])).toEqual([
    ["src/net.ts", 2, 1],
    ["new.ts", 1, 1, "renamed from old.ts"],
    ["wrong.ts", 1, 1, "no line numbers: its hunk counts are wrong"],
  ]);
});

test("a merge's file says why it has no numbers", () => {
  const [file] = filesIn(parseDiff("diff --cc x\n--- a/x\n+++ b/x\n@@@ -1,1 -1,1 +1,1 @@@\n- a\n -b\n++c"));
  expect([file.path, ...remarksOn(file)]).toEqual(["x", "no line numbers: it is a merge's combined diff"]);
});

test("the text around the files is kept, without the fences", () => {
  const file = "--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b";
  const texts = (text) => parseDiff(text).map((part) => (part.type === "text" ? part.text : !part.unnumbered));
  expect(texts(`First:\n\`\`\`diff\n${file}\n\`\`\`\nThen\n\n\`\`\`sh\nls\n\`\`\``)).toEqual([
    "First:",
    true,
    "Then\n\n```sh\nls\n```",
  ]);
  expect(texts(`${file}\n\n- a list\n- after it`)).toEqual([true, "- a list\n- after it"]);
  expect(texts(`From 1234567\n${file}\n-- \n2.50`)).toEqual(["From 1234567", true, "-- \n2.50"]);
});

test("a plan or a program that quotes a diff is not a diff", () => {
  const fileText = `${"Text.\n\n".repeat(20)}${DIFF}`;
  expect(
    ["plan.md", "a.test.ts", "a.patch"].map((file) => Boolean(reviewsOf({ file, fileText })[0].version.parts)),
  ).toEqual([false, false, true]);
});

test("changed words are marked only in rows that are versions of each other", () => {
  const marks = filesIn(parseDiff(DIFF)).flatMap(({ rows }) =>
    runsOf(rows).flatMap((run) => [...changedWords(run).values()].flat()),
  );
  expect(marks.filter(({ mark }) => mark)).toMatchObject([
    { text: "check" },
    { text: "wait" },
    { text: "1", mark: "removed" },
    { text: "2", mark: "added" },
  ]);
});
