import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { cleanText } from "../text.ts";
// Model-written arguments of the kinds seen in public bug reports, with model-labelled expectations.
import cases from "./cases.json";
import { repairArguments } from "./index.ts";
import { Refusal } from "./values.ts";

const first = (question) => repairArguments({ questions: [question] }).questions[0];
const labels = (question) => first(question).options.map((option) => option.label);
const recommended = (question) => first(question).options.flatMap((option) => (option.recommended ? option.label : []));

describe("the example calls", () => {
  test.each(cases.filter((example) => example.expect.questions))("$name", (example) => {
    const shown = repairArguments(example.args).questions.map(({ type, question, options }) => ({
      type,
      question,
      options: options.map((option) => option.label),
    }));
    expect(shown).toEqual(example.expect.questions);
  });

  test.each(cases.filter((example) => example.expect.error))("$name", (example) => {
    const [words] = example.expect.error.split(";");
    expect(() => repairArguments(example.args)).toThrow(words);
  });
});

describe("containers", () => {
  const question = { question: "Which?", options: ["A", "B"] };
  const json = JSON.stringify;
  test.each([
    ["the whole call as text", json({ questions: [question] })],
    ["a bare array", [question]],
    ["an item as text", { questions: [json(question)] }],
    ["text encoded twice", { questions: json(json([question])) }],
    ["fenced text", { questions: `\`\`\`json\n${json([question])}\n\`\`\`` }],
    ["an array in an array", { questions: [[question]] }],
    [
      "wrappers around items",
      { questions: [{ item: { ...question, options: [{ item: "A" }, json({ label: "B" })] } }] },
    ],
    ["an object under question", { question }],
    ["an empty list beside one question", { ...question, questions: [] }],
    ["a repeat at the top level", { ...question, questions: [null, question] }],
  ])("%s", (_, args) => {
    expect(repairArguments(args)).toEqual({
      questions: [{ question: "Which?", type: "select", options: [{ label: "A" }, { label: "B" }] }],
    });
  });

  test("text that only looks like JSON or a path stays text", () => {
    expect(repairArguments({ questions: "[urgent] Edit src/a.ts?" }).questions[0].question).toBe(
      "[urgent] Edit src/a.ts?",
    );
    const code = ["[1, 2]", '{"strict": true}', "{}"];
    expect(labels({ question: "Which?", options: code })).toEqual(code);
  });
});

describe("fields", () => {
  test("id, context, placeholder and value are kept, and a label is a header", () => {
    const given = {
      id: 7,
      label: "Size",
      prompt: "How big?",
      context: "Why",
      placeholder: "10",
      choices: [{ title: "S", value: 1 }, 0],
    };
    expect(first(given)).toEqual({
      id: "7",
      header: "Size",
      question: "How big?",
      context: "Why",
      placeholder: "10",
      type: "select",
      options: [{ label: "S", value: "1" }, { label: "0" }],
    });
    expect(first({ header: "Size" }).question).toBe("Size");
  });

  test.each([
    [{ options: ["A", "B (recommended)"] }],
    [{ options: ["A", "B"], default: "b" }],
    [{ options: ["A", { label: "B", value: "x" }], recommended: ["x"] }],
    [{ options: ["A", { label: "B", selected: "true" }] }],
    [{ options: ["A", "B", "B (Recommended)"] }],
  ])("a recommendation is a badge: %j", (fields) => {
    expect(recommended({ question: "Which?", ...fields })).toEqual(["B"]);
    expect(labels({ question: "Which?", ...fields })).toEqual(["A", "B"]);
  });

  test("noise goes, and real options stay", () => {
    const options = [
      null,
      " ",
      { label: "" },
      "A",
      "A",
      "Something else.",
      "Other tools",
      { label: "Other", description: "x" },
    ];
    expect(labels({ question: "Which?", options })).toEqual(["A", "Other tools", "Other"]);
    expect(first({ question: "Go?", type: "confirm", options: ["Ship", "Wait"] }).type).toBe("select");
    expect(first({ question: "Go?", type: "text", options: ["Ship"] }).type).toBe("select");
    expect(first({ question: "Go?", type: "YesNo", options: ["No (Recommended)", "yes", "Other"] })).toEqual({
      question: "Go?",
      type: "confirm",
      options: [],
      default: "no",
      allow_custom: true,
    });
  });

  test("a preview keeps its indentation, and loses its escapes", () => {
    const preview = "\n  +--+\n  |\x1b[31m\u202e\x1b]0;title\x07  |\n";
    expect(first({ question: "Which?", options: [{ label: "A", preview }] }).options[0].preview).toBe("  +--+\n  |  |");
  });

  test.each([
    [999, undefined],
    ["60000", 60_000],
    [-1, undefined],
    ["soon", undefined],
  ])("a timeout of %j is %j", (timeout, kept) => {
    expect(repairArguments({ question: "Go?", timeout }).timeout).toBe(kept);
  });
});

test.each([
  [
    "questions[1].options[2] has no readable label",
    { questions: ["A?", { question: "B?", options: ["x", "y", { description: "z" }] }] },
  ],
  ["questions[0].options is text that is not complete JSON", { questions: [{ question: "A?", options: '["x", "y' }] }],
  ["questions[0] is not a question", { questions: [5] }],
  ["question differs from questions", { question: "A?", questions: ["B?"] }],
  ["options stands beside questions", { options: ["x"], questions: ["B?"] }],
  ["not a file path", { questions: "C:\\My plans\\questions.json" }],
  ["the limit is 200", { questions: Array(201).fill("A?") }],
  ["more than 500 options", { question: "A?", options: Array.from({ length: 501 }, (_, index) => index) }],
  ["over 2 MB", { question: "A?", context: "語".repeat(700_000) }],
  ["nested too deeply", JSON.parse(`${'{"item":'.repeat(100_000)}1${"}".repeat(100_000)}`)],
  ["nested too deeply", { questions: `${"[".repeat(100_000)}${"]".repeat(100_000)}` }],
])("refuses: %s", (message, args) => {
  expect(() => repairArguments(args)).toThrow(message);
});

test("any JSON gives valid questions that are stable, or a short refusal", () => {
  const words = [
    "Other",
    "A (Recommended)",
    "yes",
    "No",
    "confirm",
    "multi",
    "text",
    "\x1b[1m",
    "\r",
    " ",
    "\n",
    "[",
    '{"',
    "A",
    "\ud83d",
    ",",
  ];
  const text = fc.oneof(
    fc.array(fc.constantFrom(...words), { maxLength: 3 }).map((parts) => parts.join("")),
    fc.string({ unit: "binary" }),
  );
  const keys = fc.constantFrom(
    ..."questions question options choices item type label value text header default recommended description preview multiple id context timeout".split(
      " ",
    ),
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.oneof(text, fc.integer(), fc.boolean(), fc.constant(null)),
      fc.array(tie("value"), { maxLength: 4 }),
      fc.dictionary(keys, tie("value"), { maxKeys: 5 }),
      tie("value").map((inner) => JSON.stringify(inner)),
    ),
  }));
  const option = fc.oneof(
    text,
    fc.record({ label: text, value: text, description: value, recommended: value }, { requiredKeys: ["label"] }),
  );
  const likely = fc.record(
    { question: text, type: text, options: fc.array(option), default: value, context: value },
    { requiredKeys: ["question"] },
  );
  let valid = 0;
  const property = fc.property(
    fc.oneof(fc.jsonValue(), value, likely, fc.record({ questions: fc.array(likely) })),
    (args) => {
      let repaired: ReturnType<typeof repairArguments>;
      try {
        repaired = repairArguments(args);
      } catch (error) {
        expect(error).toBeInstanceOf(Refusal);
        expect(error.message.length).toBeLessThan(500);
        return;
      }
      valid++;
      expect(repaired.questions.length).toBeGreaterThan(0);
      for (const { question, type, options } of repaired.questions) {
        for (const shown of [question, ...options.map((item) => item.label)]) {
          expect(shown.trim()).not.toBe("");
          expect(cleanText(shown)).toBe(shown);
        }
        if (type !== "confirm") expect(options.length > 0).toBe(type !== "text");
      }
      expect(repairArguments(repaired)).toEqual(repaired);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 10_000 });
  expect(valid).toBeGreaterThan(2000);
});
