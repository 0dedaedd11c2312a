import { describe, expect, test } from "vitest";
import { first, labels } from "./testing.ts";

describe("text escaped twice", () => {
  test.each([
    [String.raw`Caf\u00e9 or th\u00e9?`, "Café or thé?"],
    [String.raw`It\u2019s ready?`, "It’s ready?"],
    [String.raw`Ship it?\nThe tests pass.`, "Ship it?\nThe tests pass."],
    [String.raw`Use \"fast\" in C:\\notes?\n\nIt's new.`, 'Use "fast" in C:\\notes?\n\nIt\'s new.'],
    ['Run it?\\n```sh\\necho "a"\\nls\\n```', 'Run it?\n```sh\necho "a"\nls\n```'],
  ])("is decoded: %s", (question, decoded) => {
    expect(first({ question }).question).toBe(decoded);
  });

  test.each([
    String.raw`Delete these?\n\n- C:\notes\new`,
    String.raw`Delete these?\n\n- src\new.ts`,
    String.raw`Open \\nas\reports\n1?`,
    String.raw`Split on \n\n or on \n?`,
    String.raw`Does printf("a\n\nb") work?`,
    "Is `caf\\u00e9` right?",
    String.raw`Replace \u00e9 with e?`,
    String.raw`Keep the escape in caf\u00e9?`,
    String.raw`Match [\u4e00-\u9fff]?`,
    "Two lines?\nThen a\\n\\nb is meant.",
  ])("stays: %s", (question) => {
    expect(first({ question }).question).toBe(question);
  });

  test("a lone escape in a label is decoded only under an escaped question", () => {
    const options = ["\\u662f", "\\n"];
    expect(labels({ question: "\\u4fdd\\u5b58?", options })).toEqual(["是", "\\n"]);
    expect(labels({ question: "Which?", options })).toEqual(options);
  });
});
