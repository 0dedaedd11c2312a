import { describe, expect, test } from "vitest";
import { first, labels } from "./testing.ts";

const beside = (option, fields = {}) => ({ question: "Which?", options: ["A", option], ...fields });

describe("the model's own Other", () => {
  test.each([
    "Other (please specify)",
    "✏️ Other…",
    "Other / custom",
    "Other — I’ll type it",
    "Something else (describe below)",
    "None of the above (please specify)",
    "Let me type my own",
    "Write-in",
    "Autre (à préciser)",
    "Sonstiges",
    "Otra opción",
    "Другое",
    "Свой вариант",
    "其他（请注明）",
    "その他（自由入力）",
    "기타",
    "Diğer",
    { label: "Custom", description: "Enter a size." },
    { label: "Custom", allowFreeform: true },
    { isOther: true },
  ])("merges: %j", (option) => {
    expect(labels(beside(option))).toEqual(["A"]);
  });

  test.each([
    "Other tools",
    "Custom domain",
    "Custom",
    "None of the above",
    "Other (Postgres)",
    "Write tests",
    "Write your own parser",
    "Explain",
    "No, let me explain",
    "other/",
    "其他工具",
    { label: "Other", preview: "misc/\n  a.txt" },
    { label: "Reject with a reason", allowFreeform: true },
  ])("stays: %j", (option) => {
    expect(labels(beside(option))).toEqual(["A", option.label ?? option]);
  });

  test("a flag on several options marks none as Other", () => {
    const options = ["A", "B"].map((label) => ({ label, freeform: true }));
    expect(labels({ question: "Which?", options })).toEqual(["A", "B"]);
  });

  test("what it says becomes the placeholder, or else context", () => {
    const other = { label: "Other", description: "Name one." };
    expect(first(beside(other)).placeholder).toBe("Name one.");
    expect(first(beside({ label: "A new font", freeform: true })).placeholder).toBe("A new font");
    expect(first(beside(other, { placeholder: "Arial" }))).toMatchObject({
      placeholder: "Arial",
      context: "**Other:** Name one.",
    });
  });
});

describe("several options in one string", () => {
  test.each(
    [
      "A, a\r\n\r\nB",
      "- A, a\n- B",
      ["1. A, a\n2. B"],
      '<suggest mode="code">A, a</suggest>\n<suggest>B</suggest>',
      "<options><option><label>A, a</label></option><option>B</option></options>",
      '["A, a"], ["B"]',
      ['{"label":"A, a"}\n{"label":"B"}'],
    ].map((options) => [options]),
  )("are split: %j", (options) => {
    expect(labels({ question: "Which?", options })).toEqual(["A, a", "B"]);
  });

  test.each(["A, B", "A | B", "A / B", "甲、乙", "A\\nB", "- A\n  more\n- B", "<option>A</option><option>B"])(
    "are refused: %j",
    (options) => {
      expect(() => first({ question: "Which?", options })).toThrow(/questions\[0\]\.options is one string.*an array/);
    },
  );

  test.each(["Yes, go ahead", "<b>A</b><b>B</b>", "<li>A</li>", "[1] [2]"])(
    "an array's only label stays whole: %s",
    (label) => {
      expect(labels({ question: "Which?", options: [label] })).toEqual([label]);
    },
  );
});
