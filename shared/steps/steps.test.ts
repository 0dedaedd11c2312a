import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { scaled } from "../../scripts/property-runs.ts";
import { createAsk } from "../../server/store/testing.ts";
import { askedSteps } from "../ask/asked.ts";
import { isPossible } from "../ask/draft.ts";
import { choicesOf, kindOf } from "../kinds/index.ts";
import { repairArguments } from "../repair/index.ts";
import { formatResult } from "../result/result.ts";
import { fieldText } from "./choosing.ts";
import { createController } from "./controller.ts";
import { questionNotice } from "./progress.ts";
import { recapLine, recapWarning, sendLabel } from "./recap.ts";
import { visibleRows } from "./rows.ts";

const SELECT = { question: "Which?", options: ["A", { label: "B", recommended: true }, "C"] };
const MULTI = { ...SELECT, type: "multiselect" };
const CONFIRM = { question: "Drop it?", type: "confirm", default: "yes" };
const TEXT = { question: "Name?" };
const NUMBERS = { question: "Months?", options: ["9", "12", "15"] };
const REPLICAS = { question: "How many?", options: ["1 replica", "2 replicas", "Autoscale"] };
const LONG = { question: "Which?", options: Array.from({ length: 200 }, (_, index) => `#${101 + index}`) };
const LANDS = {
  question: "Where?",
  type: "multiselect",
  options: [..."ABCDEFGHIJ", "France", "Côte d’Ivoire", "Finland"],
};
const RANK = { ...SELECT, type: "ranking" };
const SECRET = { question: "Token?", isSecret: true };
const LIST = Array(4).fill(SELECT);
const after = (question, is, asked = SELECT) => ({ ...asked, when: { question, is } });
const KEYS = {
  "→": { type: "across", by: 1 },
  "←": { type: "across", by: -1 },
  "⇑": { type: "shift", by: -1 },
  "⇓": { type: "shift", by: 1 },
  "≡": { type: "fill", with: "same" },
  "⇲": { type: "recap" },
  "⏎": { type: "next" },
  "⎋": { type: "escape" },
  "↓": { type: "move", by: 1 },
  "↑": { type: "move", by: -1 },
  "⇥": { type: "turn", by: 1 },
  "⇤": { type: "turn", by: -1 },
  "⤼": { type: "skip" },
  "✎": { type: "focus", field: "note" },
  "↶": { type: "undo" },
  "☞": { type: "endRun" },
};

/** One surface on a real ask. In `type`, … is a pause of 3 s and ☞ a click on nothing. */
function open(given, hasRecap = given.length > 1) {
  const questionnaire = repairArguments({ questions: given });
  const ask = createAsk(questionnaire, { hasRecap });
  const sent = [];
  ask.subscribe(({ outcome }) => outcome && sent.push(formatResult(ask.questions, outcome).content[0].text));
  const controller = createController(ask.state, "me", {
    edit(edits) {
      expect(ask.edit(edits)).toBeUndefined();
      controller.saved(edits.map(({ revision }) => revision));
    },
    end: (endRequest) => expect(ask.end(endRequest, "me")).toBeUndefined(),
    changed() {},
  });
  ask.subscribe(({ updates }) => updates && controller.receive(updates));
  let at = 0;
  function actionOf(key) {
    const { field, prompt } = controller.steps;
    if (!field || prompt) return key === "⌫" ? { type: "backspace", at } : { type: "key", text: key, at };
    const held = fieldText(controller.steps, field);
    return { type: "edit", field, text: key === "⌫" ? held.slice(0, -1) : held + key, at };
  }
  function type(keys) {
    for (const key of keys) {
      at += key === "…" ? 3000 : 100;
      if (key !== "…" && sent.length === 0) controller.dispatch(KEYS[key] ?? actionOf(key));
    }
    return sent;
  }
  return { ask, controller, type };
}

test.each([
  [CONFIRM, "15⏎", undefined],
  [CONFIRM, "1…5⏎", undefined],
  [CONFIRM, "15⌫⏎", "yes"],
  [CONFIRM, "y…m⌫n⏎", "no"],
  [CONFIRM, "y…maybe…⌫⌫⌫⌫⌫…n⏎", "no"],
  [CONFIRM, "n…m⌫y⏎", "yes"],
  [CONFIRM, "y…m⌫⏎", "yes"],
  [CONFIRM, "n✎m⌫y⏎", 'no (note: "y")'],
  [SELECT, "w⌫2⏎", "B"],
  [SELECT, "2G…⌫FA⏎", '(custom) "2FA"'],
  [SELECT, "↑w⌫2⏎", '(custom) "2"'],
  [MULTI, "1e⌫3⏎", '["A","C"]'],
  [MULTI, "1egg⌫⌫⌫3⏎", '["A","C"]'],
  [RANK, "3e⌫1⏎", '(ranked) ["C","A"]'],
  [LONG, "↓x⌫↓⏎", "#102"],
  [CONFIRM, "↓not yet⏎", undefined],
  [CONFIRM, "2…not yet⏎", 'no (note: "not yet")'],
  [CONFIRM, "↓↓ …not yet⏎", 'no (note: "not yet")'],
  [{ ...CONFIRM, allow_custom: true }, "Yes⏎", "yes"],
  [{ ...CONFIRM, allow_custom: true }, "↑yes⏎", '(custom) "yes"'],
  [{ ...CONFIRM, allow_custom: true }, "yes, but⏎", '(custom) "yes, but"'],
  [CONFIRM, "y⏎", "yes"],
  [CONFIRM, "NO ⏎", "no"],
  [CONFIRM, "ye⏎", undefined],
  [CONFIRM, "yes but⏎", undefined],
  [CONFIRM, "n…too risky⏎", 'no (note: "too risky")'],
  [SELECT, "2 ⏎", "B"],
  [SELECT, "2 x⏎", '(custom) "2 x"'],
  [MULTI, "2… ⏎", '["B"]'],
  [REPLICAS, "3⏎", '(custom) "3"'],
  [REPLICAS, "2⏎", "2 replicas"],
  [SELECT, "4096⏎", '(custom) "4096"'],
  [SELECT, "12⏎", '(custom) "12"'],
  [SELECT, "1…2⏎", "B"],
  [SELECT, "2…batch it⏎", 'B (note: "batch it")'],
  [SELECT, "2…3 at a time⏎", 'B (note: "3 at a time")'],
  [SELECT, "↓batch it⏎", '(custom) "batch it"'],
  [SELECT, "↑2⏎", '(custom) "2"'],
  [SELECT, "B⏎", "B"],
  [SELECT, "Duck⎋↓1⏎", "A"],
  [SELECT, "Duck⎋↓1↑⏎", '(custom) "Duck"'],
  [NUMBERS, "↑16⏎", '(custom) "16"'],
  [NUMBERS, "12⏎", "12"],
  [NUMBERS, "1⏎", '(custom) "1"'],
  [NUMBERS, "↓ …16⏎", '(custom) "16"'],
  [{ question: "How many?", options: ["1 node", "2 nodes"] }, "2⏎", "2 nodes"],
  [MULTI, "2FA⏎", '[] (custom) "2FA"'],
  [MULTI, "3, 1⏎", '["A","C"]'],
  [MULTI, "13⌫⏎", '["A"]'],
  [MULTI, "1…2FA⏎", '["A"] (custom) "2FA"'],
  [MULTI, "1…B⏎", '["A","B"]'],
  [RANK, "3 1⏎", '(ranked) ["C","A"]'],
  [RANK, "⏎", undefined],
  [RANK, "3123⏎", '(ranked) ["A","B"]'],
  [RANK, "312⇑⇑⇑⇓⏎", '(ranked) ["C","B","A"]'],
  [RANK, "2…3 is close⏎", '(ranked) ["B"] (note: "3 is close")'],
  [{ ...RANK, allow_custom: true }, "2…A⏎", '(ranked) ["B","A"]'],
  [LONG, "153⏎", undefined],
  [LONG, "153⏎⏎", "#153"],
  [LONG, "153↓⏎", "#153"],
  [LONG, "↓15⏎⏎", undefined],
  [LONG, "↓153⎋⏎", "#101"],
  [LONG, "none of these↓⏎", '(custom) "none of these"'],
  [LANDS, "↓ …france⏎", undefined],
  [LANDS, "↓ …france⏎⏎", '["A","France"]'],
  [LANDS, "↓ …fin↓⏎⏎", '["A","Finland"]'],
  [LANDS, "cote d'iv⏎⏎", '["Côte d’Ivoire"]'],
])("%# %j: %s gives %s", (question, keys, line) => {
  expect(open([question]).type(keys)).toEqual(line ? [`1 -> ${line}`] : []);
});

test("a paste is text, and takes back the digit straight before it", () => {
  const { controller, type } = open([SELECT]);
  type("1");
  controller.dispatch({ type: "paste", text: "2", at: 150 });
  expect(type("⏎")).toEqual(['1 -> (custom) "12"']);
});

test.each([
  [CONFIRM, "y…maybe not", "n⏎", "no"],
  [SELECT, "2FA", "3⏎", "C"],
  [SELECT, "1…15", "⏎", "A"],
  [MULTI, "1…23 more", "2⏎", '["A","B"]'],
  [SELECT, "1…why⎋not", "⏎", "A"],
])("%#: erasing a whole box at once goes back to before the typing", (question, typed, then, line) => {
  const { controller, type } = open([question]);
  type(`${typed}☞`);
  controller.dispatch({ type: "edit", field: controller.steps.field, text: "", at: 60_000 });
  expect(type(`…${then}`)).toEqual([`1 -> ${line}`]);
});

test("Backspace keeps what another surface changed meanwhile", () => {
  const { ask, type } = open([SELECT, SELECT]);
  type("1…w");
  const change = { field: "choice", of: 1, value: { state: "answered", selected: [2], other: false } };
  ask.edit([{ change, revision: "page/1", seen: "" }], "page");
  expect(type("⌫2⏎⏎⏎")).toEqual(["1 -> B\n2 -> C"]);
});

test("searching leaves the chosen options in sight", () => {
  const { ask, controller, type } = open([LONG]);
  type("↓153");
  expect(visibleRows(ask.questions[0], controller.steps.drafts[0], controller.steps.filter)).toEqual([52, 0, 200]);
});

describe("the recap", () => {
  test("a number of any length highlights its row, and Enter opens it", () => {
    const { controller, type } = open(Array(30).fill(CONFIRM));
    type(`${"2⏎".repeat(30)}13`);
    expect(controller.steps).toMatchObject({ step: 30, cursor: 12 });
    expect(type("⏎1⏎⏎")[0].match(/.*yes/g)).toEqual(["13 -> yes"]);
  });

  test.each(["no, see PR 345", "1. keep the API", "345", "0"])(
    "after %j, Enter sends nothing and the text is in Unsent",
    (text) => {
      const { controller, type } = open([SELECT, CONFIRM]);
      expect(type(`1⏎1⏎${text}…⏎`)).toEqual([]);
      expect(Object.values(controller.steps.unsent)).toMatchObject([{ text }]);
      expect(controller.steps.hint).toContain("Ctrl+J");
      expect(type("⏎")).toEqual(["1 -> A\n2 -> yes"]);
    },
  );

  test("a click ends stray typing", () => {
    expect(open([SELECT, CONFIRM]).type("1⏎1⏎x☞⏎")).toEqual(["1 -> A\n2 -> yes"]);
  });

  test.each([
    [CONFIRM, "2⏎", "↑⎋", "no"],
    [CONFIRM, "2⏎", "1⎋", "no"],
    [CONFIRM, "2⏎", "↑⇥⇥", "no"],
    [CONFIRM, "⇥", "↓⎋", "(skipped)"],
    [LONG, "↓⏎", "153⎋⎋", "#101"],
    [TEXT, "app⏎", "⌫⌫⌫⎋", '"app"'],
    [SELECT, "Duck⏎", "DB⎋⎋", '(custom) "Duck"'],
  ])("%#: leaving a change puts the earlier answer back", (question, answer, change, line) => {
    expect(open([question, SELECT]).type(`${answer}1⏎1⏎${change}⏎`)).toEqual([`1 -> ${line}\n2 -> A`]);
  });

  test("what Esc takes back is in Unsent, and can be used", () => {
    const { controller, type } = open([TEXT, SELECT]);
    type("app⏎1⏎1⏎le⎋");
    controller.dispatch({ type: "useUnsent", id: Object.keys(controller.steps.unsent)[0] });
    expect(controller.steps).toMatchObject({ step: 0, drafts: [{ text: "apple" }, {}] });
    expect(controller.steps.unsent).toEqual({});
  });

  test.each([
    [CONFIRM, "↑"],
    [CONFIRM, "1"],
    [SELECT, "↓"],
  ])("%#: moving on commits no browsing, and no confirm", (question, keys) => {
    const { controller, type } = open([SELECT, question]);
    type(`1⇥${keys}⇥`);
    expect([0, 1].map((step) => recapLine(controller.steps, step).text)).toEqual([
      "A",
      expect.stringContaining("Still open"),
    ]);
    expect(recapWarning(controller.steps)).toBe("1 answer is still open.");
    expect(type("⏎")).toEqual([]);
  });
});

test.each([
  [SELECT, "15⏎", "2", "B"],
  [SELECT, "15⏎", "30", '(custom) "30"'],
  [SELECT, "15⏎", "30↶", '(custom) "15"'],
  [SELECT, "15⏎", "30↶↶", '(custom) "30"'],
  [SELECT, "1⏎", "15", '(custom) "15"'],
  [SELECT, "1⏎", "1…why", 'A (note: "why")'],
  [CONFIRM, "1⏎", "no", "no"],
  [RANK, "123⏎", "21", '(ranked) ["B","A"]'],
  [RANK, "123⏎", "2…1", '(ranked) ["B","A"]'],
  [RANK, "123⏎", "21↶", '(ranked) ["A","B","C"]'],
  [RANK, "123⏎", "15⏎↶", '(ranked) ["A","B","C"] (note: "15")'],
  [RANK, "123⏎", "↓⇓", '(ranked) ["B","A","C"]'],
  [MULTI, "12⏎", "23", '["A","C"]'],
  [MULTI, "1…SSO⏎", "2FA", '["A"] (custom) "2FA"'],
  [LONG, "none↓⏎", "all↓", '(custom) "all"'],
])("%#: a changed answer is what was typed", (question, first, second, line) => {
  expect(open([question, SELECT]).type(`${first}1⏎1⏎${second}⏎⏎`)).toEqual([`1 -> ${line}\n2 -> A`]);
});

test("Esc on the first question takes back what the arrows reached", () => {
  expect(open([CONFIRM, SELECT]).type("2⏎⎋↑⎋⎋⏎1⏎⏎")).toEqual(["1 -> no\n2 -> A"]);
});

test("a Yes that the arrows reached is not left behind for a later Enter", () => {
  expect(open([SELECT, CONFIRM]).type("1⏎↓⇥⏎")).toEqual(["1 -> A\n2 -> (skipped)"]);
});

test("choosing Yes again keeps its follow-up, and the recap says how to confirm a Yes", () => {
  const { controller, type } = open([CONFIRM, after(1, "yes")]);
  type("1⇲");
  expect(recapLine(controller.steps, 0).text).toBe("Still open: open it, and Enter confirms Yes");
  type("⏎⏎⇤");
  controller.dispatch({ type: "pick", row: 0 });
  expect(askedSteps(controller.steps)).toEqual([0, 1]);
});

test.each([
  ["Yes", "No"],
  ["Yes, drop it", "Don't drop it"],
  ["Approve", "Reject"],
  ["Proceed", "Abort"],
  ["Ja, löschen", "Behalten"],
  ["🗑️ `Yes` drop it", "Archive it", "Keep it"],
  ["Allow once", "Ask Bob", "Deny"],
])("accepting the recommendations does not pick %j", (label, ...others) => {
  const { controller, type } = open([SELECT, { question: "Go?", options: [{ label, recommended: true }, ...others] }]);
  type("⇲");
  controller.dispatch({ type: "acceptRecommended" });
  expect(type("⏎")).toEqual(["1 -> B\n2 -> (skipped)"]);
});

test("a list of two options can still be filled as recommended", () => {
  const { controller, type } = open(Array(4).fill({ question: "This?", options: ["Accept (Recommended)", "Reject"] }));
  controller.dispatch({ type: "fill", with: "recommended" });
  expect(answersOf(type("⏎⏎"))).toBe("Accept | Accept | Accept | Accept");
});

test("without a recap, the Enter that ends stray text in a list does not send", () => {
  const { type } = open(LIST, false);
  expect(type("1231…500 errors⏎")).toEqual([]);
  expect(answersOf(type("⏎"))).toBe("A | B | C | A");
});

test.each([
  ["⇲", '(skipped) (note: "no, keep it")', []],
  ["⎋", "yes", ["no, keep it"]],
])("a remark typed over a Yes and left by %s never goes out with that Yes", (key, line, unsent) => {
  const { controller, type } = open([CONFIRM, SELECT]);
  expect(type(`1⏎1⏎1⏎no, keep it⏎${key}⏎`)).toEqual([`1 -> ${line}\n2 -> A`]);
  expect(Object.values(controller.steps.unsent).map(({ text }) => text)).toEqual(unsent);
});

test("a word typed over a list's row says that it changed nothing", () => {
  const { controller, type } = open(LIST);
  type("1111⏎2⏎Ignore⏎");
  expect(controller.steps).toMatchObject({ step: 1, hint: expect.stringContaining("changed no row") });
});

test("a word typed in a document keeps a first letter that scrolled", () => {
  const { controller } = open([CONFIRM]);
  controller.dispatch({ type: "command", text: "k", at: 0 });
  for (const text of "eep") controller.dispatch({ type: "key", text, at: 100, inDocument: true });
  expect(Object.values(controller.steps.unsent)).toMatchObject([{ text: "keep" }]);
});

test.each([
  ["vec", 100, "vector", {}],
  ["vvc", 100, "vctor", { first: true }],
  ["vec", 600, "ctor", { first: true }],
])("the commands %s, %i ms apart, and more letters give the text %s", (commands, gap, kept, viewed) => {
  const { controller } = open([CONFIRM]);
  for (const [index, text] of [...commands].entries()) {
    controller.dispatch({ type: "command", text, at: index * gap });
    if (index === 0) controller.dispatch({ type: "viewed", id: "first", viewed: true });
  }
  for (const text of "tor") controller.dispatch({ type: "key", text, at: 3 * gap, inDocument: true });
  expect(Object.values(controller.steps.unsent)).toMatchObject([{ text: kept }]);
  expect(controller.steps.viewed).toEqual(viewed);
});

test("a stray key soon after a command leaves the comment that was written between them", () => {
  const { controller } = open([CONFIRM]);
  const comment = { source: "file", line: 1, quote: "retry(3)", text: "Why?" } as const;
  controller.dispatch({ type: "command", text: "n", at: 0 });
  controller.dispatch({ type: "comment", id: "c1", comment });
  controller.dispatch({ type: "key", text: "1", at: 900, inDocument: true });
  expect(controller.steps.comments).toEqual({ c1: comment });
});

test("an untouched prefill is no answer", () => {
  expect(open([{ ...TEXT, default: "app" }, SELECT]).type("⇥1⏎⏎")).toEqual(["1 -> (skipped)\n2 -> A"]);
});

test("text in a focused box counts, also after a Skip or another choice", () => {
  expect(open([TEXT, SELECT]).type("app⤼⇤⏎1⏎⏎")).toEqual(['1 -> "app"\n2 -> A']);
  const { controller, type } = open([SELECT]);
  type("Duck⎋↓");
  controller.dispatch({ type: "focus", field: "text" });
  expect(type("⏎")).toEqual(['1 -> (custom) "Duck"']);
});

test("Enter on the cancel prompt keeps answering", () => {
  const { type } = open([SELECT, SELECT]);
  expect(type("1⏎⎋⎋⏎")).toEqual([]);
  expect(type("⎋↓⏎")).toEqual(["Cancelled by the user. Nothing was approved."]);
});

test("without a recap, the last question leads to those still open", () => {
  const { type } = open([SELECT, SELECT], false);
  expect(type("⇥1⏎")).toEqual([]);
  expect(type("2⏎⏎")).toEqual(["1 -> B\n2 -> A"]);
});

test("recommendations are shown, cover unanswered choices, and never a confirm", () => {
  const { controller, type } = open([SELECT, SELECT, MULTI, CONFIRM]);
  type("1⏎⇥⇥");
  controller.dispatch({ type: "delegate" });
  type("⇥");
  expect([1, 3].map((step) => recapLine(controller.steps, step).text)).toEqual([
    "Not answered (recommended: B)",
    "Not answered",
  ]);
  controller.dispatch({ type: "acceptRecommended" });
  expect(type("⏎")).toEqual(['1 -> A\n2 -> B\n3 -> ["B"]\n4 -> (skipped)']);
});

test("over-long text is kept, and not sent", () => {
  const { controller, type } = open([TEXT]);
  controller.dispatch({ type: "edit", field: "text", text: "x".repeat(100_002), at: 0 });
  expect(type("⏎")).toEqual([]);
  expect(controller.steps.hint).toContain("Too long by 2");
  expect(controller.steps.drafts[0].text).toHaveLength(100_002);
});

const answersOf = (sent) => sent[0]?.replace(/^\d+ -> /gm, "").replaceAll("\n", " | ");

test.each([
  ["1231⏎⏎", "A | B | C | A"],
  ["1 2,3…1⏎⏎", "A | B | C | A"],
  ["12⏎⏎⏎", undefined],
  ["12312⏎⏎⏎", "A | B | C | A"],
  ["1231…500 errors⏎⏎", "A | B | C | A"],
  ["12…4…31⏎⏎", "A | B | C | A"],
  ["12x⌫31⏎⏎", "A | B | C | A"],
  ["1232…⌫x…1⏎⏎", "A | B | C | A"],
  ["12312⌫⏎⏎", "A | B | C | A"],
  ["1…✎2FA⏎222⏎⏎", 'A | B (note: "2FA") | B | B'],
  ["12↑✎why⏎↓3≡⏎⏎", 'A | B (note: "why") | C | C'],
  ["→→ …→⏎⤼←Duck⏎⏎⏎", 'B | A | (skipped) | (custom) "Duck"'],
  ["→↓→↓⇥⏎", "(skipped) | (skipped) | (skipped) | (skipped)"],
  ["1111⏎2⏎33⎋⏎", "A | A | A | A"],
  ["1111⏎2⏎3⤼⏎⏎", "A | C | (skipped) | A"],
])("in a list, %s gives %s", (keys, answers) => {
  expect(answersOf(open(LIST).type(keys))).toBe(answers);
});

test.each([
  [[0, 1, 2], "A | A | A | (you decide)"],
  [[3, 0, 2], "A | (you decide) | A | A"],
])("after clicks on the rows %j of a list, You decide takes the row that is left", (rows, answers) => {
  const { controller, type } = open(LIST);
  for (const step of rows) {
    controller.dispatch({ type: "go", step });
    controller.dispatch({ type: "pick", row: 0 });
  }
  controller.dispatch({ type: "delegate" });
  expect(answersOf(type("⏎⏎"))).toBe(answers);
});

test("without a recap, the Enter after a digit too many does not send", () => {
  const { controller, type } = open(LIST, false);
  expect(type("12312⏎")).toEqual([]);
  expect(Object.values(controller.steps.unsent)).toMatchObject([{ text: "2" }]);
});

test.each([
  ["y", "pasted"],
  ["y…", "pasted"],
  ["n…", "pasted"],
  ["", "pasted"],
  ["y", "typed"],
  ["1…", "typed"],
])("after %j, a secret that is %s before its box is kept nowhere", (keys, how) => {
  const { ask, controller, type } = open([CONFIRM, after(1, "yes", SECRET)]);
  type(keys);
  if (how === "pasted") controller.dispatch({ type: "paste", text: "sk-Zq7X", at: keys.includes("…") ? 3200 : 200 });
  else type("sk-Z…q7X");
  const { drafts, unsent, hint } = controller.steps;
  expect(JSON.stringify([ask.state, drafts, unsent])).not.toMatch(/sk-|q7X/);
  expect(hint).toContain("in case it was the secret");
  expect(type("…y✎staging⏎token⏎⏎")[0]).toMatch(/^1 -> yes \(note: "staging"\)\n2 -> \(secret/);
});

test.each([
  [[CONFIRM], "", "Send"],
  [[CONFIRM], "n", "Send: No"],
  [[CONFIRM], "y✎soon", "Send: Yes + note"],
  [[SELECT], "15", "Send: “15”"],
  [[MULTI], "13", "Send: A, C"],
  [[SECRET], "sk-Zq7X", "Send: the secret"],
  [[SELECT, CONFIRM], "1⏎n", "Send: No, and 1 more"],
  [LIST, "1231", "Send: 4 answers"],
])("%#: without a recap, after %j %s the button says what it sends", (questions, keys, label) => {
  const { controller, type } = open(questions, false);
  type(keys);
  expect(sendLabel(controller.steps, "Send")).toBe(label);
});

test.each(["1", "↑", "↓x"])("a note that outlasts its choice is pointed out after %s", (keys) => {
  const { controller, type } = open([SELECT]);
  type(`2…too slow⎋${keys}`);
  expect(controller.steps.hint).toContain("Your note stays");
});

test("in a list of Yes or No, the rows that were filled with Yes keep it", () => {
  const { type } = open(Array(4).fill({ question: "Keep it?", options: ["Yes", "No"] }));
  expect(answersOf(type("1≡↓↓⏎⏎"))).toBe("Yes | Yes | Yes | Yes");
});

describe("when", () => {
  const CHAIN = [SELECT, after(1, ["b"], CONFIRM), after(2, true, TEXT), MULTI];

  test.each([
    ["1⏎1⏎⏎", 'A | (not asked) | (not asked) | ["A"]'],
    ["⤼1⏎⏎", '(skipped) | (not asked) | (not asked) | ["A"]'],
    ["2⇥1⏎x⏎1⏎⏎", 'B | yes | "x" | ["A"]'],
    ["2⏎1⏎half⇤⇤1⏎⇲2⏎1⏎⏎", 'A | (not asked) | (not asked) | ["A"]'],
    ["2⏎1⏎x⏎1⏎1⏎1⏎1⏎2⏎⏎", 'B | yes | "x" | ["A"]'],
    ["1⏎1⏎1⏎2⏎2⏎⏎", 'B | no | (not asked) | ["A"]'],
  ])("%s gives %s", (keys, answers) => {
    expect(answersOf(open(CHAIN).type(keys))).toBe(answers);
  });

  test("without a recap, the last question that is asked sends", () => {
    expect(answersOf(open([SELECT, after(1, "B")], false).type("1⏎"))).toBe("A | (not asked)");
    expect(answersOf(open([SELECT, after(1, "B")], false).type("2⏎3⏎"))).toBe("B | C");
  });

  test("a follow-up that is closed from elsewhere stays on screen, says so, and is not sent", () => {
    const { ask, controller, type } = open([SELECT, after(1, "B", TEXT)]);
    ask.subscribe((event) => event.type === "updates" && event.source === "page" && controller.receive(event.updates));
    type("2⏎us");
    const change = { field: "choice", of: 0, value: { state: "answered", selected: [0], other: false } };
    ask.edit([{ change, revision: "page/1", seen: ask.state.revisions["choice 0"] }], "page");
    expect(questionNotice(controller.steps)).toContain("will not be sent");
    expect(answersOf(type("⏎⏎"))).toBe("A | (not asked)");
  });

  test("recommendations answer no question that the recap did not show", () => {
    const { controller, type } = open([SELECT, after(1, "B"), after(1, "A")]);
    type("⇲");
    controller.dispatch({ type: "acceptRecommended" });
    expect(answersOf(type("⏎"))).toBe("B | (skipped) | (not asked)");
  });
});

describe("properties", () => {
  const KINDS = [SELECT, MULTI, CONFIRM, { ...CONFIRM, allow_custom: true }, TEXT, NUMBERS, LONG, LANDS, RANK];
  const run = fc
    .array(fc.constantFrom(..."1112223450 ,.aB語"), { minLength: 1, maxLength: 6 })
    .map((keys) => keys.join(""));

  test("a run and Enter on a fresh question send the options that it wholly names, its text, or nothing", async () => {
    const seen = new Set();
    const property = fc.asyncProperty(fc.constantFrom(...KINDS), run, async (given, keys) => {
      const { ask, type } = open([given]);
      if (type(`${keys}⏎`).length === 0) return void seen.add("nothing");
      const [question] = ask.questions;
      const [{ labels, custom, note }] = formatResult(ask.questions, await ask.outcome).details.answers;
      expect(note).toBeUndefined();
      seen.add(custom ? "text" : "options");
      if (custom) return void expect([custom, labels]).toEqual([keys, []]);
      if (question.type !== "confirm" && labels.join() === keys.trim()) return;
      expect(keys).toMatch(kindOf(question).input === "one" ? /^[1-3] *$/ : /^[1-3][1-3 ,]*$/);
      const named = choicesOf(question).filter((_, row) => keys.split(String(row + 1)).length % 2 === 0);
      expect(labels.toSorted()).toEqual(named.map(({ label }) => label).toSorted());
    });
    await fc.assert(property, { numRuns: scaled(5000) });
    expect(seen.size).toBe(3);
  });

  test("a run in a list answers as many rows as it has digits, and the rest goes to Unsent", () => {
    const property = fc.property(fc.nat(3), run, (start, keys) => {
      const { ask, type } = open(LIST);
      type("↓".repeat(start) + keys);
      const digits = keys.replace(/[ ,]/g, "");
      const answers = /^[1-3][1-3 ,]*$/.test(keys);
      ask.state.drafts.forEach(({ selected, note }, step) => {
        expect(selected.map((row) => `${row + 1}`).join()).toBe((answers && digits[step - start]) || "");
        expect(note).toBe("");
      });
      const rest = answers ? digits.slice(4 - start) : keys;
      expect(Object.values(ask.state.unsent).map(({ text }) => text)).toEqual(rest.trim() ? [rest] : []);
    });
    fc.assert(property, { numRuns: scaled(3000) });
  });

  test("no run but 1 makes a fresh confirm Yes", () => {
    const property = fc.property(fc.boolean(), run, (allow_custom, keys) => {
      const { controller, type } = open([{ ...CONFIRM, allow_custom }]);
      type(keys);
      expect(controller.steps.drafts[0].selected.includes(0)).toBe(keys.trimEnd() === "1");
      expect(/^1 -> yes/.test(type("⏎⏎⏎").join())).toBe(keys.trimEnd() === "1");
    });
    fc.assert(property, { numRuns: scaled(3000) });
  });

  test("no run on the recap changes an answer, or lets Enter send", () => {
    const property = fc.property(fc.array(run, { minLength: 1, maxLength: 3 }), (runs) => {
      const { controller, type } = open([SELECT, MULTI, CONFIRM, TEXT]);
      type("1⏎2⏎2⏎x⏎");
      const { drafts } = controller.steps;
      // Space alone opens the highlighted row, and leaves the recap.
      type(runs.filter((keys, at) => at === 0 || !keys.startsWith(" ")).join("…"));
      expect(controller.steps.drafts).toEqual(drafts);
      expect(type("⏎")).toEqual([]);
    });
    fc.assert(property, { numRuns: scaled(2000) });
  });

  test("after any keys and clicks, what is sent is what the screen showed last", () => {
    let sends = 0;
    const click = fc.oneof(
      fc.record({ type: fc.constant("pick"), row: fc.integer({ min: 0, max: 1 }) }),
      fc.record({ type: fc.constantFrom("go", "change"), step: fc.integer({ min: 0, max: 3 }) }),
      fc.record({ type: fc.constant("focus"), field: fc.constantFrom("note", null) }),
      fc.record({ type: fc.constant("place"), row: fc.nat(3), to: fc.nat(3) }),
      fc.record({ type: fc.constant("fill"), with: fc.constantFrom(0, "skipped", "recommended") }),
      fc.record({ type: fc.constantFrom("delegate", "acceptRecommended") }),
    );
    const input = fc.oneof(
      { weight: 4, arbitrary: fc.constantFrom(..."⏎⏎⏎⎋↓↑⇥⇤⤼…⌫123 aB0←→⇑⇓≡⇲") },
      { weight: 1, arbitrary: click },
    );
    const given = fc
      .array(
        fc.constantFrom(
          ...KINDS,
          SECRET,
          LIST,
          after(1, ["A", "B", "yes"]),
          LIST.map(() => after(1, "A")),
        ),
        { minLength: 2, maxLength: 3 },
      )
      .map((screens) => screens.flat());
    const property = fc.property(given, fc.array(input, { maxLength: 60, size: "max" }), (questions, inputs) => {
      const { ask, controller, type } = open(questions);
      let shown = controller.steps;
      ask.subscribe(({ outcome }) => {
        if (outcome?.status !== "answered") return;
        sends++;
        expect(shown.step).toBe(questions.length);
        for (const [step, answer] of formatResult(ask.questions, outcome).details.answers.entries()) {
          const { state, labels, custom, note, asked = true, ranked, secret } = answer;
          expect(asked).toBe(askedSteps(shown).includes(step));
          if (!asked) {
            expect([labels, custom, note]).toEqual([[], undefined, undefined]);
            continue;
          }
          const { text } = recapLine(shown, step);
          const chosen = labels.map((label, place) => (ranked ? `${place + 1}. ${label}` : label));
          if (secret)
            expect([text, custom, outcome.drafts[step].text]).toEqual([
              "•••••••• (secret)",
              undefined,
              shown.drafts[step].text,
            ]);
          else if (state === "answered") expect(text).toBe([...chosen, ...(custom ? [custom] : [])].join(", "));
          else expect(text).toMatch(state === "skipped" ? /^(Skipped|Not answered)/ : /^You decide/);
          expect(note ?? "").toBe(shown.drafts[step].note.trim() && shown.drafts[step].note);
        }
      });
      for (const next of inputs) {
        if (ask.signal.aborted) break;
        shown = controller.steps;
        if (typeof next === "string") type(next);
        else controller.dispatch(next);
        const shared = controller.steps.drafts.map((draft, step) =>
          kindOf(ask.questions[step]).local ? { ...draft, state: "open", text: "" } : draft,
        );
        expect(ask.state.drafts).toEqual(shared);
        expect([...askedSteps(controller.steps), questions.length]).toContain(controller.steps.step);
        for (const [step, question] of ask.questions.entries())
          expect(isPossible(question, ask.state.drafts[step])).toBe(true);
      }
    });
    fc.assert(property, { numRuns: scaled(3000) });
    expect(sends).toBeGreaterThan(scaled(300));
  });
});
