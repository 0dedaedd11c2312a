// The rules of input, for every kind of question, through the keys of both surfaces.
import { initTheme } from "@mariozechner/pi-coding-agent";
import fc from "fast-check";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { scaled } from "../scripts/property-runs.ts";
import { createAsk } from "../server/store/testing.ts";
import { isApproval, withVerdict } from "../shared/ask/approval.ts";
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
const APPROVE = { question: "The plan?", options: ["✅ `Approve` it", "Revise", "Reject"] };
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
  return createAsk(withVerdict(repairArguments({ questions, context })), { hasRecap: questions.length > 1 });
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
      fc.pre(blank.controller.steps.step === 1 && first.controller.steps.step === 1);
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

  test("a stray character and Backspace change no answer, wherever they come and with or without pauses", () => {
    const given = fc.constantFrom(
      ...[...KINDS, APPROVE].flatMap((question) => [[question], [question, CONFIRM]]),
      Array(4).fill(SELECT),
      [CONFIRM, { ...SECRET, when: { question: 1, is: "yes" } }],
    );
    const script = fc.array(fc.constantFrom(..."1122335yn esa……⏎⏎⏎⎋⌫↓↑→⇲✎⇑≡"), { maxLength: 14, size: "max" });
    const slip = fc.record({
      at: fc.nat(),
      character: fc.constantFrom(..."mwy1239,é語😀"),
      before: fc.constantFrom("", "…"),
      between: fc.constantFrom("", "…"),
      after: fc.constantFrom("", "…"),
    });
    function outcomeOf(questions, keys) {
      const ask = askOf(questions);
      const { controller, type } = show(ask);
      type(keys);
      const { drafts, unsent, step } = controller.steps;
      return { drafts, unsent: Object.values(unsent), step, ended: ask.signal.aborted };
    }
    const property = fc.property(given, script, slip, (questions, keys, { at, character, before, between, after }) => {
      // In a list a digit answers a row, and a pause after it ends the run even if the digit is then taken back.
      fc.pre(!(questions.length === 4 && between && /\d/.test(character)));
      const place = at % (keys.length + 1);
      const start = keys.slice(0, place).join("") + before;
      const end = `${after}${keys.slice(place).join("")}⏎`;
      expect(outcomeOf(questions, `${start}${character}${between}⌫${end}`)).toEqual(outcomeOf(questions, start + end));
    });
    fc.assert(property, { numRuns: scaled(600) });
  });

  test("no Yes or Approve has words that were typed after its pick, unless the note key opened them", () => {
    const PICKS = ["1", "y", "yes", "↓", "↑", " ", "click", "elsewhere"];
    const WORDS = ["no, keep it", "m", "but", "45", "語", "paste"];
    const given = fc.constantFrom(
      CONFIRM,
      withOther(CONFIRM),
      YES_NO,
      APPROVE,
      ...["(Recommended) Proceed", "Accept all", "1. Allow once", "Yes please"].map((label) => ({
        question: "Go?",
        options: [label, "Stop"],
      })),
    );
    const input = fc.constantFrom(...PICKS, ...WORDS, ...WORDS, ..."2n………⌫⌫⌧⏎⎋⎋✎⇲↶");
    let sent = 0;
    const property = fc.property(
      given,
      fc.boolean(),
      fc.array(input, { maxLength: 14, size: "max" }),
      (question, alone, inputs) => {
        const ask = askOf(alone ? [question] : [question, TEXT]);
        const { controller, type } = show(ask);
        /** The notes that were there at a pick, or were written in a box that the note key opened. */
        const allowed = [""];
        let byNoteKey = false;
        for (const [count, keys] of [...inputs, "⏎"].entries()) {
          if (keys === "click") controller.dispatch({ type: "pick", row: 0 });
          else if (keys === "paste" && !controller.steps.field)
            controller.dispatch({ type: "paste", text: "wait", at: performance.now() });
          else if (keys === "elsewhere") {
            const change = { field: "choice", of: 0, value: { state: "open", selected: [0], other: false } };
            ask.edit(
              [{ change, revision: `other/${count + 1}`, seen: ask.state.revisions["choice 0"] ?? "" }],
              "other",
            );
          } else type(keys);
          const [draft] = ask.state.drafts;
          byNoteKey = controller.steps.field === "note" && (byNoteKey || keys === "✎");
          if (byNoteKey || PICKS.includes(keys)) allowed.push(draft.note);
          if (draft.selected.includes(0)) expect(allowed).toContain(draft.note);
          if (!ask.signal.aborted) continue;
          if (draft.selected.includes(0)) sent++;
          break;
        }
      },
    );
    fc.assert(property, { numRuns: scaled(600) });
    expect(sent).toBeGreaterThan(0);
  });

  test.each([
    [CONFIRM, "y…no, keep it⏎", { state: "open", selected: [], note: "no, keep it" }],
    [CONFIRM, "y…maybe⌧n⏎", { state: "answered", selected: [1], note: "" }],
    [CONFIRM, "y✎on Monday⏎", { state: "answered", selected: [0], note: "on Monday" }],
    [APPROVE, "1…not yet⏎", { selected: [], text: "not yet", note: "" }],
    [APPROVE, "↓ …not yet⏎", { selected: [], text: "not yet", note: "" }],
    [APPROVE, "2…shorter⏎", { selected: [1], note: "shorter" }],
    [MULTI, "1…↑↑ ⌫2⏎", { selected: [0, 1], other: false }],
  ])("%#: in %j, %s gives %j", (question, keys, answer) => {
    const { controller, type } = show(askOf([question, SELECT]));
    type(keys);
    expect(answerOf(controller)).toMatchObject(answer);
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
    [PREFILLED, "8⌫⏎", "3000"],
    [TEXT, "30 s⏎1⏎1⏎60 s⏎", "60 s"],
    [TEXT, "日本語⏎⎋英語⏎", "英語"],
    [TEXT, "two words⏎⎋→!⏎", "two words!"],
    [TEXT, "half done⇲1⏎→!⏎", "half done!"],
    [TEXT, "same⏎⎋same⏎", "same"],
    [SELECT, "#2⏎", "#2"],
  ])("%#: in %j, %s gives %s", (question, keys, text) => {
    const { controller, type } = show(askOf([question, SELECT]));
    type(keys);
    expect(answerOf(controller)).toMatchObject({ state: "answered", text });
  });
});
