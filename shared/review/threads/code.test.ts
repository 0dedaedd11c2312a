import { expect, test } from "vitest";
import { commentBlocks } from "./code.ts";

/** Text as it is, with inline code in angle brackets; and a fence as its language followed by its lines. */
function shown(text: string): (string | string[])[] {
  return commentBlocks(text).map((block) =>
    block.type === "code"
      ? [block.language, ...block.lines]
      : block.spans.map(({ text, isCode }) => (isCode ? `<${text}>` : text)).join(""),
  );
}

test.each([
  ["Use `retry(3)` and `x`.", ["Use <retry(3)> and <x>."]],
  ["Write ``a `b` c`` or `` `d` ``", ["Write <a `b` c> or <`d`>"]],
  ["```one line```", ["<one line>"]],
  [
    "Try:\n\n```ts\nlet a = `b`;\n\n  c();\n```\nThen `d`.",
    ["Try:", ["ts", "let a = `b`;", "", "  c();"], "Then <d>."],
  ],
  ["````md\n```\ninner\n```\n````", [["md", "```", "inner", "```"]]],
  ["1. Run\n   ~~~\n   npm test\n     --all\n   ~~~", ["1. Run", ["", "npm test", "  --all"]]],
  ["```py\nnever closed", [["py", "never closed"]]],
])("finds the code in %j", (text, blocks) => {
  expect(shown(text)).toEqual(blocks);
});

test.each([
  "# Not a heading, *.ts, __init__ and <b>x</b> [a](b)",
  "one ` backtick\nand ` another",
  "  indented\n\n\n    twice",
  "```these words would be lost\nin a fence",
  "ends in\n```",
  "~~~struck~~~\nout",
])("leaves %j as it was typed", (text) => {
  expect(shown(text)).toEqual([text]);
});

test("an empty comment has no blocks", () => {
  expect(shown(" \n")).toEqual([]);
});
