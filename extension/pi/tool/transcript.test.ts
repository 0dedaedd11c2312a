import fc from "fast-check";
import { expect, test } from "vitest";
import { scaled } from "../../../scripts/property-runs.ts";
import { renderCall, renderResult } from "./transcript.ts";

const plain = { fg: (_, text) => text, bold: (text) => text };

test("version 1 details show each question beside its answer", () => {
  const answers = [
    {
      id: "1",
      question: "Which?\nMore",
      type: "multiselect",
      state: "answered",
      values: ["a"],
      labels: ["A"],
      custom: "B",
      note: "soon",
      images: 2,
    },
    { id: "2", question: "Name?", type: "text", state: "skipped", values: [], labels: [] },
  ];
  expect(renderResult({ details: { version: 1, status: "answered", answers } }, false, plain)).toBe(
    "Which? → A, B (2 images) (note: soon)\nName? → Skipped",
  );
});

test("an ask that did not wait shows its questions, and a message shows each late answer under a heading", () => {
  const name = { question: "Name?", state: "unanswered" };
  const pending = { version: 1, status: "pending", answers: [name] };
  expect(renderResult({ details: pending }, false, plain)).toBe(
    "Name?\nAsked without waiting. Nothing is approved yet.",
  );
  const late = (question, custom) => ({ version: 1, late: true, answers: [{ question, state: "answered", custom }] });
  const details = { ...late("Name?", "crux"), more: [late("Port?", "8080")] };
  expect(renderResult({ details }, false, plain)).toBe("Late answer\nName? → crux\n\nLate answer\nPort? → 8080");
});

test("any JSON renders, without a control character", () => {
  const text = fc.oneof(fc.string({ unit: "binary" }), fc.constant("a\x1b]0;x\x07\x9b2J"));
  const any = fc.oneof(fc.jsonValue(), text, fc.array(text));
  const answer = fc.record({
    state: fc.constantFrom("answered", "unconfirmed", "toString"),
    question: any,
    labels: any,
    custom: any,
    note: any,
    images: any,
  });
  const details = fc.record({
    version: fc.constant(1),
    status: any,
    message: any,
    answers: fc.array(fc.oneof(answer, any)),
  });
  const property = fc.property(any, fc.oneof(any, details), fc.boolean(), (value, stored, expanded) => {
    const drawn =
      renderCall("ask_user", value, plain) + renderResult({ content: value, details: stored }, expanded, plain);
    expect(drawn.replace(/[\n\t]/g, "")).not.toMatch(/\p{Cc}/u);
  });
  fc.assert(property, { numRuns: scaled(2000) });
});

test("expanded, it also shows what was approved", () => {
  const args = {
    context: "Staging only",
    questions: [{ question: "Run it?\n`rm -r build`", options: [{ label: "Now", preview: "in 2 s" }] }],
  };
  const answers = [{ question: args.questions[0].question, state: "answered", labels: ["Now"] }];
  const result = {
    details: { version: 1, status: "answered", answers, comments: [{ quote: "Staging", text: "Sure?" }] },
  };
  expect(renderResult(result, true, plain, args)).toBe(
    "│ Staging only\nRun it? → Now\n│ `rm -r build`\n│ in 2 s\nOn “Staging”: Sure?",
  );
});

test.each([
  [{ line: 4, lastLine: 6 }, "“x” (lines 4-6)"],
  [{ source: "context", line: 3 }, "“x” (context line 3)"],
  [{ line: 9, inDiff: { path: "a.ts", side: "old", line: 211 } }, "“x” (a.ts:211, removed)"],
  [{ line: 1, inDiff: { path: "a\x1b[2J.ts" } }, "file a.ts"],
])("a comment says where it is: %j", (place, shown) => {
  const comments = [{ source: "file", quote: "x", text: "Why?", ...place }];
  const details = { version: 1, status: "answered", answers: [], comments };
  expect(renderResult({ details }, false, plain, { file: "a.diff" })).toBe(`On ${shown}: Why?`);
});
