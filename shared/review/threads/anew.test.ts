import { expect, test } from "vitest";
import { versionOf } from "../version.ts";
import { continuityOf } from "./anew.ts";

const isAnew = (name, before, next) =>
  continuityOf(...[before, next].map((text) => versionOf({ source: "file", name }, text))).isAnew;

const plan = (goal, ...steps) =>
  `# Plan\n\n## Goal\n\n${goal}\n\n## Steps\n\n- ${steps.join("\n- ")}\n- Run the tests.`;
const STEPS = ["Add a table for the invoices.", "Copy the rows in batches, at night.", "Drop the old column."];
const INVOICES = plan("Keep invoices in a table of their own.", ...STEPS);
const KEYS = plan("Rotate every signing key.", "Make a new key for each region.", "Publish both keys for a week.");

test.each([
  ["another plan with the same headings", INVOICES, KEYS, true],
  ["a plan of which half is rewritten", INVOICES, plan("Stop storing JSON.", STEPS[0], "Backfill lazily."), false],
  ["a plan that has grown tenfold", INVOICES, INVOICES + KEYS.repeat(10), false],
  ["a few words in place of a few others", "Ship it.", "Wait a week.", false],
  [
    "another plan in a script without spaces",
    "請求書を専用のテーブルに移動します。",
    "すべての署名鍵を毎週交換する予定です。",
    true,
  ],
])("whether a new review starts, for %s", (_, before, next, expected) =>
  expect(isAnew("plan.md", before, next)).toBe(expected),
);

/** A patch without git's hashes, as a model writes one. */
const patch = (path, ...rows) => `--- a/${path}\n+++ b/${path}\n@@ -1 +1 @@\n${rows.join("\n")}\n`;
const FIRST = patch("a.ts", "-retry(1);", "+retry(3);");

test.each([
  ["a revision of the same line", patch("a.ts", "-retry(1);", "+retry(LIMIT);"), false],
  ["the same change with another file", FIRST + patch("b.ts", "-a", "+b"), false],
  ["a change on top of the first", patch("a.ts", "-retry(3);", "+retryWith(backOff);"), true],
  ["a change to another file", patch("b.ts", "-a", "+b"), true],
])("the same in a patch, for %s", (_, next, expected) => expect(isAnew("x.diff", FIRST, next)).toBe(expected));
