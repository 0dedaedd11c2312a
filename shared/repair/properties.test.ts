import fc from "fast-check";
import { expect, test } from "vitest";
import { scaled } from "../../scripts/property-runs.ts";
import { isBlank } from "../text/excerpt.ts";
import { cleanText } from "../text/text.ts";
import { repairArguments } from "./index.ts";
import { shownText } from "./testing.ts";
import { ArgumentError } from "./values.ts";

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
    "\u200b",
    "\\n",
    "?\\n\\nB",
    "\\u00e9",
    "\\",
    "info",
    "<li>A</li>",
  ];
  const text = fc.oneof(
    fc.array(fc.constantFrom(...words), { maxLength: 3 }).map((parts) => parts.join("")),
    fc.string({ unit: "binary" }),
  );
  const keys = fc.constantFrom(
    ..."questions question options choices item type label value text header default recommended description preview multiple id context timeout message title freeform listedAs rows code extra replies 4".split(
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
    fc.oneof(fc.jsonValue(), value, likely, fc.record({ questions: fc.array(fc.option(likely)) })),
    (args) => {
      let repaired: ReturnType<typeof repairArguments>;
      try {
        repaired = repairArguments(args);
      } catch (error) {
        expect(error).toBeInstanceOf(ArgumentError);
        expect(error.message.length).toBeLessThan(500);
        return;
      }
      valid++;
      expect(repaired.questions.length).toBeGreaterThan(0);
      for (const { question, type, options } of repaired.questions) {
        for (const shown of [question, ...options.map((item) => item.label)]) {
          expect(isBlank(shown)).toBe(false);
          expect(cleanText(shown)).toBe(shown);
        }
        if (type !== "confirm") expect(options.length > 0).toBe(type !== "text");
      }
      expect(repairArguments(repaired)).toEqual(repaired);
    },
  );
  fc.assert(property, { numRuns: scaled(10_000) });
  expect(valid).toBeGreaterThan(scaled(2000));
});

test("every text of a call is shown and nothing meant for a program is, or the call is refused", () => {
  // Each SHOW and HIDE is numbered once the call is built, so that every one can be looked for.
  const text = fc.constantFrom("SHOW", "SHOW and SHOW", "SHOW\nSHOW", "SHOW | `SHOW`");
  const keys = fc.constantFrom(
    ...`prompt text message description header title label name context preview default recommended content media
    replies source code headers rows src alt pros whyNot`.split(/\s+/),
  );
  const { material } = fc.letrec((tie) => ({
    material: fc.oneof(
      { maxDepth: 3 },
      text,
      text,
      fc.array(tie("material"), { maxLength: 3 }),
      fc.dictionary(keys, tie("material"), { maxKeys: 3 }),
      fc.record({ source: tie("material"), lang: fc.constant("ts") }),
      fc.record({
        headers: fc.array(text, { maxLength: 2 }),
        rows: fc.array(fc.array(text, { maxLength: 3 }), { maxLength: 2 }),
      }),
      fc.array(fc.record({ name: text, cost: text }), { maxLength: 3 }),
    ),
  }));
  const hidden = fc.dictionary(fc.constantFrom("id", "callId", "icon", "displayMode", "answers"), fc.constant("HIDE"));
  const level = (own) =>
    fc.tuple(fc.dictionary(keys, material, { maxKeys: 3 }), hidden, own).map((parts) => Object.assign({}, ...parts));
  const label = fc.oneof(text, fc.constantFrom("Other", "Yes", "No"));
  const option = fc.oneof(label, level(fc.record({ label, freeform: fc.boolean() }, { requiredKeys: ["label"] })));
  const options = fc.oneof(text, fc.array(option, { maxLength: 3 }));
  const type = fc.constantFrom("text", "confirm", "multi", "info");
  const question = level(fc.record({ question: text, type, options, choices: options }, { requiredKeys: [] }));
  const call = fc.oneof(question, level(fc.record({ questions: fc.array(fc.option(question), { maxLength: 3 }) })));

  let valid = 0;
  const property = fc.property(call, (shape) => {
    let serial = 0;
    const json = JSON.stringify(shape).replace(/SHOW|HIDE/g, (word) => `${word}${serial++}x`);
    let repaired: ReturnType<typeof repairArguments>;
    try {
      repaired = repairArguments(JSON.parse(json));
    } catch (error) {
      expect(error).toBeInstanceOf(ArgumentError);
      return;
    }
    valid++;
    const shown = shownText(repaired);
    expect((json.match(/SHOW\d+x/g) ?? []).filter((word) => !shown.includes(word))).toEqual([]);
    expect(shown).not.toContain("HIDE");
    expect(repairArguments(repaired)).toEqual(repaired);
  });
  fc.assert(property, { numRuns: scaled(3000) });
  expect(valid).toBeGreaterThan(scaled(1200));
});
