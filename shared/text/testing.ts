// For tests: documents full of what could hide text, and a check that a screen shows all of one.
import fc from "fast-check";

const HIDDEN = [..."\0\x07\b\v\f\r\x1b\x7f\x85\x9b\x9d\xad\u200b\u200d\u2028\u2029\u202e\u2066\ufeff\udcff\u{e0041}"];
const SEQUENCES = ["\x1b];", "\x1b[31m", "\x1b[m", "\x1b\\", "‹U+202E›", "‹U+FFFD›"];
const WORDS = ["wipe();", "ok", "Grüße", "語", " ", " ", "// ", "<!-- ", " -->", "&#x202E;", "*", "`", "|", "# ", "- "];
const LINKS = ['[name](a.md "title")', "[unused]: https://example.invalid/x ", "<b hidden>"];

const anyLine = fc
  .array(fc.constantFrom(...HIDDEN, ...SEQUENCES, ...WORDS, ...WORDS, ...LINKS), { maxLength: 8 })
  .map((pieces) => pieces.join(""));

export const anyLines: fc.Arbitrary<string[]> = fc.array(anyLine, { minLength: 1, maxLength: 6 });

/** For each kind of document, its name and a text of that kind which holds the lines. */
export const FORMS: Record<string, (lines: string[]) => string> = {
  "plan.md": (lines) => ["First", "", ...lines, "", "Last"].join("\n"),
  "code.js": (lines) => ["First", ...lines, "Last"].join("\n"),
  "change.diff": (lines) =>
    [
      "--- a/x",
      "+++ b/x",
      `@@ -1,2 +1,${lines.length + 2} @@`,
      " First",
      ...lines.map((line) => `+${line}`),
      " Last",
    ].join("\n"),
};

function spelled(character: string): string {
  if (character === "\udcff") return "‹U+FFFD›";
  const code = character.codePointAt(0) ?? 0;
  return HIDDEN.includes(character) ? `‹U+${code.toString(16).toUpperCase().padStart(4, "0")}›` : character;
}

/**
 * The rest of the lines from the first character that the screen lacks, or nothing if it has them all in order.
 * Spaces are layout. In a plan so are markdown's own signs, and a CR that ends a line.
 */
export function missingFrom(screen: string, lines: string[], name: string): string {
  const isPlan = name.endsWith(".md");
  const text = lines.map((line) => (isPlan ? line.replace(/\r$/, "") : line)).join("");
  const wanted = [...text]
    .map(spelled)
    .join("")
    .replace(isPlan ? /[ *`|#\\[\]()"-]/g : / /g, "");
  let at = 0;
  for (const character of screen) if (wanted.startsWith(character, at)) at += character.length;
  return wanted.slice(at);
}

export function hiddenIn(screen: string): string[] {
  return HIDDEN.filter((character) => [...screen].includes(character));
}
