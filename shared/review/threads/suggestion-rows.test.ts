import { expect, test } from "vitest";
import { suggestionRows } from "./suggestion.ts";

const SIGNS = { context: " ", removed: "-", added: "+" };

function shown(replacement: string, replaced?: string): string[] {
  return suggestionRows(replacement, replaced).map(
    ({ kind, pieces }) => SIGNS[kind] + pieces.map(({ text, mark }) => (mark ? `[${text}]` : text)).join(""),
  );
}

test("a suggestion shows the lines that stay, and the words that differ in the others", () => {
  expect(shown("try {\n  retry(LIMIT);\n\n}", "try {\n  retry(3);\n\n}\nlog();")).toEqual([
    " try {",
    "-  retry([3]);",
    "+  retry([LIMIT]);",
    " ",
    " }",
    "-log();",
  ]);
});

test("lines with little in common have no marked words", () => {
  expect(shown("Keep it for a week", "Drop the column")).toEqual(["-Drop the column", "+Keep it for a week"]);
});

test("an empty suggestion only removes, and one whose old lines are unknown only adds", () => {
  expect(shown("", "a\nb")).toEqual(["-a", "-b"]);
  expect(shown("a\nb")).toEqual(["+a", "+b"]);
});
