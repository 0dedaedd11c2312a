// The model's markdown in the terminal, on both Pi lines.
import { DROP, expect, NOTES, one, test } from "./support/test.ts";
import { askInTui, KEY, openWizard } from "./support/tui.ts";

test("text stays as written, and a diagram is drawn", async ({ host }) => {
  const paths = String.raw`Deletes pkg/__init__.py and dist/**/*.map under C:\proj\_old\.cache`;
  const question = [
    "Run this against **production** in src/**/*.ts?",
    paths,
    "- timeout: 5000\n+ timeout: 20000",
    "```mermaid\nflowchart LR\n a[Client] --> b[Queue]\n```",
  ].join("\n\n");
  const tui = askInTui(host, one({ ...DROP, question }), { rows: 50 });
  await tui.sees(/│ Client ├─+▶│ Queue │/);
  for (const text of ["Run this against production in src/**/*.ts?", paths, "- timeout: 5000", "+ timeout: 20000"])
    expect(tui.screen()).toContain(text);
  expect(tui.screen()).not.toContain("```");
});

test("markdown that would stall the parser is plain, and says so", async ({ host }) => {
  const tui = askInTui(host, one({ ...DROP, question: `Go on?\n${"- ".repeat(200)}end` }));
  await tui.sees("shown as plain text");
  await tui.sees("- - end");
});

test("a huge paste is folded, and sent whole", async ({ host }) => {
  const text = "é".repeat(99_000);
  const tui = await openWizard(host, one(NOTES));
  tui.type(KEY.paste(text));
  await tui.sees("98,920 characters");
  tui.type(KEY.enter);
  expect(await host.result()).toBe(`1 -> "${text}"`);
});
