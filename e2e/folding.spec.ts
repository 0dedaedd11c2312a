// Pi's terminal, for asks that outlive their call.
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { textOf } from "../scripts/scripted-model.ts";
import { ROOT } from "../scripts/setup.mjs";
import { call, fixture, gate, type Host, until } from "./support/host.ts";
import { startRpc } from "./support/rpc.ts";
import { joinSocket } from "./support/socket.ts";
import { DATABASE, DROP, expect, NOTES, one, test, WARPED } from "./support/test.ts";
import { askInTui, KEY, moveOffFirstRow, openWizard, startTui } from "./support/tui.ts";

const HOUR = 3_600_000;
const ALT_R = KEY.alt("r");
const MENU = "Open an ask, or start a review";
const NO_PAGE = { settings: { page: false } };

const lateAnswer = (host: Host) =>
  until(() => host.requests.at(-1)?.messages.map(textOf).findLast(isLate), "a late answer");
const isLate = (text: string) => text.startsWith("Late answer");

/** The last status that the current Pi has reported to its terminal. */
const reportedState = (tui) => [...tui.raw().matchAll(/\]7501;state=(\w+)/g)].at(-1)?.[1];

/** A turn that the model takes only once the test lets it. */
function heldTurn(host: Host, turn = {}) {
  const { opened, open } = gate();
  host.turns.push({ text: "Working on.", ...turn, wait: opened });
  return open;
}

async function openNewest(tui) {
  await tui.sees(MENU);
  tui.type(KEY.enter);
}

/** Types a dot every so often until `done` settles. Gives what it has typed. */
async function keepTyping(tui, done: Promise<unknown>) {
  let typed = "";
  const timer = setInterval(() => {
    tui.type(".");
    typed += ".";
  }, 150);
  await done.finally(() => clearInterval(timer));
  return typed;
}

test("typing goes on across a timeout and an edited call, and folds when it stops", async ({ host }) => {
  const tui = await openWizard(host, one(NOTES, { timeout: HOUR }), { ...WARPED, ...NO_PAGE });
  const edit = heldTurn(host, call(one({ ...NOTES, context: "The tests pass now." }, { timeout: HOUR })));
  async function outliveTwoCalls() {
    await host.warp(2 * HOUR);
    await tui.sees(/Question 1\/1.*\n Pi went on without an answer/);
    await expect.poll(() => reportedState(tui)).not.toBe("blocked");
    edit();
    await tui.sees(/Question 1\/1.* left[\s\S]*The tests pass now/);
    await host.warp(2 * HOUR);
    await tui.sees("It said: “Understood.”");
  }
  tui.type("do not");
  const dots = await keepTyping(tui, outliveTwoCalls());
  await tui.sees("1 open ask. Pi went on without an answer: Anything else?");
  tui.type("my draft", ALT_R);
  await openNewest(tui);
  await tui.listening();
  tui.type(" drop it", KEY.enter);
  expect(await lateAnswer(host)).toContain(`"do not${dots} drop it"`);
  await tui.sees(/──\n ?my draft\s*\n──/);
  expect(host.blocked()).toEqual([true, false, true, false]);
});

test("Alt+R chooses among open asks, survives another dialog, and takes an answer back", async ({ host }) => {
  host.turns.push(call(one(DATABASE, { wait: false })), call(one(NOTES, { wait: false })));
  const finish = heldTurn(host);
  const tui = startTui(host, { ...NO_PAGE, args: ["Ask me."], extensions: [ROOT, fixture("intruder")] });
  await tui.sees("2 open asks");
  const pasted = Array.from({ length: 30 }, (_, line) => `Line ${line}`).join("\n");
  tui.type(KEY.paste(pasted), ALT_R);
  await tui.sees(MENU);
  tui.type(KEY.enter);
  await tui.listening();
  tui.type("half a", "\x11");
  await tui.sees("Update the plugins?");
  tui.type(KEY.enter);
  await tui.lacks("Update the plugins?");
  await tui.listening();
  expect(reportedState(tui)).not.toBe("blocked");
  tui.type(" thought", KEY.enter);
  await tui.sees(/1 open ask: Which database\?.*\n.*Sent\. It waits for/);

  tui.type(ALT_R);
  await tui.sees("Sent: Anything else?");
  tui.type(KEY.down, KEY.enter);
  await tui.sees("Take back");
  tui.type(KEY.enter);
  await tui.listening();
  await tui.sees("│ half a thought");
  tui.type(KEY.esc);
  await tui.sees("2 open asks");
  finish();
  await tui.sees("Working on.");
  tui.type(KEY.enter);
  await expect.poll(() => textOf(host.requests.at(-1).messages.at(-1))).toBe(pasted);
  expect(JSON.stringify(host.requests)).not.toContain("half a thought");
  // Only the other extension's dialog blocked, and only the current Pi reports that.
  expect(host.blocked()).toEqual(host.line === "old" ? [] : [true, false]);
});

test("stock dialogs fold at a timeout, and Alt+R answers late", async ({ host }) => {
  const tui = askInTui(host, one(DROP, { timeout: HOUR }), {
    ...WARPED,
    settings: { page: false, terminal: "dialogs" },
  });
  await tui.sees("(choose below)");
  await host.warp(HOUR);
  await tui.sees(/Understood\.[\s\S]*1 open ask/);
  tui.type(ALT_R);
  await openNewest(tui);
  await tui.sees("Esc folds this ask");
  await moveOffFirstRow(tui);
  expect(reportedState(tui)).not.toBe("blocked");
  tui.type(KEY.down, KEY.enter);
  expect(await lateAnswer(host)).toContain('"Drop the users table?": no');
});

test("what Pi says before a slow tool shows while that tool runs", async ({ host }) => {
  const tui = askInTui(host, one(NOTES, { wait: false }), NO_PAGE);
  host.turns.push({ text: "I will assume big bang.", calls: [{ name: "bash", args: { command: "sleep 600" } }] });
  await tui.sees("1 open ask");
  tui.type(ALT_R);
  await openNewest(tui);
  await tui.sees("It said: “I will assume big bang.”");
});

test("an RPC client is told of the open ask, and its dialog still counts", async ({ host }) => {
  const pi = startRpc(host, { ...WARPED, ...NO_PAGE });
  pi.ask(one(NOTES, { timeout: HOUR }));
  const dialog = await pi.dialog();
  await host.warp(HOUR);
  await pi.idle();
  const widgets = () => pi.records.filter(({ method }) => method === "setWidget").map(({ widgetLines }) => widgetLines);
  expect(widgets().at(-1)).toEqual(["1 open ask. Pi went on without an answer: Anything else?"]);
  expect(host.blocked()).toEqual([true, false]);
  dialog.reply("one more thing");
  expect(await lateAnswer(host)).toContain('"one more thing"');
  await expect.poll(() => widgets().at(-1)).toBeUndefined();
});

test("the rest of a secret is discarded when the page cancels", async ({ host }) => {
  const tui = await openWizard(host, one({ question: "Token?", type: "secret" }));
  const page = await joinSocket(await tui.link());
  const { ask } = await page.next("ask");
  tui.type("hun");
  await tui.sees("•••");
  page.send({ type: "end", ask: ask.id, ticket: await page.ticket(ask.id), endRequest: { type: "cancel" } });
  await keepTyping(tui, tui.sees("Cancelled on the page: Token?"));
  tui.type("ter2", KEY.enter);
  await tui.lacks("Cancelled on the page: Token?");
  tui.type("typing works");
  await tui.sees(/──\n ?typing works/);
  expect(tui.raw() + JSON.stringify(host.requests)).not.toContain("ter2");
});

test("what the editor saved before a kill returns at the resume, and its file is deleted", async ({ host }) => {
  const script = join(host.folder, "editor.cjs");
  writeFileSync(
    script,
    `const fs = require("node:fs");
    fs.writeFileSync(process.argv[2], "a long thought\\n");
    fs.writeFileSync("saved", "");
    process.stdin.resume();`,
  );
  const first = await openWizard(host, one(NOTES), {
    ...NO_PAGE,
    env: { VISUAL: `"${process.execPath}" "${script}"` },
  });
  first.type("a lo", KEY.ctrlG);
  await until(() => existsSync(join(host.cwd, "saved")), "the editor to save");
  first.kill("SIGKILL");
  await first.exited;

  const second = startTui(host, { args: ["-c"] });
  await second.sees(/│ a long thought[\s\S]*Restored what you saved in your editor/);
  expect(readdirSync(join(host.home, "ask-web", "editing"))).toEqual([]);
});
