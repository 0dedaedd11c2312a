import fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import { acceptDraft, blankDraft, slotsOf } from "../draft.ts";
import { repairArguments } from "../repair/index.ts";
import { formatResult } from "../result.ts";
import { fieldText } from "./choosing.ts";
import { createController } from "./controller.ts";
import { startSteps } from "./state.ts";

const SELECT = { question: "Which?", options: ["A", { label: "B", recommended: true }] };
const MULTI = { ...SELECT, type: "multiselect" };
const CONFIRM = { question: "Drop it?", type: "confirm", default: "yes" };
const TEXT = { question: "Name?" };
const LONG = { question: "Which?", options: Array.from({ length: 30 }, (_, index) => `Option ${index}`) };
const KEYS = {
  "⏎": { type: "next" },
  "⎋": { type: "escape" },
  "↓": { type: "move", by: 1 },
  "↑": { type: "move", by: -1 },
};

function open(given, review = given.length > 1) {
  const { questions } = repairArguments({ questions: given });
  const sent = [];
  const controller = createController(startSteps(questions, slotsOf(questions).map(blankDraft), review), {
    edit() {},
    send: (drafts) => sent.push(formatResult(questions, { status: "answered", drafts }).content[0].text),
    cancel: (message) => sent.push(`cancel ${message}`),
    changed() {},
  });
  /** Types as a surface would: into the open text box, if there is one. */
  function type(keys) {
    for (const key of keys) {
      const { field, step } = controller.steps;
      const typed = field
        ? { type: "edit", field, text: fieldText(controller.steps, field) + key }
        : { type: "key", key };
      controller.dispatch(key === "⇥" ? { type: "go", step: step + 1 } : (KEYS[key] ?? typed));
    }
    return sent;
  }
  return { controller, type };
}

afterEach(() => vi.useRealTimers());

describe("stray typing", () => {
  test.each(["⏎", "also fix the tests⏎", "1 more thing⏎", "just do it⏎", "yes⏎⏎", " ⏎", "12x⏎", "1.⏎", "10⏎"])(
    "%j approves no confirm",
    (keys) => expect(open([CONFIRM]).type(keys)).toEqual([]),
  );

  test.each(["1 replica", "3 replicas", "7 replicas", "12 replicas", "2nd", "10"])("%j is text in a select", (text) => {
    expect(open([SELECT]).type(`${text}⏎`)).toEqual([`1 -> (custom) "${text}"`]);
  });

  test("the digit of Other does not become part of its text", () => {
    expect(open([SELECT]).type("3DuckDB⏎")).toEqual(['1 -> (custom) "DuckDB"']);
  });

  test("on the review, it does not send", () => {
    const { type } = open([SELECT, CONFIRM]);
    expect(type("1⏎1⏎just do it⏎")).toEqual([]);
    expect(type("⏎")).toEqual(["1 -> A\n2 -> yes"]);
  });

  test("after an arrow, letters on a confirm are a note", () => {
    expect(open([CONFIRM]).type("↓↓not yet⏎")).toEqual(['1 -> no (note: "not yet")']);
  });
});

test("Esc leaves Other, and its text survives another choice", () => {
  const { controller, type } = open([SELECT]);
  type("Duck⎋1");
  expect(controller.steps.drafts[0]).toMatchObject({ selected: [0], other: false, text: "Duck" });
  expect(type("↑⏎")).toEqual(['1 -> (custom) "Duck"']);
});

test("a filter narrows the list, and takes back a choice that it hides", () => {
  expect(open([LONG]).type("on 27↓⏎")).toEqual(["1 -> Option 27"]);
  expect(open([LONG]).type("↓on 27⏎")).toEqual([]);
  expect(open([LONG]).type("none of these↓⏎")).toEqual(['1 -> (custom) "none of these"']);
});

test("neither browsing nor an untouched default is an answer", () => {
  const { controller, type } = open([{ ...TEXT, default: "app" }, SELECT]);
  type("⇥↓⎋");
  expect(controller.steps.drafts.map((draft) => draft.state)).toEqual(["open", "open", "open"]);
  expect(type("⇥⇥⏎")).toEqual(["1 -> (skipped)\n2 -> A"]);
});

test("a send does not drop a half-made answer", () => {
  const { controller, type } = open([SELECT, TEXT]);
  type("1⏎half⎋");
  controller.dispatch({ type: "go", step: 2 });
  expect(type("⏎")).toEqual([]);
  expect(type("⏎⏎")).toEqual(['1 -> A\n2 -> "half"']);
});

test("without a review, the last question leads to those still open", () => {
  const { type } = open([SELECT, SELECT], false);
  expect(type("⇥1⏎")).toEqual([]);
  expect(type("2⏎⏎")).toEqual(["1 -> B\n2 -> A"]);
});

test("recommendations cover unanswered choices, and never a confirm", () => {
  const { controller, type } = open([SELECT, SELECT, MULTI, CONFIRM]);
  type("1⏎⇥⇥");
  controller.dispatch({ type: "delegate" });
  type("⇥");
  controller.dispatch({ type: "acceptRecommended" });
  expect(type("⏎")).toEqual(['1 -> A\n2 -> B\n3 -> ["B"]\n4 -> (skipped)']);
});

test("over-long text is kept, and not sent", () => {
  const { controller, type } = open([TEXT]);
  controller.dispatch({ type: "edit", field: "text", text: "x".repeat(100_002) });
  expect(type("⏎")).toEqual([]);
  expect(controller.steps.hint).toContain("Too long by 2");
  expect(controller.steps.drafts[0].text).toHaveLength(100_002);
});

test("a remote edit waits for a pause in the field being typed in, and loses to more typing", () => {
  vi.useFakeTimers();
  const { controller, type } = open([TEXT]);
  const remote = (text) => controller.receive(0, { ...controller.steps.drafts[0], text, note: "theirs" });
  type("mi");
  remote("other");
  expect(controller.steps.drafts[0]).toMatchObject({ text: "mi", note: "theirs" });
  type("ne");
  vi.runAllTimers();
  expect(controller.steps.drafts[0].text).toBe("mine");
  type("!");
  remote("later");
  vi.runAllTimers();
  expect(controller.steps.drafts[0].text).toBe("later");
});

test("any keys leave drafts that the server accepts unchanged", () => {
  const keys = fc.array(fc.constantFrom(..."⏎⎋↓↑⇥123 a0"), { maxLength: 60, size: "max" });
  const property = fc.property(keys, (typed) => {
    const { controller, type } = open([SELECT, MULTI, CONFIRM, LONG, TEXT]);
    type(typed);
    slotsOf(controller.steps.questions).forEach((question, index) => {
      expect(acceptDraft(question, controller.steps.drafts[index])).toEqual(controller.steps.drafts[index]);
    });
  });
  fc.assert(property, { seed: 2, numRuns: 2000 });
});
