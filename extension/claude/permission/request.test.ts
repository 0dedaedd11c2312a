import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { scaled } from "../../../scripts/property-runs.ts";
import { BLANK } from "../../../shared/kinds/kind.ts";
import { prepareMarkdown } from "../../../shared/markdown/prepare.ts";
import { reviewsOf } from "../../../shared/review/review.ts";
import { digitRows } from "../../../shared/steps/rows.ts";
import { markDistinctly } from "../../../shared/text/hidden.ts";
import { permissionRequest } from "./request.ts";

const cwd = mkdtempSync(join(tmpdir(), "permission-"));
afterAll(() => rmSync(cwd, { recursive: true }));

const requestFor = (tool_name, tool_input, permission_suggestions = []) =>
  permissionRequest({ cwd, tool_name, tool_input, permission_suggestions });
const picked = (row, note = "") => ({ status: "answered", drafts: [{ ...BLANK, selected: [row], note }] });

/** The text of each block of the document, as the page parses it. */
function blocksOf({ questionnaire }) {
  const [review] = reviewsOf(questionnaire);
  expect(review.version.parts).toBeUndefined();
  return prepareMarkdown(review.version.text).children.map((block) => block.value ?? block.children[0].value);
}

test("any command is shown whole, as one block of code with its hidden characters marked", () => {
  const patch = "\ndiff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b\n";
  const pieces = [
    "rm -rf .",
    "```",
    "~~~",
    "`",
    "\n",
    "\n\n",
    "\t",
    "    ",
    "# a",
    "*b*",
    "<!--",
    "\\n",
    "$x$",
    "‹U+202E›",
  ];
  const hidden = ["\r", "\x1b[31m", "\x1b[8m", "\u202e", "\u200b", "\u2028", "\0"];
  const commands = fc.array(fc.constantFrom(...pieces, ...hidden, patch), { maxLength: 25 });
  const property = fc.property(commands, (parts) => {
    const command = `a${parts.join("")}z`;
    expect(blocksOf(requestFor("Bash", { command }))).toEqual([markDistinctly(command)]);
  });
  fc.assert(property, { numRuns: scaled(1000) });
});

test.each([
  ["ls\u202e -la", "Run `ls‹U+202E› -la`?"],
  ["echo safe\nrm -rf .", "Run `echo safe…`?"],
  ["echo `rm -rf .`", "Run `echo …`?"],
  ["x".repeat(500), `Run \`${"x".repeat(59)}…\`?`],
])("the title of %j says if it is not the whole command", (command, title) => {
  expect(requestFor("Bash", { command }).questionnaire.questions[0].question).toBe(title);
});

test("every other argument is shown too", () => {
  expect(blocksOf(requestFor("Bash", { command: "ls", dangerouslyDisableSandbox: true }))).toEqual([
    "ls",
    "dangerouslyDisableSandbox: true",
  ]);
  expect(blocksOf(requestFor("WebFetch", { url: "https://example.com/" }))).toEqual(['url: "https://example.com/"']);
});

test("an edit is a diff only where its effect on the file is certain", () => {
  const file_path = join(cwd, "a.txt");
  writeFileSync(file_path, "x\ny\nx\n");
  const edit = (old_string, replace_all) =>
    blocksOf(requestFor("Edit", { file_path, old_string, new_string: "$&!", replace_all })).slice(1);
  expect(edit("y", false)).toEqual(["@@ -1,3 +1,3 @@\n x\n-y\n+$&!\n x"]);
  expect(edit("x", true)).toEqual(["@@ -1,3 +1,3 @@\n-x\n+$&!\n y\n-x\n+$&!", "replace_all: true"]);
  expect(edit("x", false)).toEqual(["It replaces:", "x", "With:", "$&!"]);
  expect(blocksOf(requestFor("Write", { file_path, content: "x\n" }))[1]).toBe("@@ -1,3 +1,1 @@\n x\n-y\n-x");
});

test("only a suggestion that was picked by name widens a rule, and one that has no words is not offered", () => {
  const rule = { toolName: "Bash", ruleContent: "npm test:*" };
  const always = { type: "addRules", behavior: "allow", rules: [rule], destination: "localSettings" };
  const modes = ["auto", "bypassPermissions"].map((mode) => ({ type: "setMode", mode, destination: "session" }));
  const { questionnaire, decide } = requestFor("Bash", { command: "npm test" }, [...modes, always, { type: "new" }]);
  expect(questionnaire.questions[0].options.map(({ label }) => label)).toEqual([
    "Yes",
    "No",
    "Yes, and always allow Bash(npm test:*)",
  ]);
  // In the terminal, 3 or 4 is No.
  expect(digitRows(questionnaire.questions[0])).toEqual([0, 1]);
  expect(decide(picked(0))).toEqual({ behavior: "allow" });
  expect(decide(picked(2))).toEqual({ behavior: "allow", updatedPermissions: [always] });
  expect(decide(picked(1))).toMatchObject({ behavior: "deny", interrupt: false });
  expect(decide({ ...picked(0), status: "cancelled" })).toMatchObject({ behavior: "deny", interrupt: true });
  const reply = decide({ ...picked(0, "half a note"), status: "cancelled", message: "Why?" });
  expect(reply).toEqual({
    behavior: "deny",
    message: 'The user did not allow this.\nThey wrote: "Why?"',
    interrupt: false,
  });
});
