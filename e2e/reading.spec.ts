// Plans, long questions and previews in the terminal.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { withoutNumbers } from "./support/comments.ts";
import { startRpc } from "./support/rpc.ts";
import { DROP, expect, one, test, visit } from "./support/test.ts";
import { askInTui, KEY, openWizard } from "./support/tui.ts";

const { enter, down } = KEY;
const PLAN = Array.from(
  { length: 30 },
  (_, index) => `## Part ${index + 1}\n\n- step ${index + 1}a\n- step ${index + 1}b\n`,
).join("\n");
const APPROVE = { question: "Approve the plan?", options: ["Approve", "Revise"] };

test("a plan opens at its top in the reader, whose comments are shared and sent", async ({ host, page }) => {
  writeFileSync(join(host.cwd, "plan.md"), PLAN);
  const tui = askInTui(host, one(APPROVE, { file: "plan.md" }), { cols: 80, rows: 24 });
  await tui.sees(/Approve the plan\?\n.*plan\.md.*\n.*Part 1\n[\s\S]*enter answer/);
  tui.type(down, down, "\x1b[1;2B");
  await tui.sees(/Approve the plan\?\n.*\n.*Part 2\n/);
  tui.type(KEY.alt("c"), down, down, enter, "Not 2b", enter);
  await tui.sees(/▌ - step 2b[\s\S]*↳ Not 2b/);

  await visit(page, await tui.link());
  await page.getByRole("button", { name: "Edit" }).click();
  await page.keyboard.type(", please\n");
  await tui.sees("↳ Not 2b, please");
  tui.type(KEY.tab);
  await tui.sees(/1\d\d of 149 lines unread · 1 comment.*\n.*○ Approve/);
  tui.type(KEY.alt("v"), KEY.pageDown.repeat(30));
  await tui.sees(/100%[\s\S]*step 30b/);
  tui.type("/STEP 2", enter);
  await tui.sees(/match \d+ of 22/);
  tui.type("\x1b[H", "/part 7", enter, "jjk");
  await tui.sees(/match 1 of 1.*\n\n.*step 7a/);
  tui.type("\x1b[F");
  await tui.sees("step 30b");
  tui.type("1");
  await tui.sees("does not answer");
  tui.type(enter);
  await tui.sees("○ Approve");
  tui.type("2", enter);
  expect(withoutNumbers(await host.result())).toBe('1 -> Revise\nComment on "- step 2b" (line 9): "Not 2b, please"');
});

test("a diff is reviewed at 80 × 24, and a send is held when its file has changed", async ({ host }) => {
  const rows = Array.from({ length: 30 }, (_, index) => `+row ${index + 1}`).join("\n");
  const diff = ["a.ts", "b.ts"].map((name) => `--- /dev/null\n+++ b/${name}\n@@ -0,0 +1,30 @@\n${rows}\n`).join("");
  const path = join(host.cwd, "change.diff");
  writeFileSync(path, diff);
  const tui = askInTui(host, one(APPROVE, { file: "change.diff" }), { cols: 80, rows: 24 });
  // The header, the @@ line and 14 rows make 16, with all of the wizard and Pi's footer on screen.
  await tui.sees(/Question 1\/1.*\n Approve the plan\?\n.*a\.ts · file 1 of 2[\s\S]*14 \+ row 14\n enter answer/);
  tui.type("v", KEY.alt("c"), down, down, " ", down, "Merge these", enter);
  await tui.sees("↳ Merge these (b.ts:1-2)");
  tui.type(KEY.tab);
  await tui.sees("1 of 2 files viewed · 1 comment");

  writeFileSync(path, diff.replace(/row 30\n$/, "dropAll()\n"));
  tui.type("1", enter);
  await tui.sees(/Not sent: the file changed on disk\. 1 file changed[\s\S]*a\.ts.*Viewed[\s\S]*enter answer/);
  tui.type(enter);
  await tui.sees("○ Approve");
  tui.type(enter);
  await tui.sees("Nothing is chosen");
  tui.type(KEY.alt("v"), "]]");
  await tui.sees(/was \+ row 30\n.*~ +30 \+ dropAll/);
  tui.type(KEY.tab, "2", enter);
  expect(withoutNumbers(await host.result())).toBe('1 -> Revise\nComment on "row 1 … row 2" (b.ts:1-2): "Merge these"');
});

test("a command and ten bullets show the command with the options, and Ctrl+C cancels from the reader", async ({
  host,
}) => {
  const context = `\`\`\`sh\nrm -r build\n\`\`\`\n${Array.from({ length: 10 }, (_, index) => `- fact ${index}`).join("\n")}`;
  const tui = askInTui(host, one(DROP, { context }), { cols: 45, rows: 20 });
  await tui.sees(/rm -r build[\s\S]*more lines of context[\s\S]*Drop the users table\?[\s\S]*No[\s\S]*enter send/);
  tui.type(KEY.alt("v"));
  await tui.sees(/fact 6[\s\S]*enter answer/);
  tui.type(KEY.ctrlC);
  expect(await host.result()).toMatch(/^Cancelled/);
});

test("↓ reads on through a long question, whose first line stays, before it chooses", async ({ host }) => {
  const tui = await openWizard(host, one({ ...APPROVE, question: `${APPROVE.question}\n${PLAN}` }), {
    cols: 80,
    rows: 24,
  });
  tui.type(down.repeat(20), enter);
  await tui.sees(/Approve the plan\?[\s\S]*Part 6[\s\S]*Nothing is chosen/);
  await tui.lacks("Part 1 ");
});

test("a wide drawing is whole at 120 columns, and moves sideways at 45", async ({ host }) => {
  const preview = `\`\`\`\n+${"-".repeat(70)}+\n|left${" ".repeat(61)}right|\n+${"-".repeat(70)}+\n\`\`\``;
  const tui = await openWizard(host, one({ question: "Which?", options: [{ label: "Wide", preview }, "Plain"] }), {
    cols: 120,
    rows: 40,
  });
  await tui.sees(/Wide ▸\n.*Plain\n/);
  tui.type(down);
  await tui.sees(/\|left {61}right\|/);
  tui.resize(45, 20);
  await tui.sees(/Which\?[\s\S]*\|left[\s\S]*sideways/);
  tui.type("\x1b[1;2C".repeat(4));
  await tui.sees("right|");
  await tui.lacks("```");
});

test("stock dialogs show a document's start, where to read the rest, and what has changed", async ({ host }) => {
  writeFileSync(join(host.cwd, "plan.md"), PLAN);
  const pi = startRpc(host);
  pi.ask(one(APPROVE, { file: "plan.md" }));
  const { title, options, reply } = await pi.dialog();
  expect(title).toMatch(/## Part 1\n[\s\S]*149 lines\. Read the rest in plan\.md, or on the page\.$/);
  expect(title).not.toContain("Part 5");

  writeFileSync(join(host.cwd, "plan.md"), PLAN.replace("step 30b", "step 30c"));
  reply(options.find((row) => row.includes("Approve")));
  expect((await pi.dialog()).title).toContain("Not sent: the file changed on disk. 1 change since your last review.");
});
