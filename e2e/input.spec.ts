// In the terminal, the model gets what the user meant.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { ROOT } from "../scripts/setup.mjs";
import { call, fixture, until } from "./support/host.ts";
import { saved } from "./support/store.ts";
import { COUNTRIES, DATABASE, DROP, expect, FEATURES, MONTHS, NOTES, one, TICKETS, test } from "./support/test.ts";
import { askInTui, KEY, moveOffFirstRow, openWizard, startTui } from "./support/tui.ts";

const { enter, esc, up, down } = KEY;

test("a run of keys is read as a whole", async ({ host }) => {
  const tui = await openWizard(host, { questions: [DROP, DATABASE, MONTHS, FEATURES, DATABASE, TICKETS, COUNTRIES] });
  tui.type("15", enter);
  await tui.sees(/○ Yes[\s\S]*Nothing is chosen yet/);
  tui.type("2", enter, "4096", enter, up, "16", enter, "2FA", enter, "2");
  await tui.sees(/● Postgres[\s\S]*type note/);
  // The pause is the input under test.
  await pause(1200);
  tui.type("batch it", enter, "153", enter);
  await tui.sees(/Question 6\/7[\s\S]*Chosen: #153/);
  tui.type(enter, down, " ", down, "france", enter);
  await tui.sees(/Question 7\/7[\s\S]*2 chosen: Albania, France/);
  tui.type(enter, "no, see PR 345", enter);
  await tui.sees(/Not sent\. Enter again sends\. In an answer, Ctrl\+J[\s\S]*no, see PR 345/);
  tui.type("1", enter, up);
  await tui.sees("● Yes");
  tui.type(esc);
  await tui.sees("Drop the users table? → No");
  tui.type(enter);
  expect((await host.result()).split("\n")).toEqual([
    '1 -> no (note: "15")',
    '2 -> (custom) "4096"',
    '3 -> (custom) "16"',
    '4 -> [] (custom) "2FA"',
    '5 -> Postgres (note: "batch it")',
    "6 -> #153",
    '7 -> ["Albania","France"]',
  ]);
  await saved(host, "no, see PR 345");
});

test("a changed answer is what was typed, and a paste is whole although its marker is split", async ({ host }) => {
  const rank = { ...FEATURES, type: "rank" };
  const questions = [DATABASE, DROP, { ...NOTES, default: "3000" }, rank, { question: "Token?", type: "secret" }];
  const tui = await openWizard(host, { questions });
  tui.type("15", enter, "yes", enter);
  await tui.sees(/Typing replaces this.*\n.*3000/);
  tui.type("80", "\x1f");
  await tui.sees(/new line.*\n.*│ 3000/);
  tui.type(KEY.tab, KEY.backTab, "8080", enter, "123", enter, KEY.paste("old"), enter);
  tui.type("1", enter, "2 ", enter, "2", enter, "no", enter, "4", enter, "21", enter, "5", enter);
  await tui.sees(/Typing replaces this.*\n.*•••/);
  tui.type("\x1b[20");
  // The pause is the input under test.
  await pause(80);
  tui.type("0~ \u200bnew\r\x1b[201~", enter);
  await tui.sees("Send these answers?");
  await pause(200);
  tui.type(enter);
  const lines = (await host.result()).split("\n");
  expect(lines.slice(0, 4)).toEqual(["1 -> Postgres", "2 -> no", '3 -> "8080"', '4 -> (ranked) ["Search","Auth"]']);
  expect(readFileSync(JSON.parse(/".*"/.exec(lines[4])[0]), "utf8")).toBe("new");
});

for (const [terminal, keys] of [
  ["wizard", ["1", enter]],
  ["dialogs", [down, down, up, enter]],
] as const) {
  test(`${terminal}: keys typed while Pi is busy drawing the ask are ignored`, async ({ host }) => {
    const tui = askInTui(host, one(DROP), { extensions: [ROOT, fixture("stall")], settings: { terminal } });
    await until(() => host.probed("stalled").length, "the stall");
    tui.type(...keys);
    writeFileSync(join(host.home, "typed"), "");
    await tui.sees("Waiting while you type");
    await tui.lacks("Waiting while you type");
    if (terminal === "dialogs") await moveOffFirstRow(tui);
    tui.type(terminal === "wizard" ? "2" : down, enter);
    expect(await host.result()).toBe("1 -> no");
  });
}

for (const [question, key, answer] of [
  [DROP, "2", "no"],
  [{ ...NOTES, default: "none" }, "!", "!"],
] as const) {
  test(`a sentence that "${question.question}" interrupts answers nothing, and is whole afterwards`, async ({
    host,
  }) => {
    const tui = startTui(host, {
      args: ["Ask me."],
      extensions: [ROOT, fixture("ask-on-key")],
      env: { ASK: JSON.stringify(question) },
    });
    await tui.sees("Understood.");
    tui.type("no wait, go back to step ", "\x11");
    await tui.sees("Waiting while you type");
    await pause(450);
    tui.type("1", enter, down);
    await tui.listening();
    tui.type(key, enter);
    await tui.sees(/──\n ?no wait, go back to step 1\n/);
    expect(host.probed("api")).toMatchObject([{ answer }]);
  });
}

test("the keys that answered one ask do not make the next wait", async ({ host }) => {
  host.turns.push(call(one(NOTES)));
  const tui = await openWizard(host, one(DROP));
  tui.type("some words", KEY.alt("s"));
  await tui.sees(/○ Yes[\s\S]*enter send/);
  expect(tui.raw()).not.toContain("Waiting while");
});

test("j and k reach another extension's dialog above ours", async ({ host }) => {
  const tui = askInTui(host, one(DROP), { extensions: [ROOT, fixture("intruder")], settings: { terminal: "dialogs" } });
  await moveOffFirstRow(tui);
  tui.type("\x11");
  await tui.sees("Update the plugins?");
  tui.type("j", enter);
  await expect.poll(() => host.probed("intruder")).toEqual(["Now"]);
});

test("erasing a typo undoes it, and words take an approval back", async ({ host }) => {
  const backspace = "\x7f";
  const eraseWord = "\x17";
  const plan = { question: "The plan?", options: ["✅ Approve", "Revise", "Reject"] };
  const retry = { question: "Retry after?" };
  const tui = await openWizard(host, { questions: [DROP, DATABASE, FEATURES, plan, retry] });
  tui.type("y");
  await tui.sees(/● Yes[\s\S]*type take it back/);
  // The pause is the input under test.
  await pause(1200);
  tui.type("m", backspace, "n", enter, "wrong", eraseWord, "2", enter, "1e", backspace, "3", enter, "1");
  await tui.sees("● ✅ Approve");
  await pause(1200);
  tui.type("hold on", enter, "30 s", enter, "5", enter, "60 s", enter, "x", KEY.alt("u"), KEY.right, KEY.right, enter);
  await tui.sees("Unsent (0)");
  tui.type(esc);
  await tui.sees("Send these answers?");
  tui.type(enter);
  expect((await host.result()).split("\n")).toEqual([
    "1 -> no",
    "2 -> Postgres",
    '3 -> ["Auth","Export"]',
    '4 -> (custom) "hold on"',
    '5 -> "60 s"',
  ]);
});
