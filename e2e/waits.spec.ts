// A Pi that has stopped, and other extensions' dialogs, as asks in the tab.
import { existsSync } from "node:fs";
import { textOf } from "../scripts/scripted-model.ts";
import { ROOT } from "../scripts/setup.mjs";
import { askIn, openLink } from "./support/agents.ts";
import { call, fixture, until } from "./support/host.ts";
import { startRpc } from "./support/rpc.ts";
import { choice, joinSocket } from "./support/socket.ts";
import { saved, storedText, storeFolder } from "./support/store.ts";
import { DATABASE, DROP, expect, one, test } from "./support/test.ts";
import { KEY, openWizard, startTui } from "./support/tui.ts";

const WITH_CALLER = { extensions: [ROOT, fixture("caller")] };
const text = (value: string) => ({ field: "text", of: 0, value });
const dialog = (...args: unknown[]) => `/dialog ${JSON.stringify(args)}`;

test("a Pi that never asks, with no server, starts no process, opens no socket and wraps no dialog", async ({
  host,
}) => {
  const pi = startRpc(host, { extensions: [...WITH_CALLER.extensions, fixture("outgoing")] });
  pi.prompt();
  await pi.idle();
  pi.prompt(dialog("confirm", "Deploy?"));
  (await pi.dialog()).dismiss();
  pi.prompt();
  await pi.idle(2);
  pi.prompt("/dialog-source");
  expect(await until(() => host.probed("source")[0])).not.toContain("race");
  expect(host.probed("outgoing")).toEqual([]);
  expect(host.servers()).toEqual([]);
  // The probe does see what an ask starts.
  pi.ask(one(DROP));
  await pi.link();
  expect(host.probed("outgoing")).toContain("PROCESSWRAP");
});

test("an idle Pi is listed until its next prompt, is stored only once written in, and a reply wakes it", async ({
  host,
}) => {
  const tab = await joinSocket(await openLink(host));
  host.turns.push({ text: "I fixed the parser.\n\nShould I fix the lexer too?" });
  const pi = startRpc(host);
  pi.prompt();
  const first = await tab.nextAsk();
  expect(first).toMatchObject({ wait: { kind: "idle" }, context: expect.stringContaining("the lexer too?") });
  expect(existsSync(storeFolder(host))).toBe(false);
  expect(host.sessionEntries().filter(({ type }) => type === "custom")).toEqual([]);
  // It is not waiting, so it neither keeps the server up nor shows in Pi.
  expect(Object.values(host.servers()[0].tokens).filter(({ waiting }) => waiting)).toEqual([]);
  expect([...pi.notices(), ...pi.records.filter(({ method }) => method === "setWidget")]).toEqual([]);

  pi.prompt();
  expect(await tab.ending(first.id)).toMatchObject({ isStored: false });
  const second = await tab.nextAsk();
  tab.edit(second.id, text("half a thought"));
  await saved(host, "half a thought");
  pi.prompt();
  const { unsent } = await tab.ending(second.id);
  expect(Object.values(unsent)).toMatchObject([{ text: "half a thought" }]);

  const third = await tab.nextAsk();
  await tab.answer(third.id, text("Yes, the lexer too."), choice());
  await tab.ending(third.id, ({ progress }) => progress?.stage === "delivered");
  await pi.idle(4);
  expect(textOf(host.requests.at(-1).messages.at(-1))).toContain('Reply: "Yes, the lexer too."');
  expect(JSON.stringify(host.requests)).not.toContain("half a thought");
  expect(host.blocked()).toEqual([]);

  const last = await tab.nextAsk();
  pi.child.stdin.end();
  await pi.exited;
  expect(storedText(host)).not.toContain(last.id);
});

test("an idle Pi's message has its secrets masked, and a link to one agent neither shows it nor replies", async ({
  host,
}) => {
  const secret = "hunter2-hunter2";
  const tab = await joinSocket(await openLink(host));
  host.turns.push(call(one({ question: "Which token?", type: "secret" })), { text: `I used ${secret} for that.` });
  const pi = startRpc(host);
  pi.prompt();
  const own = await joinSocket(await pi.link(), "own");
  await own.nextAsk();
  await tab.nextAsk();
  await pi.answer("Type it here", secret);
  const idle = await tab.nextAsk();
  expect(idle.context).toBe("I used [secret hidden] for that.");

  own.edit(idle.id, text("rm -rf ."));
  await tab.answer(idle.id, text("Thanks."), choice());
  await pi.idle(2);
  expect(textOf(host.requests.at(-1).messages.at(-1))).toContain('"Thanks."');
  expect(JSON.stringify([own.unread("ask"), own.unread("ended"), own.unread("saved")])).not.toContain(idle.id);
  expect(storedText(host)).not.toContain("rm -rf");
  expect(host.blocked()).toEqual([true, false]);
});

test("by default a dialog is listed where Pi reports it, and nothing on the socket answers it", async ({ host }) => {
  test.skip(host.line === "old", "The old Pi reports no dialogs.");
  const tab = await joinSocket(await openLink(host));
  const pi = startRpc(host, WITH_CALLER);
  pi.prompt(dialog("select", "Allow this?\n\nrm -rf \u202ebuild", ["Yes", "No"]));
  const shown = await pi.dialog();
  const ask = await tab.nextAsk();
  expect(ask).toMatchObject({ title: "Allow this?…", wait: { kind: "dialog", terminalOnly: true } });
  tab.edit(ask.id, text("Yes"), choice());
  for (const request of [undefined, { type: "reply", message: "Yes" }, { type: "cancel" }]) {
    tab.end(ask.id, await tab.ticket(ask.id), request);
    expect((await tab.next("refused")).reason).toBe("Not sent: answer this in Pi's terminal.");
  }
  for (const type of ["dismiss", "clear", "takeBack"]) tab.send({ type, ask: ask.id });
  await tab.ticket(ask.id);
  expect(host.probed("dialog")).toEqual([]);
  shown.reply("No");
  await tab.ending(ask.id);
  await expect.poll(() => [host.probed("dialog"), host.blocked()]).toEqual([["No"], [true, false]]);
  expect(existsSync(storeFolder(host))).toBe(false);
});

test('with "answer", the first of the tab and the terminal answers a dialog, also after a reload', async ({ host }) => {
  const tab = await joinSocket(await openLink(host));
  const tui = startTui(host, { ...WITH_CALLER, settings: { permissions: "answer" } });
  await until(() => host.probed("ready")[0]);
  async function run(command: string) {
    tui.type(KEY.paste(command));
    await tui.sees(command.slice(0, 16));
    tui.type(KEY.enter);
  }
  async function open(...args: [string, string, unknown]) {
    await run(dialog(...args));
    const ask = await tab.nextAsk();
    await tui.sees(args[1]);
    return ask;
  }
  const values = (length: number) => until(() => host.probed("dialog").length >= length);

  // The tab is first. Two equal labels are told apart by their place, and a note has no place to go.
  const select = await open("select", "Which branch?", ["main", "next\u200b", "next"]);
  expect(select.questions[0].options.map(({ label }) => label)).toEqual(["main", "next‹U+200B›", "next"]);
  await tab.answer(select.id, { field: "note", of: 0, value: "only now" }, choice({ selected: [1] }));
  expect((await tab.next("refused")).reason).toContain("takes no note");
  await tab.answer(select.id, { field: "note", of: 0, value: "" });
  await tab.ending(select.id, ({ progress }) => progress?.stage === "delivered");
  await tui.lacks("Which branch?");

  // The terminal is first, and a send that follows changes nothing.
  const confirm = await open("confirm", "Run this?", "rm -rf build");
  expect(confirm.context).toContain("rm -rf build");
  tab.edit(confirm.id, choice({ selected: [0] }));
  const ticket = await tab.ticket(confirm.id);
  tui.type(KEY.down, KEY.enter);
  await values(2);
  tab.end(confirm.id, ticket);
  expect(await tab.ending(confirm.id)).toMatchObject({ by: "terminal", got: [{ text: "No" }] });

  await run("/probe-reload");
  await until(() => host.probed("ready")[1]);
  await tui.sees(/Reloaded/);
  const input = await open("input", "Which password?", "");
  await tab.answer(input.id, text("correct horse"), choice());
  await values(3);
  const cancelled = await open("confirm", "Once more?", "");
  tab.end(cancelled.id, await tab.ticket(cancelled.id), { type: "cancel" });
  await values(4);
  await tui.lacks("Once more?");

  expect(host.probed("dialog")).toEqual(["next\u200b", false, "correct horse", false]);
  expect(tab.unread("ask")).toEqual([]);
  expect(storedText(host)).toBe("");
  const balanced = host.line === "old" ? [] : [true, false, true, false, true, false, true, false];
  await expect.poll(host.blocked).toEqual(balanced);
});

test('with "answer", a dialog works without a server, when ours dies, and our own is asked once', async ({ host }) => {
  const pi = startRpc(host, { ...WITH_CALLER, settings: { permissions: "answer" } });
  pi.prompt(dialog("select", "No server?", ["A", "B"]));
  await pi.answer("B");
  await until(() => host.probed("dialog")[0]);
  expect(host.servers()).toEqual([]);
  pi.prompt("/dialog-source");
  expect(await until(() => host.probed("source")[0])).toContain("race");

  const tab = await joinSocket(await openLink(host));
  pi.ask(one({ question: "Which database?", options: ["SQLite", "Postgres"] }));
  expect((await tab.nextAsk()).wait).toBeUndefined();
  await pi.answer("Postgres");
  expect((await tab.nextAsk()).wait).toEqual({ kind: "idle" });

  pi.prompt(dialog("input", "Server dies?", ""));
  expect((await tab.nextAsk()).title).toBe("Server dies?");
  process.kill(host.servers()[0].pid, "SIGKILL");
  await pi.answer("still here");
  await expect.poll(() => host.probed("dialog")).toEqual(["B", "still here"]);
});

test("the wizard says how many other agents wait, and an idle one is not among them", async ({ host }) => {
  const tui = await openWizard(host, one(DATABASE), { cols: 80, rows: 24 });
  const tab = await joinSocket(await tui.link());
  await tab.nextAsk();
  expect(tui.screen()).not.toContain("waiting");
  const { pi } = await askIn(host, "shop", one(DROP));
  await tab.nextAsk();
  await tui.sees("─ 1 other agent waiting ─");
  await pi.answer("No");
  expect((await tab.nextAsk()).wait).toEqual({ kind: "idle" });
  await tui.lacks("waiting");
});
