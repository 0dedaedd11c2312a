// What Pi's users expect of anything in its terminal: their keys, their editor, the mouse, and the conversation.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../scripts/setup.mjs";
import { call, fixture, type Host, until } from "./support/host.ts";
import { DATABASE, DROP, expect, FEATURES, NOTES, one, test, visit } from "./support/test.ts";
import { askInTui, KEY, openWizard, startTui } from "./support/tui.ts";

const { enter, tab, ctrlG } = KEY;
const FOLD = KEY.alt("t");
const CTRL_N = "\x0e";
const CTRL_S = "\x13";

/** An editor that adds to the file. It fails on "fail", and on "wait" stays open until the test lets it go. */
function editorIn(host: Host) {
  const script = join(host.folder, "my editor.cjs");
  writeFileSync(
    script,
    `const fs = require("node:fs");
    const text = fs.readFileSync(process.argv[2], "utf8").trim();
    fs.writeFileSync(process.argv[2], text + " edited\\r\\n");
    fs.writeFileSync("opened", text);
    setInterval(() => (text !== "wait" || fs.existsSync("go")) && process.exit(text === "fail" ? 3 : 0), 20);`,
  );
  return { VISUAL: `"${process.execPath}" "${script}"`, ...host.ownTemp() };
}

const editorFiles = (host: Host) => readdirSync(join(host.home, "ask-web", "editing"));

test("folded, it shows the conversation and takes no answer; the link is copied over SSH", async ({ host }) => {
  const text = Array.from({ length: 60 }, (_, index) => `- point ${index}.`).join("\n");
  host.turns.push({ text, ...call(one(DROP)) });
  const tui = startTui(host, { rows: 24, args: ["Ask me."], env: { SSH_CONNECTION: "10.0.0.1 1 10.0.0.2 22" } });
  await tui.listening();
  const link = await tui.link();
  tui.type(KEY.alt("o"));
  await tui.sees("the link is copied");
  expect(tui.raw()).toContain(`\x1b]52;c;${btoa(link)}`);
  expect(tui.screen()).not.toContain("point 50.");
  tui.type(FOLD, "1", enter, "stray");
  await tui.sees(/point 50\.[\s\S]*Drop the users table\? {2}alt\+t unfold/);
  tui.type(FOLD);
  await tui.sees(/○ Yes[\s\S]*○ No/);
  expect(tui.screen()).not.toContain("stray");
  if (host.line === "current") {
    tui.type(...Array(40).fill(KEY.pageUp));
    await tui.sees(/Ask me\.[\s\S]*○ Yes/);
  }
  tui.type(FOLD, KEY.ctrlC);
  await until(() => host.blocked().includes(false), "the ask to end");
});

test("the user's keybindings work and are shown, and @ completes without advancing", async ({ host }) => {
  const keys = {
    "tui.select.down": ["j", "ctrl+n"],
    "tui.input.submit": "ctrl+s",
    "tui.input.newLine": "enter",
    "tui.editor.cursorLeft": ["left", "alt+h"],
  };
  const questions = [DATABASE, NOTES];
  writeFileSync(join(host.home, "keybindings.json"), JSON.stringify(keys));
  const tui = await openWizard(host, { questions }, { cols: 80, extensions: [ROOT, fixture("file-names")] });
  await tui.sees(/↑\/j choose.*f1 keys/);
  tui.type("j", CTRL_N, enter);
  await tui.sees("ctrl+s next  enter new line");
  tui.type("just", enter, "@");
  await tui.sees("→ alpha.ts");
  tui.type(CTRL_N, enter);
  await tui.sees("@beta.ts");
  tui.type("@a");
  await tui.sees("→ alpha.ts");
  tui.type(tab, "too", CTRL_S);
  await tui.sees("Send these answers?");
  tui.type(enter);
  expect(await host.result()).toBe('1 -> Postgres\n2 -> "just\\n@beta.ts @alpha.ts too"');
});

test("Ctrl+G edits a comment and Other but no secret, and a failure loses nothing", async ({ host }) => {
  const questions = [DATABASE, { question: "Token?", type: "secret" }, NOTES];
  const context = readFileSync(join(ROOT, "examples", "plan.md"), "utf8");
  const launch = { env: editorIn(host), extensions: [ROOT, fixture("file-names")] };
  const tui = askInTui(host, { questions, context }, launch);
  await tui.sees("enter answer");
  tui.type(KEY.alt("c"), enter, "why", ctrlG);
  await tui.sees("│ why edited");
  tui.type(enter, tab, "@");
  await tui.sees("→ alpha.ts");
  tui.type(enter, ctrlG);
  await tui.sees(/Which database\?[\s\S]*│ @alpha\.ts edited/);
  tui.type(enter, "hunter2", ctrlG);
  await tui.sees("A secret is never written");
  tui.type(KEY.alt("s"), "fail", ctrlG);
  await tui.sees(/│ fail\s*\n[\s\S]*code\s+3[\s\S]*“fail\s+edited”/);
  expect(editorFiles(host)).toEqual([]);
  tui.type(enter);
  await tui.sees("Send these answers?");
  tui.type(enter);
  expect(await host.result()).toMatch(/@alpha\.ts edited"[\s\S]*3 -> "fail"[\s\S]*why edited/);
});

test("text from the editor joins Unsent if the ask has ended meanwhile", async ({ host, page }) => {
  const tui = await openWizard(host, one(NOTES), { env: editorIn(host) });
  await visit(page, await tui.link());
  tui.type("wait", ctrlG);
  await until(() => existsSync(join(host.cwd, "opened")), "the editor");
  await expect(page.getByRole("textbox").first()).toHaveValue("wait");
  await page.getByRole("textbox").first().press("Enter");
  expect(await host.result()).toBe('1 -> "wait"');
  writeFileSync(join(host.cwd, "go"), "");
  await tui.sees(/ended while you edited[\s\S]*Unsent/);
  await expect(page.locator("main").getByRole("list", { name: "Unsent" }).getByRole("textbox")).toHaveValue(
    "wait edited",
  );
  expect([editorFiles(host), tui.screen().includes("wait edited")]).toEqual([[], false]);
});

test("the wheel scrolls, a click chooses, and a double click counts once", async ({ host }) => {
  test.skip(host.line === "old", "The old Pi does not pass on the mouse.");
  const rows = ["One?", "Two?", "Three?", "Four?"].map((question) => ({ question, options: ["Keep", "Drop"] }));
  const facts = Array.from({ length: 18 }, (_, index) => `- fact ${index}.`).join("\n");
  const tui = await openWizard(
    host,
    { questions: [FEATURES, ...rows, { ...DATABASE, question: `${DATABASE.question}\n${facts}` }] },
    { rows: 28 },
  );
  tui.type(tui.mouse("Search").repeat(2), tui.mouse("Export"));
  await tui.sees(/\[x\] Search\s+› 3 \[x\] Export/);
  tui.type(enter);
  await tui.sees("Three?");
  // Off the cell of the last click, which may have been a moment ago.
  tui.type(tui.mouse("ree?"));
  await tui.sees(/›.*Three\?/);
  tui.type(tui.mouse("Drop"));
  await tui.sees(/Drop +Three\?/);
  tui.type(tab);
  await tui.sees("fact 1.");
  expect(tui.screen()).not.toContain("○ Postgres");
  tui.type(tui.mouse("fact 1.", "wheelDown").repeat(30));
  await tui.sees("○ Postgres");
  tui.type(tui.mouse("○ Postgres"));
  await tui.sees("● Postgres");
  tui.type(enter);
  await tui.sees("Send these answers?");
  tui.type(tui.mouse("Which features? →"));
  await tui.sees("[x] Search");
});
