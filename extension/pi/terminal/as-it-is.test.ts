// The terminal shows every character of a document, and every change to one.
import fc from "fast-check";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { scaled } from "../../../scripts/property-runs.ts";
import { documentsWith } from "../../../shared/review/testing.ts";
import { anyLines, FORMS, hiddenIn, missingFrom } from "../../../shared/text/testing.ts";
import { backgroundOf } from "./dialogs/menus.ts";
import { roundSummaries } from "./dialogs/rounds.ts";
import { open } from "./wizard/testing.ts";

beforeEach(() => void vi.useFakeTimers({ toFake: ["Date", "performance", "setInterval"] }));
afterEach(() => vi.useRealTimers());

const APPROVE = { question: "Approve?", options: ["Approve", "Revise"] };
/** Without the notice, whose example of a mark could pass for a missing one. */
const textOn = (screen) => screen.slice(screen.indexOf("First"), screen.indexOf("Last"));

test.each(Object.keys(FORMS))("the wizard and the dialogs show each character of %s, or its mark", (file) => {
  const property = fc.property(anyLines, (lines) => {
    const { ask, screen } = open(APPROVE, 200, false, { file, fileText: FORMS[file](lines) });
    // What looks like a drawing in a plan does not wrap. It scrolls sideways.
    for (const shown of [screen(file === "plan.md" ? 400 : 40), backgroundOf(ask, true).join("\n")]) {
      expect(missingFrom(textOn(shown), lines, file)).toBe("");
      expect(hiddenIn(shown)).toEqual([]);
    }
    ask.abort();
  });
  fc.assert(property, { numRuns: scaled(150) });
});

test.each(Object.keys(FORMS))("two versions of %s that differ in one line have a change", async (file) => {
  const property = fc.asyncProperty(anyLines, anyLines, fc.nat(), async (lines, [other], place) => {
    const at = place % lines.length;
    const letters = (line) => line.replace(/\r$/, "").replaceAll(" ", "");
    fc.pre(lines[at] !== other);
    const [summary] = await roundSummaries(documentsWith(file, FORMS[file](lines.with(at, other)), FORMS[file](lines)));
    expect(summary).toMatch(letters(lines[at]) === letters(other) ? /^(?:\d|Only)/ : /^\d/);
  });
  await fc.assert(property, { numRuns: scaled(500) });
});

test("the wizard and the dialogs explain the marks", () => {
  const { ask, screen } = open(APPROVE, 30, false, { file: "a.js", fileText: "ok();\u2028wipe();" });
  for (const shown of [screen(100), backgroundOf(ask, true).join("\n")]) {
    expect(shown).toContain("This file has hidden characters. They are shown as marks, such as ‹U+2028›.");
  }
});
