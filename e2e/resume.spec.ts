// Drafts outlive Pi, and an interrupted ask is offered again.

import { execFile } from "node:child_process";
import { rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { textOf } from "../scripts/scripted-model.ts";
import { ROOT } from "../scripts/setup.mjs";
import { call, fixture, until } from "./support/host.ts";
import { startRpc } from "./support/rpc.ts";
import { saved, storedText } from "./support/store.ts";
import { DATABASE, DROP, expect, NOTES, one, test } from "./support/test.ts";
import { KEY, openWizard, startTui } from "./support/tui.ts";

const RESUME = { args: ["-c"] };
const lastSent = (host) => textOf(host.requests.at(-1).messages.at(-1));

/** Resumes, and kills Pi again once it has offered a dialog. */
async function offerOnResume(host) {
  const pi = startRpc(host, RESUME);
  const dialog = await pi.dialog();
  pi.child.kill("SIGKILL");
  await pi.exited;
  return dialog;
}

/** Resumes, and gives the dialogs that were offered before the next prompt was answered. */
async function dialogsOnResume(host) {
  const pi = startRpc(host, RESUME);
  await pi.request({ type: "get_state" });
  await pi.request({ type: "get_state" });
  pi.child.kill("SIGKILL");
  await pi.exited;
  return pi.dialogs();
}

test("after a crash, the ask comes back with its drafts and without its confirm or timeout", { tag: "@smoke" }, async ({
  host,
}) => {
  const crashed = await openWizard(host, { questions: [DATABASE, DROP, NOTES], timeout: 600_000 });
  crashed.type("2", KEY.enter, "1", KEY.enter, "half a thou");
  await saved(host, "half a thou");
  crashed.kill("SIGKILL");
  await crashed.exited;

  const tui = startTui(host, RESUME);
  await tui.listening();
  await tui.sees(
    /Question 3\/3[\s\S]*│ half a thou[\s\S]*Restored: 2 answers \(1 to confirm\)\. Answer again: question 2\./,
  );
  await tui.lacks(/\d left/);
  tui.type("ght", KEY.backTab);
  await tui.sees(/Question 2\/3[\s\S]*○ Yes[\s\S]*Earlier: Yes/);
  tui.type("2", KEY.enter, KEY.enter);
  await tui.sees("Send these answers?");
  tui.type(KEY.enter);
  await tui.sees(/Which database\? → Postgres[\s\S]*Understood\./);
  expect(lastSent(host)).toContain('1 -> Postgres\n2 -> no\n3 -> "half a thought"');
  tui.kill("SIGTERM");
  await tui.exited;
  expect(await dialogsOnResume(host)).toEqual([]);
});

test("after a reload, an earlier call is still drawn as questions and answers", async ({ host }) => {
  const tui = await openWizard(host, one(DATABASE), { settings: { page: false } });
  tui.type("2", KEY.enter);
  await tui.sees("Understood.");
  tui.type("/reload", KEY.enter);
  await tui.sees(/Which database\? → Postgres[\s\S]*Reloaded/);
});

for (const [name, stop] of [
  ["an abort", (pi) => pi.request({ type: "abort" })],
  ["a quit", () => {}],
] as const) {
  test(`after ${name}, it is offered until it is cancelled, and only with a UI`, async ({ host }) => {
    const first = startRpc(host);
    first.ask(one(DATABASE));
    await first.answer("Add a note", "kept");
    await first.dialog();
    await stop(first);
    first.child.kill("SIGTERM");
    await first.exited;

    const blocked = host.blocked().length;
    const { args, cwd, env } = host.command({ args: ["-c", "-p", "/probe-resources"] });
    await new Promise((resolve) => execFile(process.execPath, args, { cwd, env }, resolve).stdin.end());
    expect(host.blocked()).toHaveLength(blocked);

    expect((await offerOnResume(host)).options).toContain("Note… — kept");
    const requests = host.requests.length;
    const pi = startRpc(host, RESUME);
    await pi.answer("Cancel", null);
    await until(() => host.sessionEntries().some(({ type }) => type === "custom_message"));
    expect(await dialogsOnResume(host)).toEqual([]);
    expect(host.requests).toHaveLength(requests);
  });
}

test("a second Pi on the session does not ask while the first still waits", async ({ host }) => {
  const first = startRpc(host);
  first.ask(one(DROP));
  const dialog = await first.dialog();
  const second = startRpc(host, RESUME);
  await until(
    () => second.notices().join().includes(`Another Pi (process ${first.child.pid}) still waits`),
    "a notice",
  );
  expect(second.dialogs()).toEqual([]);
  dialog.reply("No");
  expect(await host.result()).toBe("1 -> no");
});

test("a new prompt withdraws the offer, and the same questions get their drafts back", async ({ host }) => {
  const questions = [DATABASE, NOTES];
  const first = startRpc(host);
  first.ask({ questions });
  await first.answer("Postgres");
  await first.dialog();
  first.child.kill("SIGTERM");
  await first.exited;

  const pi = startRpc(host, RESUME);
  await pi.dialog();
  pi.ask({ questions });
  await pi.answer("Postgres ✓", "nothing", "Send");
  await pi.idle();
  expect(lastSent(host)).toBe('1 -> Postgres\n2 -> "nothing"');
});

test("a terminal that hangs up, as with a dropped SSH connection, loses not even the last keys", async ({ host }) => {
  const tui = await openWizard(host, one(NOTES));
  tui.type("last words");
  await tui.sees("last words");
  tui.kill("SIGHUP");
  await tui.exited;
  expect(host.blocked()).toEqual([true, false]);
  expect((await offerOnResume(host)).title).toContain("last words");
});

test("of two resumed asks, an answer to the first starts a turn although the second is cancelled", async ({ host }) => {
  host.turns.push({ calls: [...call(one(DATABASE)).calls, ...call(one(DROP)).calls] });
  const first = startRpc(host);
  first.prompt();
  await first.dialog();
  first.child.kill("SIGKILL");
  await first.exited;
  const pi = startRpc(host, RESUME);
  await pi.answer("Postgres", "Cancel");
  await pi.idle();
  expect(JSON.stringify(host.requests.at(-1))).toContain("1 -> Postgres");
});

async function noteAndCrash(host, pi, note: string) {
  await pi.answer("ote…", note);
  await saved(host, note);
  pi.child.kill("SIGKILL");
  await pi.exited;
}

async function expectWholeSession(host, note: string) {
  const pi = startRpc(host, RESUME);
  expect((await pi.dialog()).options).toContain(`Note… — ${note}`);
  expect((await pi.request({ type: "get_messages" })).data.messages.map(({ role }) => role)).toEqual(
    expect.arrayContaining(["user", "assistant"]),
  );
}

test("a save that meets a full disk warns once, and harms nothing", async ({ host }) => {
  const pi = startRpc(host, { extensions: [ROOT, fixture("full-disk")] });
  writeFileSync(join(host.home, "disk-full"), "");
  pi.ask(one(DATABASE));
  for (const failures of [1, 2]) {
    await pi.answer("ote…", `try ${failures}`);
    await until(() => host.probed("disk full").length >= failures, "the save to fail");
  }
  rmSync(join(host.home, "disk-full"));
  await noteAndCrash(host, pi, "third go");
  expect(pi.notices().filter((notice) => /cannot be saved.*ENOSPC/.test(notice))).toHaveLength(1);
  await expectWholeSession(host, "third go");
});

test("an ask that is answered on a full disk leaves no erased text in the store", async ({ host }) => {
  const pi = startRpc(host, { extensions: [ROOT, fixture("full-disk")] });
  pi.ask(one(DATABASE));
  await pi.answer("ote…", "second thoughts");
  await saved(host, "second thoughts");
  writeFileSync(join(host.home, "disk-full"), "");
  await pi.answer("ote…", "final", "Postgres");
  expect(await host.result()).toBe('1 -> Postgres (note: "final")');
  expect(storedText(host)).not.toContain("second thoughts");
});

test("a session whose last line is cut survives a second crash", async ({ host }) => {
  const first = startRpc(host);
  first.ask(one(DATABASE));
  await noteAndCrash(host, first, "cut off");
  truncateSync(host.sessionFile(), statSync(host.sessionFile()).size - 20);
  const second = startRpc(host, RESUME);
  await second.answer("ote…", "one more");
  await saved(host, "one more");
  await noteAndCrash(host, second, "one more, and again");
  await expectWholeSession(host, "one more, and again");
});
