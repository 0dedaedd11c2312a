import fc from "fast-check";
import { expect, test } from "vitest";
import { scaled } from "../../scripts/property-runs.ts";
import { excerpt, isBlank, oneLine } from "./excerpt.ts";
import { cleanText, shorten, splitCode } from "./text.ts";

test("cleaning removes sequences, controls and overrides, and keeps joiners", () => {
  expect(cleanText("a\x1b[1mb\x1b]0;title\x07\u202e\r\n\t👩\u200d💻")).toBe("ab\n\t👩\u200d💻");
  expect(["\ud83d", "\u2028", "\u2066"].map(cleanText)).toEqual(["\ufffd", "\n", ""]);
});

test("text that draws nothing is blank", () => {
  expect(isBlank(" \u200b\u200d\u2060\ufeff\u00ad\u3164\u2800\ufe0f\u{e0041}")).toBe(true);
  expect(isBlank("\u200b.")).toBe(false);
  expect(oneLine(" a\n\u200b\n\tb\u200cc ")).toBe("a b\u200cc");
});

test("an excerpt is the start of the whole clean line, wherever its reading stops", () => {
  const pieces = ["word", " ", "\n", "😀", "\u200b", "\x1b[", "1;", "m", "\x1b]", "\x07", "\x1b\\", "\x9d", "\x1b"];
  const run = fc.tuple(fc.constantFrom(...pieces), fc.constantFrom(1, 1, 1, 30)).map(([piece, n]) => piece.repeat(n));
  const property = fc.property(
    fc.array(run, { maxLength: 40, size: "max" }),
    fc.integer({ min: 1, max: 12 }),
    (runs, max) => {
      expect(excerpt(runs.join(""), max)).toBe(shorten(oneLine(runs.join("")), max));
    },
  );
  fc.assert(property, { numRuns: scaled(5000) });
});

test("large text", () => {
  const size = 500_000;
  expect(excerpt(`${" ".repeat(size)}a b`, 80)).toBe("a b");
  expect(excerpt(`\x1b]${"x".repeat(size)}\x07a`, 80)).toBe("a");
  expect(cleanText("\x1b]".repeat(size))).toBe("");
  expect(splitCode(`\`${"a".repeat(size)}`)).toHaveLength(1);
});
