import { stripVTControlCharacters } from "node:util";
import { CURSOR_MARKER, visibleWidth } from "@mariozechner/pi-tui";
import fc from "fast-check";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { scaled } from "../../../../scripts/property-runs.ts";
import { blankDraft } from "../../../../shared/ask/draft.ts";
import { open } from "./testing.ts";

const ENTER = "\r";
const DOWN = "\x1b[B";
const PAGE_UP = "\x1b[5~";
const LINE_DOWN = "\x1b[1;3B";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const WORDS = [
  "plain",
  "日本語のテキスト",
  "👩‍👩‍👧‍👦",
  "🎉🎉🎉",
  "🇸🇪",
  "e\u0301te\u0301",
  "x".repeat(70),
  "/a/long/path/".repeat(5),
  "한국어",
];
const words = fc.array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: 6 }).map((parts) => parts.join(" "));
const markdown = fc.oneof(
  words,
  words.map((text) => `- ${text}\n  - ${text}\n\n> ${text}`),
  words.map((text) => `\`\`\`ts\n\t${text}\n\`\`\``),
  words.map((text) => `| a | b | c |\n|---|---|---|\n| ${text} | ${text} | 1 |`),
);
const option = fc.record(
  { label: words, description: markdown, preview: markdown, recommended: fc.boolean() },
  { requiredKeys: ["label"] },
);
const type = fc.constantFrom("text", "confirm", "select", "multiselect", "rank", "secret");
const size = fc.record({ width: fc.integer({ min: 30, max: 130 }), rows: fc.integer({ min: 12, max: 50 }) });
const small = fc.oneof(fc.constant({ width: 30, rows: 12 }), size);

test("no line overflows, the wizard fits, and a caret stays in view, across keys and resizes", () => {
  const question = fc
    .record({
      question: words,
      header: words,
      placeholder: words,
      type,
      options: fc.array(option, { maxLength: 14, size: "max" }),
    })
    .map((given) => (["text", "confirm", "secret"].includes(given.type) ? { ...given, options: [] } : given));
  const list = fc
    .tuple(
      fc.array(fc.tuple(words, markdown), { minLength: 4, maxLength: 6 }),
      fc.array(option, { minLength: 1, maxLength: 5 }),
    )
    .map(([rows, options]) =>
      rows.map((lines) => ({ question: lines.join("\n"), options: options.map(({ preview: _, ...rest }) => rest) })),
    );
  const args = fc.record({
    questions: fc.oneof(
      { weight: 3, arbitrary: fc.array(question, { minLength: 1, maxLength: 3 }) },
      { weight: 1, arbitrary: list },
    ),
    context: markdown,
    timeout: fc.constant(7_200_000),
  });
  const key = fc.oneof(
    fc.constantFrom(
      ENTER,
      DOWN,
      DOWN,
      "\t",
      "\x1b",
      "\n",
      "1",
      "3",
      " ",
      "語",
      "?",
      "\x1b[6~",
      "\x1bc",
      "\x1br",
      "\x1bs",
    ),
    words.map((text) => `\x1b[200~${text}\r\t${text}\x1b[201~`),
  );
  const property = fc.property(
    args,
    fc.array(fc.tuple(key, small), { minLength: 5, maxLength: 20 }),
    (given, moves) => {
      const { ask, tui, wizard, press } = open(given);
      for (const [pressed, { width, rows }] of moves) {
        const before = ask.state.drafts.map(({ text, note }) => text + note).join();
        press([pressed]);
        tui.terminal.rows = rows;
        const lines = wizard.render(width);
        expect(lines.length).toBeLessThanOrEqual(rows - 5);
        for (const line of lines) expect(visibleWidth(line), line).toBeLessThanOrEqual(width);
        expect(lines.join("")).not.toMatch(/[\n\t]/);
        const typed = pressed === "語" && before !== ask.state.drafts.map(({ text, note }) => text + note).join();
        if (typed) expect(lines.join("")).toContain(CURSOR_MARKER);
      }
      wizard.dispose();
      ask.abort();
    },
  );
  fc.assert(property, { numRuns: scaled(200) });
});

test("scrolling and the arrows reach every character", () => {
  const letters = (text) => [...stripVTControlCharacters(text).replace(/[\s│┃\u200d]/gu, "")];
  const plainOption = fc.record({ label: words, description: words, preview: words });
  const args = fc.record({
    question: words,
    context: words,
    options: fc.array(plainOption, { minLength: 1, maxLength: 11 }),
  });
  const property = fc.property(args, small, (given, { width: anyWidth, rows }) => {
    const { ask, wizard, press } = open({ questions: [given] }, rows);
    const [{ question, options }] = ask.questions;
    wizard.render(anyWidth);
    // Beside its list, a preview's lines alternate with the list's, and are compared on their own.
    const column = anyWidth - 2 >= 88 ? Math.floor((anyWidth - 2) * 0.42) + 2 : 0;

    /** The whole body, read by scrolling from its top a line at a time. */
    function read() {
      const body = () => wizard.render(anyWidth).map(stripVTControlCharacters);
      const scrolling = () => body().filter((line) => /[│┃]$/.test(line) && visibleWidth(line) === anyWidth);
      if (scrolling().length === 0) return body();
      press(Array(100).fill(PAGE_UP), 0);
      const lines = scrolling();
      for (let still = 0; still < 12; ) {
        const before = scrolling().join();
        press([LINE_DOWN], 0);
        still = scrolling().join() === before ? still + 1 : 0;
        lines.push(scrolling().at(-1));
      }
      return lines;
    }
    /** In order, with anything between. */
    function holds(lines, text) {
      const wanted = letters(text);
      let at = 0;
      for (const letter of letters(lines.join(""))) if (letter === wanted[at]) at++;
      return at >= wanted.length;
    }
    for (const { label, description, preview } of options) {
      press([DOWN]);
      // While the options are out of view, ↓ reads on towards them.
      for (let left = 100; left > 0 && ask.state.drafts[0].selected.length === 0; left--) press([DOWN]);
      expect(wizard.render(anyWidth).join("")).toContain("›");
      const lines = read();
      const texts = column ? [label + description, preview] : [label + description + preview];
      // A context that does not fit goes on under the options.
      for (const text of [given.context, ...texts]) expect(holds(lines, question + text), lines.join("\n")).toBe(true);
    }
    wizard.dispose();
  });
  fc.assert(property, { numRuns: scaled(25) });
});

test("at 80 × 24 the first screen has the question and every label, however long the rest is", () => {
  const lines = fc.array(words, { maxLength: 6 }).map((some) => some.join("\n\n").slice(0, 1000));
  const given = fc.record({
    type: fc.constantFrom("select", "multiselect", "rank"),
    context: lines,
    own: lines,
    options: fc.array(option, { minLength: 2, maxLength: 9, size: "max" }),
  });
  const property = fc.property(given, ({ type, context, own, options: some }) => {
    const options = some.map((one, at) => ({ ...one, label: `Label${at} ${one.label}` }));
    const { wizard, screen } = open({ context, questions: [{ question: "Which?", type, context: own, options }] }, 24);
    for (const text of ["Which?", ...options.map((_, at) => `Label${at}`)]) expect(screen()).toContain(text);
    wizard.dispose();
  });
  fc.assert(property, { numRuns: scaled(100) });
});

test("a context gives way from its end, and says so", () => {
  const context = Array.from({ length: 10 }, (_, at) => `- fact ${at}`).join("\n");
  const options = [..."ABCD"].map((label) => ({ label, description: `About ${label}` }));
  const { screen, press } = open({ context, questions: [{ question: "Which?", options }] }, 24);
  expect(screen()).toMatch(/fact 2\n … 7 more lines of context {2}alt\+v read\n Which\?[\s\S]*About D/);
  press(["\x1bv"]);
  expect(screen()).toContain("fact 9");
});

test("after the first question a context is one line, and no description is cut for it", () => {
  const context = Array.from({ length: 6 }, (_, at) => `- fact ${at}`).join("\n");
  const asking = (question, labels) => ({
    question,
    options: [...labels].map((label) => ({ label, description: `${"More words. ".repeat(7)}End of ${label}` })),
  });
  const { screen, press } = open(
    { context, questions: [asking("One?", "AB"), asking("Two?", "CD"), asking("Three?", "EFGH")] },
    24,
  );
  expect(screen()).toContain("fact 2");
  press(["\t"]);
  expect(screen()).toMatch(/… 6 lines of context {2}alt\+v read[\s\S]*Two\?[\s\S]*End of C[\s\S]*End of D/);
  expect(screen()).not.toContain("fact");
  press(["\t"]);
  expect(screen()).toMatch(/Three\?[\s\S]*End of E[\s\S]*End of F[\s\S]*End of G[\s\S]*End of H[\s\S]*Other…/);
});

test("options have the full width until there is a preview to show", () => {
  const description = "word ".repeat(20).trim();
  const options = [{ label: "A", description, preview: "Shown" }, "B"];
  const { screen, press } = open({ questions: [{ question: "Which?", options }] }, 40);
  expect(screen(120)).toContain(description);
  press([DOWN]);
  expect(screen(120)).toMatch(/A ▸ +│ Shown/);
});

const DROP = { question: "Drop the users table?", type: "confirm" };

test("an entity in markdown does not become an escape sequence", () => {
  const { wizard } = open({ ...DROP, context: "&#27;]0;title&#7; &#x9b;2J &#x202e; [a](http://a/&#27;c)" });
  const drawn = wizard.render(100).join("");
  for (const sequence of ["\x1b]0;", "\x9b", "\u202e", "\x1bc"]) expect(drawn).not.toContain(sequence);
});

test("keys in flight are ignored until the typing ends", async () => {
  const { ask, press } = open(DROP, 30, false);
  press([..."let me see about", "1", ENTER], 100);
  expect(ask.state.drafts[0]).toEqual(blankDraft(ask.questions[0]));
  vi.advanceTimersByTime(2000);
  press(["2", ENTER]);
  expect(await ask.outcome).toMatchObject({ status: "answered", drafts: [{ selected: [1], note: "" }] });
});

test("a held Enter counts once, and a second press counts again", async () => {
  const { ask, press } = open({ questions: ["A?", "B?"].map((question) => ({ question, default: "x" })) });
  press([ENTER], 500);
  press(Array(40).fill(ENTER), 30);
  vi.advanceTimersByTime(200);
  expect(ask.state.drafts.map((draft) => draft.state)).toEqual(["answered", "open"]);
  press([ENTER, ENTER], 150);
  expect(await ask.outcome).toMatchObject({
    status: "answered",
    drafts: Array(2).fill({ state: "answered", text: "x" }),
  });
});

const SECRET = { question: "Token?", type: "secret" };
const pasted = (text) => `\x1b[200~${text}\x1b[201~`;

test.each([
  ["a paste after a change", [pasted("old"), ENTER, "2", ENTER, "1", ENTER, pasted("new")], "new"],
  ["typing after going back", [..."old", ENTER, "\x1b", "\x1b[D", ..."new"], "new"],
  ["a second paste", [pasted("old"), pasted("new")], "new"],
  ["two pastes and a colon", [pasted("id"), ":", pasted("key")], "id:key"],
  ["blanks and invisible characters", [pasted("\ufeff \u200bto ken\u2060\u00a0\t\r")], "to ken"],
  ["several lines", [pasted("\ufeff a\rb\r\u200b")], " a\nb\n"],
  ...[1, 2, 3, 4, 5].map((at) => [
    `a paste marker split after ${at}`,
    [pasted("").slice(0, at), ...pasted("").slice(at, 6), ..."a\rb", "\x1b[201~"],
    "a\nb",
  ]),
])("a secret from %s", async (name, keys, secret) => {
  const { ask, press } = open({ questions: [SECRET, DROP] });
  press(keys, name.includes("marker") ? 50 : 200);
  press(name.includes("change") ? [ENTER, ENTER] : [ENTER, "2", ENTER, ENTER]);
  expect((await ask.outcome).drafts[0].text).toBe(secret);
});
