import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { createAsk } from "../../../shared/ask/ask.ts";
import { repairArguments } from "../../../shared/repair/index.ts";
import { createController } from "../../../shared/steps/controller.ts";
import { ownKeys } from "../../../shared/steps/own-keys.ts";
import { keepJournal } from "./journal.ts";
import { readJournal } from "./read-journal.ts";
import { restore } from "./restore.ts";

const CHOICE = { question: "Which?", options: ["A", "B"] };
const DROP = { question: "Drop it?", type: "confirm" };
const NAME = { question: "Name?", default: "app" };
const THREE = { questions: [CHOICE, DROP, NAME], context: "Staging" };
const PROMPT = { type: "message", message: { role: "user", content: [] } };
const COMMENT = { source: "context", line: 1, quote: "Staging", text: "Really?" };
const entry = (data) => ({ type: "custom", customType: "ask-web-drafts", data: JSON.parse(JSON.stringify(data)) });

function start(args, branch = [], append = (data) => branch.push(entry(data))) {
  const questionnaire = repairArguments(args);
  const ask = createAsk(questionnaire, {
    review: true,
    restored: restore(questionnaire, readJournal(branch, questionnaire)),
  });
  const failed = vi.fn();
  keepJournal(ask, append, failed);
  const controller = createController(ask.state, "me", {
    edit: (edits) => ask.edit(edits, "me"),
    end: (ending) => ask.end(ending, "me"),
    changed() {},
    ownKeys,
  });
  function act(...actions) {
    for (const action of actions) controller.dispatch(action);
    ask.touch(controller.steps.step);
  }
  return { ask, branch, act, failed, steps: controller.steps };
}

const NEXT = { type: "next" };
const write = (text, field = "text") => ({ type: "edit", field, text, at: 0 });

/** Answers all three, with a comment, and ends on the review. */
function answered() {
  const first = start(THREE);
  first.act(
    { type: "pick", row: 1 },
    NEXT,
    { type: "pick", row: 0 },
    write("only there", "note"),
    NEXT,
    write("crux"),
    NEXT,
  );
  first.act({ type: "comment", id: "c1", comment: COMMENT });
  return first;
}

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

test("entries of version 1 open whole, but for a confirm's choice, and a damaged one is ignored", () => {
  const v1 = (changes) => entry({ version: 1, key: "249485fe05ace1fc", changes });
  const branch = [
    v1({ 0: { state: "answered", selected: [1] }, 1: { state: "answered", selected: [0] } }),
    v1({ 0: { selected: [{ toString: null }] } }),
    v1({ 1: { note: "staging only" }, 2: { text: "a reply" } }),
  ];
  expect(start({ questions: [CHOICE, DROP] }, branch).steps).toMatchObject({
    drafts: [
      { state: "answered", selected: [1] },
      { state: "open", selected: [], note: "staging only" },
    ],
    reply: "a reply",
    step: 1,
  });
});

test("entries of version 1 whose call is now read differently offer their text, and only to that call", () => {
  const call = { type: "message", message: { role: "assistant", content: [{ type: "toolCall" }] } };
  const branch = [call, entry({ version: 1, key: "another", changes: { 0: { selected: [1], note: "mine" } } })];
  expect(start(THREE, [...branch]).steps).toMatchObject({
    drafts: [{ selected: [] }, {}, {}],
    offers: [{ text: "mine" }],
  });
  expect(start(THREE, [...branch, call]).steps.offers).toEqual([]);
});

test("a comment that grows is not stored again", () => {
  const { branch, act } = start(THREE);
  for (const text of ["Really?", "Really? Why?"]) {
    act({ type: "comment", id: "c1", comment: { ...COMMENT, text } });
    vi.advanceTimersByTime(1000);
  }
  expect(branch[1].data.changes).toEqual([["comment", "c1", 7, 0, " Why?"]]);
  expect(start(THREE, branch).steps.comments.c1.text).toBe("Really? Why?");
});

test("the same ask gets its drafts as they were, but not its confirm, and never opens on the review", () => {
  const { ask, branch } = answered();
  ask.abort();
  expect(start(THREE, branch).steps).toMatchObject({
    restored: true,
    step: 2,
    drafts: [
      { state: "answered", selected: [1] },
      { state: "open", selected: [], note: "only there" },
      { state: "answered", text: "crux" },
    ],
    comments: { c1: COMMENT },
  });
});

test.each([
  ["another context", { ...THREE, context: "Production" }, []],
  ["a prompt since", THREE, [PROMPT]],
  ["one more question", { ...THREE, questions: [...THREE.questions, { question: "More?" }] }, []],
])("after %s, each question is filled in but open", (_, args, since) => {
  const { ask, branch } = answered();
  ask.abort();
  const { steps } = start(args, [...branch, ...since]);
  expect(steps.step).toBe(0);
  expect(steps.drafts.slice(0, 3)).toMatchObject([
    { state: "open", selected: [1] },
    { selected: [] },
    { state: "open", text: "crux" },
  ]);
});

test("the choice of a one-question ask never comes back, and text is only offered over a new prefill", () => {
  const { ask, branch } = answered();
  ask.abort();
  expect(start({ questions: [CHOICE] }, branch).steps.drafts[0].selected).toEqual([]);
  const { steps } = start({ questions: [{ ...NAME, default: "new" }] }, branch);
  expect(steps.drafts[0].text).toBe("new");
  expect(steps.offers).toContainEqual(expect.objectContaining({ text: "crux", into: { step: 0, field: "text" } }));
});

test("Reply instead keeps the answers and the place, and not what was sent", () => {
  const { branch, act } = answered();
  act({ type: "go", step: 1 }, { type: "reply" }, { type: "editReply", text: "Why?" }, NEXT);
  const { ask, steps } = start(THREE, branch);
  expect(ask.afterReply).toBe(true);
  expect(steps).toMatchObject({
    step: 1,
    reply: "",
    offers: [],
    drafts: [{ state: "answered" }, {}, { text: "crux" }],
  });
  expect(steps.comments).toEqual({});
});

test("after a cancel only typed text is offered, and an answer spends everything", () => {
  const { branch, act } = answered();
  act({ type: "confirmCancel" });
  const second = start(THREE, branch);
  expect(second.steps).toMatchObject({ restored: false, drafts: [{ selected: [] }, { note: "" }, { text: "app" }] });
  expect(second.steps.offers.map(({ text }) => text)).toEqual(["only there", "crux", "> Staging\nReally?"]);
  second.act({ type: "go", step: 3 }, NEXT);
  expect(start(THREE, branch).steps).toMatchObject({ restored: false, offers: [] });
});

test("drafts outlast an ask that nobody touched, and can be cleared", () => {
  const { ask, branch } = answered();
  ask.abort();
  start(THREE, branch).ask.abort();
  const third = start(THREE, branch);
  expect(third.steps.drafts[2].text).toBe("crux");
  third.act({ type: "startOver" });
  third.ask.abort();
  expect(start(THREE, branch).steps.restored).toBe(false);
});

test("20,000 characters at 5 a second grow the session by under 1 MB", () => {
  const { branch, act } = start({ questions: [NAME] });
  let text = "";
  while (text.length < 20_000) {
    text += "the quick fox "[text.length % 14];
    act(write(text));
    vi.advanceTimersByTime(200);
  }
  act(write(text.replace("quick", "🦊")));
  vi.advanceTimersByTime(1000);
  const added = { id: "aabb5562", parentId: "ecd2d740", timestamp: new Date().toISOString() };
  expect(branch.map((saved) => JSON.stringify({ ...saved, ...added })).join("\n").length).toBeLessThan(1_000_000);
  expect(start({ questions: [NAME] }, branch).steps.drafts[0].text).toBe(text.replace("quick", "🦊"));
});

test("what a save fails to write goes with the next", () => {
  const branch = [];
  const append = vi.fn((data) => branch.push(entry(data)));
  const { act, failed } = start({ questions: [NAME] }, branch, append);
  for (const text of ["one", "one two", "one two three"]) {
    if (text === "one two") append.mockImplementationOnce(() => JSON.parse("full disk"));
    act(write(text));
    vi.advanceTimersByTime(1000);
  }
  expect(failed).toHaveBeenCalledOnce();
  expect(start({ questions: [NAME] }, branch).steps.drafts[0].text).toBe("one two three");
});

test("a timeout keeps 30 s from the last action, and may be longer than a timer can count", () => {
  const [{ ask }, { ask: patient }] = [5000, 2 ** 32].map((timeout) => start({ ...THREE, timeout }));
  vi.advanceTimersByTime(4000);
  ask.touch();
  vi.advanceTimersByTime(29_999);
  expect(ask.signal.aborted).toBe(false);
  vi.advanceTimersByTime(1);
  expect([ask.signal.aborted, patient.signal.aborted]).toEqual([true, false]);
});
