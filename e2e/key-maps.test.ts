// The rules of input, for every kind of question, through the keys of both surfaces.
import { initTheme } from "@mariozechner/pi-coding-agent";
import fc from "fast-check";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { scaled } from "../scripts/property-runs.ts";
import { isApproval, withVerdict } from "../shared/ask/approval.ts";
import { createAsk } from "../shared/ask/ask.ts";
import { choiceOf, customText } from "../shared/ask/draft.ts";
import { repairArguments } from "../shared/repair/index.ts";
import { SIGNS, SURFACES } from "./support/key-maps.ts";

initTheme("dark");
beforeEach(() => {
  vi.useFakeTimers();
  vi.stubGlobal("matchMedia", () => ({ matches: false }));
});
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

const SELECT = { question: "Which?", options: ["a", "B (Recommended)", "C"] };
const CONFIRM = { question: "Drop it?", type: "confirm", default: "yes" };
const YES_NO = { question: "Go on?", options: ["Yes (Recommended)", "No"] };
const RANK = { ...SELECT, type: "rank" };
const MULTI = { ...SELECT, type: "multiselect" };
const SECRET = { question: "Token?", type: "secret" };
const TEXT = { question: "Port?" };
const PREFILLED = { ...TEXT, default: "3000" };
const REPLICAS = { question: "How many?", options: ["1 replica", "2 replicas", "Autoscale"] };
const LONG = { question: "Which?", options: [..."abcdefghijk"] };
const withOther = (question) => ({ ...question, allow_custom: true });
const REPEATABLE = [
  SELECT,
  REPLICAS,
  YES_NO,
  CONFIRM,
  withOther(CONFIRM),
  RANK,
  withOther(RANK),
  SECRET,
  TEXT,
  PREFILLED,
];
const KINDS = [...REPEATABLE, MULTI, LONG];
const PLAN = Array.from({ length: 40 }, (_, line) => `- step ${line}`).join("\n");

const keysFrom = (keys, maxLength) =>
  fc.array(fc.constantFrom(...keys), { minLength: 1, maxLength, size: "max" }).map((some) => some.join(""));
const word = keysFrom("11223350a#", 3);
const run = fc.oneof(word, keysFrom("123 ,a", 4), fc.constantFrom("y", "yes", "n", "No", "not yet"));

function askOf(questions, context?) {
  return createAsk(withVerdict(repairArguments({ questions, context })), { review: questions.length > 1 });
}

function answerOf({ steps }) {
  const [draft] = steps.drafts;
  return { ...choiceOf(draft), text: customText(steps.questions[0], draft), note: draft.note };
}

describe.each(SURFACES)("%s", (_, show) => {
  /** Each starts on the second question, with the first one answered, and gives the surface that is back at it. */
  const WAYS_BACK = {
    escape: (_ask, shown) => shown.type("⎋"),
    back: (_ask, shown) => shown.controller.dispatch({ type: "turn", by: -1 }),
    change: (_ask, shown) => shown.type("1⏎1⏎"),
    "change again": (_ask, shown) => shown.type("1⏎1⏎⎋1⏎"),
    "next again": (_ask, shown) => shown.type("⎋⏎⎋"),
    reload(ask) {
      const fresh = show(ask);
      fresh.controller.dispatch({ type: "go", step: 0 });
      return fresh;
    },
  };

  test("a run that answers a blank question gives the same answer on any later visit", () => {
    const compared = new Set();
    const ways = fc.constantFrom(...Object.keys(WAYS_BACK));
    const property = fc.property(fc.constantFrom(...REPEATABLE), run, run, ways, (question, earlier, keys, way) => {
      const blank = show(askOf([question, SELECT]));
      blank.type(`${keys}⏎`);
      const ask = askOf([question, SELECT]);
      const first = show(ask);
      first.type(`${earlier}⏎`);
      // A text of several words keeps its caret at the end.
      const isProse = !question.options && !question.type && earlier.includes(" ");
      fc.pre(blank.controller.steps.step === 1 && first.controller.steps.step === 1 && !isProse);
      const again = WAYS_BACK[way](ask, first) ?? first;
      expect(again.controller.steps.step).toBe(0);
      again.type(`${keys}⏎`);
      expect(answerOf(again.controller)).toEqual(answerOf(blank.controller));
      compared.add(question);
    });
    fc.assert(property, { numRuns: scaled(400) });
    expect(compared.size).toBeGreaterThanOrEqual(Math.min(REPEATABLE.length, scaled(REPEATABLE.length)));
  });

  test("no keys in a document change an answer or send, until the question is reached", () => {
    const keys = keysFrom([..."112 yn/jkN…", ...Object.keys(SIGNS)], 16);
    const given = fc.constantFrom(...KINDS.map((question) => [question]), Array(4).fill(SELECT), [CONFIRM, TEXT]);
    const property = fc.property(given, fc.boolean(), keys, (questions, picked, typed) => {
      const ask = askOf(questions, PLAN);
      const { controller, type, isReading } = show(ask);
      if (picked) controller.dispatch({ type: "key", text: "1", at: performance.now() });
      const { drafts, step } = controller.steps;
      expect(isReading()).toBe(true);
      for (const key of typed) {
        type(key);
        expect([controller.steps.drafts, controller.steps.step, ask.signal.aborted]).toEqual([drafts, step, false]);
        if (!isReading()) return void expect("⏎⎋").toContain(key);
      }
    });
    fc.assert(property, { numRuns: scaled(150) });
  });

  test("nothing but an explicit choice gives an approval", () => {
    const stray = fc.constantFrom(..."⏎⏎⏎⎋⇲≡⤼☆↶⇑…2", "15…", "1 more…", "yes but…", "yet…", "#1…", "↓⇲", "↑↑⇲");
    const given = fc.constantFrom(
      ...[CONFIRM, withOther(CONFIRM), YES_NO].flatMap((question) => [
        [question, SELECT],
        [TEXT, question],
      ]),
      Array(4).fill(YES_NO),
    );
    const property = fc.property(given, fc.array(stray, { maxLength: 20, size: "max" }), (questions, runs) => {
      const ask = askOf(questions);
      const { controller, type } = show(ask);
      for (const keys of runs) {
        // Alt+G does not leave a prompt, where an arrow and Enter are a choice of their own.
        if (!controller.steps.prompt || !/[↓↑]/.test(keys)) type(keys);
        expect(ask.questions.filter((question, step) => isApproval(question, ask.state.drafts[step]))).toEqual([]);
      }
    });
    fc.assert(property, { numRuns: scaled(300) });
    for (const keys of ["1⏎", "y⏎", "yes⏎", "↓⏎"]) {
      const ask = askOf([CONFIRM]);
      show(ask).type(keys);
      expect([ask.signal.aborted, isApproval(ask.questions[0], ask.state.drafts[0])]).toEqual([true, true]);
    }
  });

  test("undo brings back the text that a key replaced, but never a secret, and the ask does not keep it", () => {
    const kinds = fc.constantFrom(
      SELECT,
      REPLICAS,
      MULTI,
      withOther(CONFIRM),
      withOther(RANK),
      TEXT,
      PREFILLED,
      SECRET,
    );
    const property = fc.property(kinds, word, word, fc.constantFrom("⎋", "1⏎1⏎"), (question, one, other, back) => {
      const ask = askOf([question, SELECT]);
      const { controller, type } = show(ask);
      const text = () => controller.steps.drafts[0].text;
      type(`old${one}⏎${back}fresh${other}`);
      expect(text()).toBe(`fresh${other}`);
      expect(JSON.stringify(ask.state)).not.toContain(`"old${one}`);
      type("↶");
      expect(text()).toBe(question === SECRET ? `fresh${other}` : `old${one}`);
      type(question === PREFILLED ? "↶↶" : "↶");
      expect(text()).toBe(`fresh${other}`);
    });
    fc.assert(property, { numRuns: scaled(150) });
  });

  test.each([
    [PREFILLED, "8080⏎", "8080"],
    [PREFILLED, "8080↶⏎", "3000"],
    [PREFILLED, "→1⏎", "30001"],
    [PREFILLED, "⌫80⏎", "80"],
    [PREFILLED, "300⌫00⏎", "3000"],
    [PREFILLED, "30001⏎", "30001"],
    [TEXT, "two words⏎⎋!⏎", "two words!"],
    [TEXT, "日本語⏎⎋!⏎", "日本語!"],
    [TEXT, "same⏎⎋same⏎", "same"],
    [SELECT, "#2⏎", "#2"],
  ])("%#: in %j, %s gives %s", (question, keys, text) => {
    const { controller, type } = show(askOf([question, SELECT]));
    type(keys);
    expect(answerOf(controller)).toMatchObject({ state: "answered", text });
  });
});
