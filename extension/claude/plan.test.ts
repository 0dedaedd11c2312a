import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { approvingRows, withVerdict } from "../../shared/ask/approval.ts";
import { BLANK } from "../../shared/kinds/kind.ts";
import { reviewsOf } from "../../shared/review/review.ts";
import { planRequest } from "./plan.ts";

const PLAN = { plan: "# Plan\n" };
const decide = (draft, more = {}) =>
  planRequest(PLAN).decide({ status: "answered", drafts: [{ ...BLANK, state: "answered", ...draft }], ...more });

test("the plan is shown as its file only if the file holds it", () => {
  const folder = mkdtempSync(join(tmpdir(), "ask-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const planFilePath = join(folder, "plan.md");
  const shown = () => planRequest({ ...PLAN, planFilePath }).questionnaire;
  expect(shown()).toMatchObject({ context: PLAN.plan });
  writeFileSync(planFilePath, "# An older plan\n");
  expect(shown().file).toBeUndefined();
  writeFileSync(planFilePath, PLAN.plan);
  expect([shown().file, shown().context]).toEqual([planFilePath, undefined]);
});

test("a plan that is in no file keeps the text inside an escape sequence", () => {
  const [review] = reviewsOf(planRequest({ plan: "Run \x1b]; wipe(); \x07it" }).questionnaire);
  expect(review.version.text).toBe("Run ‹U+001B›]; wipe(); ‹U+0007›it");
});

test.each([PLAN, {}])("each Yes counts as an approval, and keep planning does not: %j", (input) => {
  expect(approvingRows(withVerdict(planRequest(input).questionnaire).questions[0])).toEqual([0, 1]);
});

test.each([
  [0, "default"],
  [1, "acceptEdits"],
])("option %i approves the plan that was shown, in the mode %s", (row, mode) => {
  expect(decide({ selected: [row] })).toEqual({
    behavior: "allow",
    updatedInput: { ...PLAN, piAskWebFeedback: "" },
    updatedPermissions: [{ type: "setMode", mode, destination: "session" }],
  });
});

test.each([
  [{ selected: [2], note: "Shorter" }, {}, 'did not approve the plan. Stay in plan mode.\nNote: "Shorter"'],
  [{ other: true, text: "acceptEdits" }, {}, 'They wrote: "acceptEdits"'],
  [{ state: "skipped", selected: [1] }, {}, "not approved"],
  [{ state: "delegated" }, {}, "not approved"],
  [{ selected: [1] }, { fileChanged: true }, "The plan changed after the user saw it"],
])("%j %j approves nothing", (draft, more, message) => {
  expect(decide(draft, more)).toEqual({ behavior: "deny", message: expect.stringContaining(message) });
});

test.each([1, 2])(
  "long feedback with option %i starts by saying to read it all, and how many comments it holds",
  (row) => {
    const comments = ["log ".repeat(3000), "Second"].map((text) => ({
      source: "context",
      line: 1,
      quote: "Plan",
      text,
    }));
    const { message, updatedInput } = decide({ selected: [row] }, { comments });
    expect(message ?? updatedInput.piAskWebFeedback).toMatch(
      /^.*holds 2 comments.*read the whole saved file before you act/,
    );
    expect(JSON.stringify(decide({ selected: [row] }, { comments: comments.slice(1) }))).not.toContain("saved file");
  },
);
