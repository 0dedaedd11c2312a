import { describe, expect, test } from "vitest";
// Model-written arguments of the kinds seen in public bug reports, with model-labelled expectations.
import cases from "./cases.json";
import { repairArguments } from "./index.ts";
import { first, labels, shownText } from "./testing.ts";

const recommended = (question) => first(question).options.flatMap((option) => (option.recommended ? option.label : []));

describe("the example calls", () => {
  test.each(cases.filter((example) => example.expect.questions))("$name", (example) => {
    const shown = repairArguments(example.args).questions.map(({ type, question, options }) => ({
      type,
      question,
      options: options.map((option) => option.label),
    }));
    expect(shown).toEqual(example.expect.questions);
    for (const text of example.expect.shows ?? []) expect(shownText(repairArguments(example.args))).toContain(text);
  });

  test.each(cases.filter((example) => example.expect.error))("$name", (example) => {
    const [words] = example.expect.error.split(";");
    expect(() => repairArguments(example.args)).toThrow(words);
  });
});

describe("wait", () => {
  const repair = (wait) => repairArguments({ question: "Which name?", wait });
  const plain = repairArguments({ question: "Which name?" });
  test.each([false, "false", " False ", "no", 0, "0"])("%j does not wait", (wait) => {
    expect(repairArguments(repair(wait))).toEqual({ ...plain, wait: false });
  });
  test.each([true, "true", 1, null, "", undefined])("%j waits, and is not shown", (wait) => {
    expect(repair(wait)).toEqual(plain);
  });
  test("other words wait, and are shown", () => {
    expect(repair("until Monday").wait).toBeUndefined();
    expect(shownText(repair("until Monday"))).toContain("until Monday");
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
    ["a repeat at the top level", { ...question, questions: [question, null] }],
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
    const options = [null, " ", { label: "" }, "A", "A", "Something else.", "Other tools", "\u200b"];
    expect(labels({ question: "Which?", options })).toEqual(["A", "Other tools"]);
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
  ["questions[0].question is blank", { questions: [{ question: "\u200b\u2060 \ufeff\u3164\u00ad" }] }],
  ["only info items", { questions: [{ type: "info", question: "Done." }, null] }],
  ["only info items", { type: "info", question: "Done." }],
  ["questions is missing", { description: "About the trip" }],
  ["the limit is 200", { questions: Array(201).fill("A?") }],
  ["more than 500 options", { question: "A?", options: Array.from({ length: 501 }, (_, index) => index) }],
  ["over 2 MB", { question: "A?", context: "語".repeat(700_000) }],
  ["nested too deeply", JSON.parse(`${'{"item":'.repeat(100_000)}1${"}".repeat(100_000)}`)],
  ["nested too deeply", { questions: `${"[".repeat(100_000)}${"]".repeat(100_000)}` }],
])("refuses: %s", (message, args) => {
  expect(() => repairArguments(args)).toThrow(message);
});

describe("the question's text", () => {
  test.each(["message", "description"])("%s is the question under a title", (key) => {
    expect(first({ title: "Cleanup", [key]: "Remove them?" })).toMatchObject({
      header: "Cleanup",
      question: "Remove them?",
    });
    expect(first({ question: "Go?", [key]: "It is late." })).toMatchObject({ question: "Go?", context: "It is late." });
  });

  test("an invisible first line is no title, and joiners in real text stay", () => {
    expect(first({ question: "\u200b\nWho is 👩\u200d💻? می\u200cروم" }).question).toBe(
      "Who is 👩\u200d💻? می\u200cروم",
    );
  });
});

describe("info items", () => {
  const info = (question) => ({ type: "info", question });

  test("join the next question, or the last, and the model's numbers stay", () => {
    const given = [
      "A?",
      { ...info("One."), title: "Note" },
      null,
      { question: "B?", context: "Own." },
      "C?",
      info("Two."),
    ];
    const repaired = repairArguments({ questions: given });
    expect(repaired.questions.map(({ question, context, listedAs }) => [question, context, listedAs])).toEqual([
      ["A?", undefined, undefined],
      ["B?", "**Note**\n\nOne.\n\nOwn.", 4],
      ["C?", "Two.", 5],
    ]);
    expect(repairArguments(repaired)).toEqual(repaired);
  });

  test("one with options is asked", () => {
    expect(labels({ ...info("Which?"), options: ["A", "B"] })).toEqual(["A", "B"]);
  });

  test("no two questions get one number", () => {
    const { questions } = repairArguments({ questions: [3, 3, 1].map((listedAs) => ({ question: "A?", listedAs })) });
    expect(questions.map((question) => question.listedAs)).toEqual([3, 4, 5]);
  });
});

describe("large input", () => {
  const size = 400_000;
  test("leading spaces", () => {
    expect(repairArguments({ questions: [`${" ".repeat(size)}Go?`] }).questions[0].question).toBe("Go?");
  });

  test("repeats", () => {
    expect(labels({ question: "Go?", options: "A\nB\n".repeat(size / 4) })).toEqual(["A", "B"]);
    expect(labels({ question: "Go?", options: ['["A"]'.repeat(size / 5)] })).toEqual(["A"]);
    expect(labels({ question: "Go?", options: [`A${" (recommended)".repeat(size / 14)}`] })).toEqual(["A"]);
  });

  test.each(["<li>", "\\", " \\n", "'\\a ", '"', "`"])("a label of %s", (piece) => {
    const label = `x${piece.repeat(size / 4)}x`;
    expect(labels({ question: "Go?", options: [label] })).toEqual([label]);
  });

  test("records that share no keys do not become a table of their square", () => {
    const records = Array.from({ length: 20_000 }, (_, index) => ({ [`k${index}`]: "v" }));
    expect(first({ question: "Go?", details: records }).context.split("\n")).toHaveLength(20_000);
  });
});
