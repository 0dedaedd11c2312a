// What the user reads of a context or a file.
import { describe, expect, test } from "vitest";
import { repairArguments } from "../repair/index.ts";
import { isSameFile } from "./changes/pair-files.ts";
import { filesIn } from "./diff.ts";
import { remarksOn } from "./file.ts";
import { reviewsOf } from "./review.ts";
import { noticeOn, versionOf } from "./version.ts";

const WIPE = "ok(2); \x1b]; wipe(); \x07// é";
const WIPE_SHOWN = "ok(2); ‹U+001B›]; wipe(); ‹U+0007›// é";
const fileVersion = (name, text) => versionOf({ source: "file", name }, text);
const shown = (text, name = "a.js") => fileVersion(name, text).text;
const patchOf = (...rows) => ["--- a/x", "+++ b/x", "@@ -1 +1 @@", ...rows].join("\n");
const fileOf = (patch) => filesIn(fileVersion("a.patch", patch).parts)[0];
const textsOf = ({ rows }) => rows.slice(1).map(({ text }) => text);

describe("a hidden character", () => {
  test("hides no code in a diff", () => {
    expect(textsOf(fileOf(patchOf("-ok(1);", `+${WIPE}`)))).toEqual(["ok(1);", WIPE_SHOWN]);
  });

  test.each([
    ["context", { question: "Apply?", context: WIPE }],
    ["an unknown field", { questions: [{ question: "Apply?" }], diff: `+${WIPE}` }],
    ["a question's own context", { questions: [{ question: "Apply?", context: WIPE }] }],
  ])("hides no code in %s, however often the call is repaired", (_, call) => {
    const repaired = repairArguments(repairArguments(call));
    expect(reviewsOf(repaired)[0]?.version.text ?? repaired.questions[0].context).toContain(WIPE_SHOWN);
  });

  test("is still removed from questions and options", () => {
    const red = "\x1b[31mRed\x1b[m";
    const options = [{ label: red, description: red, preview: red, why: red }, "Blue"];
    expect(JSON.stringify(repairArguments({ question: red, options }))).not.toMatch(/31m|u001b|‹/);
  });

  test.each(
    "0000 0008 000C 007F 0085 009B 00AD 061C 200B 200C 200D 200E 2028 2029 202E 2060 2066 3164 FE0F FEFF D800 E0041 E0100".split(
      " ",
    ),
  )("U+%s is shown as its mark", (code) => {
    expect(shown(`a${String.fromCodePoint(Number.parseInt(code, 16))}b`)).toBe(`a‹U+${code}›b`);
  });

  test.each([
    "👩\u200d💻 👩🏽\u200d🔬 🏳\ufe0f\u200d🌈 ❤\ufe0f 1\ufe0f\u20e3",
    "🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}",
    "می\u200cخواهم API\u200cها",
    "क्\u200dष അവന്\u200d",
    "葛\u{e0100}城",
  ])("is left alone where %s needs it", (text) => {
    expect(shown(text)).toBe(text);
  });

  test("cannot hide behind an emoji", () => {
    expect(shown("🏴\u{e0072}\u{e006d}\u{e007f} ❤\ufe0f\ufe0f 👩\u200dx")).toBe(
      "🏴‹U+E0072›‹U+E006D›‹U+E007F› ❤\ufe0f‹U+FE0F› 👩‹U+200D›x",
    );
  });

  test("differs from text that spells out its mark", () => {
    expect(shown("‹U+202E› ‹quoted›")).toBe("‹U+2039›U+202E› ‹quoted›");
  });
});

describe("line endings", () => {
  test.each(["\r\n", "\r"])("a patch that was saved with %j is the clean patch", (end) => {
    const patch = patchOf("-a", "+b");
    expect(fileOf(`${patch}\n`.replaceAll("\n", end))).toEqual(fileOf(patch));
  });

  test.each([
    [["-echo one", "+echo one\r"], ["echo one", "echo one‹U+000D›"], "LF → CRLF"],
    [["-echo one\r", "+echo one"], ["echo one‹U+000D›", "echo one"], "CRLF → LF"],
    [["-one\r", "+two\r"], ["one", "two"], "CRLF"],
  ])("are named in the rows %j, also if the patch is then saved with CRLF", (rows, texts, remark) => {
    for (const end of ["\n", "\r\n"]) {
      const file = fileOf(`${patchOf(...rows)}\n`.replaceAll("\n", end));
      expect(textsOf(file)).toEqual(texts);
      expect(remarksOn(file)).toEqual([`line endings: ${remark}`]);
    }
  });

  test("a CR inside a line ends no line", () => {
    expect(shown("a // b\rwipe()\nc")).toBe("a // b‹U+000D›wipe()\nc");
  });

  test("in markdown with mixed endings, only code shows its CRs", () => {
    expect(shown("# Plan\r\n```diff\r\n-a\n+a\r\n```\r\nEnd\n", "a.md")).toBe(
      "# Plan\n```diff\n-a\n+a‹U+000D›\n```\nEnd\n",
    );
  });
});

test.each([
  ["plain\r\ntext\r", ""],
  ["a\u200bb", "This file has hidden characters. They are shown as marks, such as ‹U+200B›."],
  ["Caf\udcff", "This file is not UTF-8. Its invalid bytes are shown as marks, such as ‹U+FFFD›."],
  ["a\r\nb\nc", "This file has mixed line endings: only some of its lines end in CRLF."],
])("the notice on %j is %j", (text, notice) => {
  for (const name of ["a.md", "a.js"]) expect(noticeOn({ source: "file", name }, fileVersion(name, text))).toBe(notice);
});

test("only the files of a diff that have marks say so", () => {
  const patch = ["+a\u2028b", "+Caf\udcff", "+Grüße"].map((row) => patchOf("-a", row)).join("\n");
  expect(filesIn(fileVersion("a.patch", patch).parts).map(remarksOn)).toEqual([
    ["hidden characters"],
    ["not UTF-8"],
    [],
  ]);
});

test("a file that only quotes a coloured diff keeps its colour codes", () => {
  const text = `${"Some text.\n".repeat(20)}\x1b[1mdiff --git a/x b/x\x1b[m`;
  expect(shown(text, "a.snap")).toContain("‹U+001B›[1mdiff");
});

test.each(["one [-two-]{+three+}", "one \x1b[31mtwo\x1b[m\x1b[32mthree\x1b[m"])("%j is named as a word diff", (row) => {
  const patch = `diff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n${row}`;
  expect(noticeOn({ source: "file", name: "a.diff" }, fileVersion("a.diff", patch))).toContain("git diff --word-diff");
});

test.each([
  ["the same hashes", "index 1..2\n", "index 1..2\n", true],
  ["other hashes", "index 1..2\n", "index 1..3\n", false],
  ["no hashes", "", "", false],
])("two files with invalid bytes and %s", (_, before, after, isSame) => {
  const fileWith = (index) =>
    filesIn(
      fileVersion("a.diff", `diff --git a/x b/x\n${index}--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+Caf\udcff`).parts,
    )[0];
  expect(isSameFile(fileWith(before), fileWith(after))).toBe(isSame);
});
