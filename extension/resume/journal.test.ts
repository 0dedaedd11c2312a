import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { repairArguments } from "../../shared/repair/index.ts";
import { createAsk } from "../ask.ts";
import { openJournal } from "./journal.ts";

const CHOICE = { question: "Which?", options: ["A", "B"] };
const { questions } = repairArguments({ questions: [CHOICE, { question: "Drop it?", type: "confirm" }] });
const entry = (data) => ({ type: "custom", customType: "ask-web-drafts", data });

function start(asked, branch = [], timeout = undefined) {
  const journal = openJournal(asked, branch);
  const ask = createAsk({ questions: asked, timeout }, journal.drafts, true);
  journal.keep(ask, (data) => branch.push(entry(data)));
  return { ask, branch, edit: (index, fields) => ask.edit(index, { ...ask.drafts[index], ...fields }, "page") };
}

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

test("entries of version 1 open whole, but for a confirm's choice", () => {
  const key = "249485fe05ace1fc";
  const branch = [
    entry({
      version: 1,
      key,
      changes: { 0: { state: "answered", selected: [1] }, 1: { state: "answered", selected: [0] } },
    }),
    entry({ version: 1, key, changes: { 1: { note: "staging only" }, 2: { text: "a reply" } } }),
  ];
  expect(openJournal(questions, branch).drafts).toMatchObject([
    { state: "answered", selected: [1] },
    { state: "open", selected: [], note: "staging only" },
    { text: "a reply" },
  ]);
});

test("saves only what changed, within 2 s even of constant typing, and no images", () => {
  const { branch, edit } = start(questions);
  for (const note of ["a", "ab", "abc", "abcd"]) {
    edit(0, { note, images: [{ id: "x", name: "x.png" }] });
    vi.advanceTimersByTime(500);
  }
  edit(0, { selected: [1] });
  vi.advanceTimersByTime(2000);
  expect(branch.map(({ data }) => data.changes)).toEqual([
    { 0: { note: "ab" } },
    { 0: { note: "abcd" } },
    { 0: { selected: [1] } },
  ]);
});

test("an abort keeps the drafts, and a cancel spends them", () => {
  const first = start(questions.slice(0, 1));
  first.edit(0, { selected: [1], note: "why" });
  first.ask.abort();
  const second = start(questions.slice(0, 1), first.branch);
  expect(second.ask.drafts[0]).toMatchObject({ selected: [], note: "why" });
  second.ask.cancel("page");
  expect(openJournal(questions.slice(0, 1), first.branch).drafts[0].note).toBe("");
});

test("a timeout keeps 30 s from the last action, and may be longer than a timer can count", () => {
  const { ask } = start(questions, [], 5000);
  const patient = start(questions, [], 2 ** 32).ask;
  vi.advanceTimersByTime(4000);
  ask.touch();
  vi.advanceTimersByTime(29_999);
  expect(ask.signal.aborted).toBe(false);
  vi.advanceTimersByTime(1);
  expect([ask.signal.aborted, patient.signal.aborted]).toEqual([true, false]);
});
