import { stripVTControlCharacters as plain } from "node:util";
import { initTheme } from "@mariozechner/pi-coding-agent";
import { CURSOR_MARKER, visibleWidth } from "@mariozechner/pi-tui";
import fc from "fast-check";
import { expect, test } from "vitest";
import { scaled } from "../../../../scripts/property-runs.ts";
import { HIDDEN_WORD, HIDING_PLACES } from "../../../../shared/markdown/testing.ts";
import { reviewOf } from "../../../../shared/review/testing.ts";
import { createTextBox } from "./text-box.ts";
import { createTextLayout, loadMarkdown, wrap } from "./text-layout.ts";

initTheme("dark");
await loadMarkdown();
const theme = { fg: (_, text) => `\x1b[35m${text}\x1b[39m`, bold: (text) => `\x1b[1m${text}\x1b[22m` };
const lines = (text: string, width: number, offset = 0) =>
  createTextLayout(theme).markdown(text, width, false, offset).map(plain);

test("wrapping keeps every character, and no line is too wide by Pi's measure", () => {
  const words = [
    "a",
    " ",
    "   ",
    "日本語。",
    "👩‍👩‍👧‍👦",
    "🇸🇪",
    "1️⃣",
    "❤️",
    "e\u0301",
    "กำ",
    "क्षि",
    "x".repeat(30),
    "\x1b[1m",
    "\n",
  ];
  const texts = fc.array(fc.constantFrom(...words), { maxLength: 40, size: "max" }).map((parts) => parts.join(""));
  const letters = (text: string) => plain(text).replace(/\s/g, "");
  const property = fc.property(texts, fc.integer({ min: 4, max: 40 }), (text, width) => {
    const wrapped = wrap(text, width);
    expect(letters(wrapped.join(""))).toBe(letters(text));
    for (const line of wrapped) expect(visibleWidth(line)).toBeLessThanOrEqual(width);
  });
  fc.assert(property, { numRuns: scaled(1000) });
});

test("each wrapped line opens and closes its own styles", () => {
  expect(wrap(theme.fg("accent", "one two"), 4)).toEqual(["\x1b[35mone\x1b[39m", "\x1b[35mtwo\x1b[39m"]);
});

test("code has no fences, and hangs under its own indent", () => {
  expect(lines("```ts\nif (a) {\n  call(first, second);\n}\n```", 20)).toEqual([
    "  if (a) {",
    "    call(first,",
    "      second);",
    "  }",
  ]);
});

test("a drawing is cut and moved sideways, while prose wraps", () => {
  const text = "one two three four\n\n┌──────────────────┐\n│ abcdefghijklmnop │";
  const layout = createTextLayout(theme);
  expect([layout.naturalWidth(text), layout.maxOffset(text, 12), layout.naturalWidth("**a**")]).toEqual([20, 8, 0]);
  expect(lines(text, 12)).toEqual(["one two", "three four", "", "┌──────────›", "│ abcdefghi›"]);
  expect(lines(text, 12, 99).slice(-1)).toEqual(["‹hijklmnop │"]);
});

test("a table that cannot fit lists its cells by their headings", () => {
  const text = "| File | Why it changes | What to check |\n|-|-|-|\n| src/billing/client.ts | Retries | Timeouts |";
  expect(lines(text, 60).at(-1)).toBe("src/billing/client.ts  Retries         Timeouts");
  expect(lines(text, 30).slice(-3)).toEqual([
    "File: src/billing/client.ts",
    "Why it changes: Retries",
    "What to check: Timeouts",
  ]);
});

test("a diagram is drawn where it fits, and otherwise shows its source and why", () => {
  const fenced = (source: string) => `\`\`\`mermaid\n${source}\n\`\`\``;
  const flow = fenced("flowchart LR\n a[Choose a plan] --> b[Enter a card]");
  expect(lines(flow, 80).join("\n")).toMatch(/│ Choose a plan ├─+▶│ Enter a card/);
  expect(lines(flow, 24).join("\n")).toContain("▼");
  expect(lines(flow, 12).join(" ")).toMatch(/not drawn: it needs \d+ columns\. flowchart LR/);
  expect(lines(fenced("flowchart TD\n a[Start --> b"), 80).join("\n")).toMatch(
    /not drawn: .*closing.*\n.*\n a\[Start --> b/,
  );
});

test("an entity does not become an escape sequence", () => {
  const text =
    "&#27;]0;t&#7; &#x9b;2J [a](http://a/&#27;c)\n\n```mermaid\nflowchart TD\n a[&#27;c &#x202e; #27;c]\n```";
  const drawn = createTextLayout(theme).markdown(text, 80).join("");
  for (const sequence of ["\x1b]0;", "\x9b", "\u202e", "\x1bc"]) expect(drawn).not.toContain(sequence);
});

test("blocks are the units of a document, and together its whole layout", () => {
  const text = "# Plan\n\n- one\n  - two\n\n| a |\n|---|\n| b |\n\n```diff\n-x\n+y\n```";
  const blocks = createTextLayout(theme).document(reviewOf("", text)).parts;
  expect(blocks.map(({ line, source }) => `${line} ${source.trim()}`)).toEqual([
    "1 # Plan",
    "3 - one",
    "4 - two",
    "6 | a |",
    "8 | b |",
    "11 -x",
    "12 +y",
  ]);
  expect(blocks.flatMap((block) => block.render(40).map(plain))).toEqual(lines(text, 40));
});

test("a huge label is folded, and says by how much", () => {
  expect(createTextLayout(theme).label("x".repeat(100_000))).toMatch(/^x{1000}… \(99,000 more characters\)$/);
});

test.each(["paste", "setText"])("a huge text by %s is folded in the box, and stays whole", (way) => {
  const huge = `start\t${"😀x".repeat(33_000)}end`;
  const box = createTextBox({ terminal: { rows: 30 }, requestRender() {} }, theme);
  if (way === "paste") box.edit({ name: "paste", text: huge }, "");
  else box.setText(huge);
  box.edit({ name: "char", text: "!" }, "!");
  expect(box.text()).toBe(`${huge}!`);
  const drawn = box.render(40, 10, true);
  expect(drawn.join("")).toContain(CURSOR_MARKER);
  expect(drawn.map((line) => plain(line).slice(2).trim()).join(" ")).toMatch(/98,9\d\d characters/);
  for (const line of drawn) expect(visibleWidth(line)).toBeLessThanOrEqual(40);
});

test.each(Object.entries(HIDING_PLACES))("%s is on screen, in a narrow and in a wide terminal", (_, text) => {
  for (const width of [24, 100]) expect(lines(text, width).join("").replace(/\s/g, "")).toContain(HIDDEN_WORD);
});

test("a drawn diagram is followed by its comments", () => {
  const drawn = lines("```mermaid\nflowchart TD\n%% skip the backup\nA --> B\n```", 80);
  expect(drawn.join()).not.toContain("flowchart");
  expect(drawn.at(-1)).toBe("%% skip the backup");
});
