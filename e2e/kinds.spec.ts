import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT } from "../scripts/setup.mjs";
import { fixture, type Host, until } from "./support/host.ts";
import { startRpc } from "./support/rpc.ts";
import { choice, joinSocket } from "./support/socket.ts";
import { DATABASE, example, expect, one, test } from "./support/test.ts";
import { askInTui, KEY, openWizard } from "./support/tui.ts";

const VALUE = "sk-Zq7Xw9Vt";
const TOKEN = { question: "Which token?", type: "password" };
const fileIn = (result: string): string => JSON.parse(/\(secret in file (".*")\)/.exec(result)[1]);

/** All that is saved, sent to the model or reported. */
const recorded = (host: Host) => JSON.stringify([host.sessionEntries(), host.requests, host.probed("blocked")]);

test("the wizard asks a list, a ranking and a secret follow-up at 45 columns", async ({ host }) => {
  const tui = await openWizard(host, example("triage"), { cols: 45, rows: 30 });
  await tui.sees(/rolls\s+over[\s\S]*retry loop/);
  tui.type("1", "2", "3", KEY.left, "Ask Kim", KEY.enter);
  await tui.sees(/Other +Invoices[\s\S]*› · +No index/);
  tui.type("2", KEY.alt("l"), KEY.enter);
  await tui.sees("Question 13/14");
  tui.type("4", "1", "2", "\x1b[1;2A");
  await tui.sees(/1st Test coverage[\s\S]*2nd Speed[\s\S]*3rd Safety/);
  tui.type(KEY.enter, "1", KEY.enter);
  await tui.sees("Question 15/15");
  tui.type(KEY.paste(`${VALUE}\r`));
  await tui.sees("••••••••");
  tui.type(KEY.alt("g"));
  await tui.sees("Send these answers?");
  tui.type(KEY.enter);

  const result = await host.result();
  expect(result).toContain('1 -> Fix\n2 -> Later\n3 -> Ignore\n4 -> (custom) "Ask Kim"\n5 -> Later\n6 -> Later');
  expect(result).toContain('12 -> Later\n13 -> (ranked) ["Test coverage","Speed","Safety"]\n14 -> yes\n15 -> (secret');
  const file = fileIn(result);
  expect(readFileSync(file, "utf8")).toBe(VALUE);
  if (process.platform !== "win32")
    expect([file, dirname(file)].map((path) => statSync(path).mode & 0o77)).toEqual([0, 0]);
  await tui.sees("Understood.");
  expect(recorded(host) + tui.raw()).not.toContain(VALUE);
  tui.type("\x04");
  await tui.exited;
  expect(existsSync(dirname(file))).toBe(false);
});

test("an answer to a follow-up that was not asked is left out", async ({ host }) => {
  const pi = startRpc(host);
  pi.ask({ questions: [DATABASE, { question: "Who hosts it?", when: { question: 1, is: ["Postgres"] } }] });
  const page = await joinSocket(await pi.link());
  const { ask } = await page.next("ask");
  await page.answer(
    ask.id,
    choice({ selected: [0] }),
    { field: "text", of: 1, value: "We do" },
    { ...choice(), of: 1 },
  );
  expect(await host.result()).toBe("1 -> SQLite\n2 -> (not asked)");
});

test("stock dialogs mask a secret in the terminal", async ({ host }) => {
  const tui = askInTui(host, one(TOKEN), { settings: { terminal: "dialogs" } });
  await tui.sees("Which token?");
  // Keys count once the guard has opened, which a dialog does not show.
  await expect(async () => {
    tui.type(KEY.down, "\x15", VALUE);
    await expect.poll(tui.screen, { timeout: 1000 }).toContain("•".repeat(VALUE.length));
  }).toPass();
  tui.type(KEY.enter);
  expect(readFileSync(fileIn(await host.result()), "utf8")).toBe(VALUE);
  await tui.sees("Understood.");
  expect(recorded(host) + tui.raw()).not.toContain(VALUE);
});

test("over RPC, a dialog points to the page, and takes a secret in clear only on request", async ({ host }) => {
  const { questions } = example("triage");
  const follow = (is: string) => ({ ...TOKEN, when: { question: 1, is: [is] } });
  const pi = startRpc(host);
  pi.ask({ questions: [...questions.slice(0, 4), questions[12], follow("Later"), follow("Fix")] });
  await pi.answer("Fix", "Later", "Fix", "Ignore", "A small diff", "Speed", "Done");
  const pointer = await pi.dialog();
  pointer.reply(pointer.options.find((row) => row.startsWith("Type it here")));
  expect(pointer.title).toMatch(/\(6\/6\)[\s\S]*Enter it on the page/);
  const dialog = await pi.dialog();
  expect(dialog.title).toContain("cannot hide what you type");
  dialog.reply(VALUE);
  await pi.answer("6. Which token?", "Type it here", "", "Send");
  const result = await host.result();
  expect(result).toContain('4 -> Ignore\n5 -> (ranked) ["A small diff","Speed"]\n6 -> (not asked)\n7 -> (secret');
  await pi.idle();
  expect(recorded(host) + JSON.stringify(pi.records)).not.toContain(VALUE);

  // Killed once with the file written, and once while asking, so that the next start asks again.
  pi.ask(one(TOKEN));
  await pi.dialog();
  pi.child.kill("SIGKILL");
  await pi.exited;
  expect(readFileSync(fileIn(result), "utf8")).toBe(VALUE);
  const resumed = startRpc(host, { args: ["-c"], extensions: [ROOT, fixture("caller")] });
  await resumed.answer("Type it here", VALUE);
  await resumed.idle();
  await until(() => !existsSync(dirname(fileIn(result))), "the sweep");
  const [folder, ...others] = readdirSync(join(host.home, "ask-web-secrets"));
  expect([readFileSync(join(host.home, "ask-web-secrets", folder, "secret-1"), "utf8"), others]).toEqual([VALUE, []]);
  expect(recorded(host)).toContain(folder);

  const many = [{ ...DATABASE, id: "db" }, { ...TOKEN, when: { question: "db", is: "Postgres" } }, TOKEN];
  resumed.prompt(`/call ${JSON.stringify({ many })}`);
  await resumed.answer("SQLite", "Type it here", VALUE, "Send");
  const { answers } = await until(() => host.probed("api")[0]);
  expect(answers.slice(1)).toMatchObject([
    { state: "skipped", asked: false },
    { state: "answered", custom: VALUE },
  ]);
  expect(recorded(host)).not.toContain(VALUE);
});
