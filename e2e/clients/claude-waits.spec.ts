// Claude Code's permission prompts, and a Claude Code that has stopped, in the tab.
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { kill, liveServer, rows, waitingList } from "../support/agents.ts";
import { holdDecisions, removeMod, setUpClaude, startClaude } from "../support/claude.ts";
import { call, type Host, poll, until } from "../support/host.ts";
import { look } from "../support/look.ts";
import { choice, joinSocket } from "../support/socket.ts";
import { saved, storedText } from "../support/store.ts";
import { button, expect, heading, listening, test } from "../support/test.ts";
import { KEY } from "../support/tui.ts";

const DIALOG = /Do you want to (proceed|make this edit|create)/;
const YES = choice({ selected: [0] });
const NO = choice({ selected: [1] });
const note = (value: string) => ({ field: "note", of: 0, value });
const bash = (command: string) => ({ name: "Bash", args: { command } });
const runs = (...commands: string[]) => ({ calls: commands.map(bash) });
/** It runs until the file `go` exists, so a prompt that goes before then has not waited for its result. */
const SLOW = "touch started; until test -e go; do sleep 0.1; done";
const isDelivered = ({ progress }) => progress?.stage === "delivered";
const has = (host: Host, name: string) => existsSync(join(host.cwd, name));

async function setUp(host: Host, settings = {}) {
  writeFileSync(join(host.home, "ask-web.json"), JSON.stringify(settings));
  const { client, link } = await setUpClaude(host);
  const tab = await joinSocket(link);
  async function nextPrompt() {
    for (;;) {
      const ask = await tab.nextAsk();
      if (ask.wait?.kind === "permission") return ask;
    }
  }
  return { client, tab, nextPrompt };
}

test("by default a prompt is listed until the terminal answers it, and nothing on the socket allows it", async ({
  host,
}) => {
  const { client, tab, nextPrompt } = await setUp(host);
  const notes = join(host.cwd, "notes.txt");
  writeFileSync(notes, "one\ntwo\nthree\n");
  const edit = call({ file_path: notes, old_string: "two", new_string: "2" }, "Edit");
  const claude = await startClaude(host, client, [runs(SLOW), call({ file_path: notes }, "Read"), edit]);
  await claude.sees(DIALOG);
  const command = await nextPrompt();
  expect(command).toMatchObject({ title: `Run ${SLOW}?`, wait: { tool: "Bash", terminalOnly: true } });
  tab.edit(command.id, YES);
  for (const request of [undefined, { type: "reply", message: "Yes" }, { type: "cancel" }]) {
    tab.end(command.id, await tab.ticket(command.id), request);
    expect((await tab.next("refused")).reason).toBe("Not sent: answer this in Claude Code's terminal.");
  }
  for (const type of ["dismiss", "clear", "takeBack"]) tab.send({ type, ask: command.id });
  await tab.ticket(command.id);
  expect(has(host, "started")).toBe(false);
  claude.type(KEY.enter);
  expect(await tab.ending(command.id)).toMatchObject({ by: "terminal", got: [{ text: "Allowed" }], isStored: false });
  writeFileSync(join(host.cwd, "go"), "");

  const change = await nextPrompt();
  expect(change.title).toBe("Edit notes.txt?");
  expect(change.context).toMatch(/ one\n -two\n \+2\n {2}three/);
  await claude.sees(DIALOG);
  claude.type(KEY.esc);
  expect((await tab.ending(change.id)).got).toMatchObject([{ text: "Denied" }]);
  expect(storedText(host)).toBe("");
});

test('with "answer", the tab allows and denies equal prompts in turn, and widens a rule only by name', async ({
  host,
}) => {
  const { client, tab, nextPrompt } = await setUp(host, { permissions: "answer" });
  const append = "node -e 'fs.appendFileSync(`log`, `x`)'";
  const claude = await startClaude(host, client, [runs(append, append, append, append), runs("touch never")]);
  const rules = join(host.cwd, ".claude", "settings.local.json");

  const first = await nextPrompt();
  await claude.sees(DIALOG);
  await tab.answer(first.id, YES, note("but be careful"));
  expect((await tab.next("refused")).reason).toContain("only with No");
  await tab.answer(first.id, note(""));
  await tab.ending(first.id, isDelivered);

  const second = await nextPrompt();
  expect(existsSync(rules)).toBe(false);
  await tab.answer(second.id, NO, note("once is enough"));
  await tab.ending(second.id, isDelivered);

  const third = await nextPrompt();
  const always = third.questions[0].options.findIndex(({ label }) => label.startsWith("Yes, and always allow Bash("));
  await tab.answer(third.id, choice({ selected: [always] }));
  await tab.ending(third.id, isDelivered);
  expect(await claude.result(1)).toContain('They wrote: "once is enough"');
  expect(readFileSync(join(host.cwd, "log"), "utf8")).toBe("xxx");
  expect(readFileSync(rules, "utf8")).toContain("Bash(node -e");

  const last = await nextPrompt();
  expect(last.title).toBe("Run touch never?");
  tab.end(last.id, await tab.ticket(last.id), { type: "cancel" });
  await tab.ending(last.id, isDelivered);
  await claude.lacks(DIALOG);
  expect(has(host, "never")).toBe(false);
  // A Yes that was used is not taken for the terminal's when its result comes.
  expect(tab.unread("ended").filter(({ ended }) => ended.tooLate)).toEqual([]);
});

test('with "answer", a send that loses to the terminal is corrected with what really happened', async ({ host }) => {
  const { client, tab, nextPrompt } = await setUp(host, { permissions: "answer" });
  const release = holdDecisions(client);
  const claude = await startClaude(host, client, [runs(SLOW, "touch also", "touch never")]);
  async function race(onPage: object, inTerminal: string) {
    const ask = await nextPrompt();
    await claude.sees(DIALOG);
    await tab.answer(ask.id, onPage);
    await tab.ending(ask.id);
    claude.type(inTerminal);
    return (await tab.ending(ask.id, ({ tooLate }) => tooLate)).got[0].text;
  }

  expect(await race(NO, KEY.enter)).toBe("Allowed");
  await release();
  await until(() => has(host, "started"));
  writeFileSync(join(host.cwd, "go"), "");
  // The page's Yes would have widened a rule, and the terminal's has not.
  expect(await race(choice({ selected: [2] }), KEY.enter)).toBe("Allowed");
  await release();
  expect(await race(YES, KEY.esc)).toBe("Denied");
  expect([has(host, "also"), has(host, "never")]).toEqual([true, false]);
});

test('with "answer", equal prompts that wait at once, and a subagent\'s, are left to the terminal', async ({
  host,
}) => {
  const { client, tab, nextPrompt } = await setUp(host, { permissions: "answer" });
  const outside = join(host.folder, "outside.txt");
  writeFileSync(outside, "text\n");
  const read = { name: "Read", args: { file_path: outside } };
  const subagent = call({ description: "Help", prompt: "Run it.", subagent_type: "general-purpose" }, "Agent");
  const isSubagent = (request) => !JSON.stringify(request.messages).includes("Ask me.");
  const either = (request) => (isSubagent(request) ? runs(SLOW) : { text: "Started." });
  const claude = await startClaude(host, client, [{ calls: [read, read] }, subagent, either, either]);

  const twins = [await nextPrompt(), await nextPrompt()];
  expect(twins.map(({ wait }) => wait.terminalOnly)).toEqual([true, true]);
  const ended = new Set();
  for (const size of [1, 2]) {
    await claude.sees(`${size} of 2`);
    // Claude Code ignores the first keys after a dialog has opened. An arrow that moves shows that it listens.
    await until(() => {
      claude.type(KEY.down);
      return poll(() => /❯ 2\./.test(claude.screen()), 1000);
    }, "the dialog to take keys");
    await until(() => {
      claude.type(KEY.up);
      return poll(() => /❯ 1\./.test(claude.screen()), 1000);
    }, "the cursor to be back on Yes");
    claude.type(KEY.enter);
    ended.add((await tab.next("ended")).ended.id);
    expect(ended.size).toBe(size);
  }

  const ask = await nextPrompt();
  expect(ask.wait).toMatchObject({ tool: "Bash", terminalOnly: true });
  await claude.sees(/until test -e go[^$]*Do you want to proceed/);
  claude.type(KEY.enter);
  await tab.ending(ask.id);
  await until(() => has(host, "started"));
  writeFileSync(join(host.cwd, "go"), "");
});

test('with "answer", the terminal\'s dialog works when the server dies and when the store is unusable', async ({
  host,
}) => {
  const { client, nextPrompt } = await setUp(host, { permissions: "answer" });
  const claude = await startClaude(host, client, [runs("touch first")]);
  await nextPrompt();
  const server = await liveServer(host);
  await kill(server.pid);
  await claude.sees(DIALOG);
  claude.type(KEY.enter);
  await claude.sees("Understood.");
  expect(host.servers().filter(({ pid }) => pid !== server.pid)).toEqual([]);

  for (const name of ["asks", "claude"]) {
    rmSync(join(host.home, "ask-web", name), { recursive: true, force: true });
    writeFileSync(join(host.home, "ask-web", name), "a file in the place of our folder");
  }
  await claude.prompt("Go on.", runs("touch second"));
  await claude.sees(DIALOG);
  // Claude Code ignores the first keys after a dialog has opened.
  await expect(async () => {
    claude.type(KEY.enter);
    await until(() => has(host, "second"), "the command", 1000);
  }).toPass();
  expect(claude.screen()).not.toMatch(/hook (error|failed)/i);
});

test("an idle Claude Code is listed until its next prompt, and a reply wakes it", async ({ host }) => {
  const { client, tab } = await setUp(host);
  const text = (value: string) => ({ field: "text", of: 0, value });
  const claude = await startClaude(host, client, [{ text: "Should I fix that too?" }]);
  const first = await tab.nextAsk();
  expect(first).toMatchObject({ wait: { kind: "idle" }, context: "Should I fix that too?" });
  expect(storedText(host)).toBe("");
  tab.edit(first.id, text("half a thought"));
  await saved(host, "half a thought");
  await claude.prompt("No.", { text: "Anything else?" });
  expect(Object.values((await tab.ending(first.id)).unsent)).toMatchObject([{ text: "half a thought" }]);

  const second = await tab.nextAsk();
  expect(second.context).toBe("Anything else?");
  await tab.answer(second.id, text("/clear the cache"), choice());
  await tab.ending(second.id, isDelivered);
  const third = await tab.nextAsk();
  expect(JSON.stringify(claude.requests.at(-1).messages)).toContain('Reply: \\"/clear the cache\\"');
  expect(claude.transcripts()).not.toContain("half a thought");

  await claude.prompt("/clear");
  expect(await tab.ending(third.id)).toMatchObject({ isStored: false });
});

test("a call that follows the ask is refused, and its secret is masked in output and in the idle message", async ({
  host,
}) => {
  const secret = "hunter2-hunter2";
  const { client, tab } = await setUp(host);
  const askForToken = call({ questions: [{ question: "Which token?", type: "secret" }] }, "mcp__pi-ask-web__ask_user");
  const printSecret = 'cat "$PI_CODING_AGENT_DIR"/ask-web-secrets/*/secret-1';
  const turns = [
    { calls: [...askForToken.calls, bash("touch deployed")] },
    runs(printSecret),
    runs(`${printSecret}; exit 3`),
    { text: "Printed." },
  ];
  const args = ["--allowedTools", "Bash", "--permission-mode", "default"];
  const claude = await startClaude(host, client, turns, { args });
  const { id } = await tab.nextAsk();
  const draft = { ...choice().value, text: secret, note: "", images: [] };
  tab.end(id, await tab.ticket(id), { type: "send", local: [{ index: 0, draft }] });
  await claude.result(3);
  expect(claude.results().slice(1)).toEqual([
    expect.stringContaining("Not run: this call was written before the user answered."),
    expect.stringMatching(/^\[secret hidden]/),
    expect.stringMatching(/Exit code 3\s+\[secret hidden]/),
  ]);
  expect(has(host, "deployed")).toBe(false);
  expect((await tab.nextAsk()).context).toBe("Printed.");
  claude.type("!");
  await claude.sees(/^\s*!/m);
  claude.turns.push({ text: "Seen." });
  claude.type(KEY.paste(`${printSecret}; echo mine`));
  await claude.sees("echo mine");
  claude.type(KEY.enter);
  expect((await tab.nextAsk()).context).toBe("Seen.");
  expect(JSON.stringify(claude.requests.at(-1))).toContain("[secret hidden]mine");
  expect(claude.transcripts() + JSON.stringify(claude.requests)).not.toContain(secret);

  await claude.prompt("Name it.", { text: `I used ${secret} for that.` });
  expect((await tab.nextAsk()).context).toBe("I used [secret hidden] for that.");
});

test("without the mod nothing could wake Claude Code, so it is not listed as idle", async ({ host }) => {
  const { client, tab } = await setUp(host);
  removeMod(client);
  const claude = await startClaude(host, client, [{ text: "Done." }]);
  await claude.sees("Done.");
  await claude.prompt("Go on.", runs("touch next"));
  expect((await tab.nextAsk()).wait.kind).toBe("permission");
});

test("the page shows a whole command and an edit, and says that a late No did not stop the command", async ({
  host,
  page,
}, info) => {
  const { client, link } = await setUpClaude(host);
  const release = holdDecisions(client);
  await page.goto(link);
  const notes = join(host.cwd, "notes.txt");
  writeFileSync(notes, "one\ntwo\nthree\n");
  const command = `touch "a\u200bb" && echo ${"a-long-argument ".repeat(20)}&& touch end`;
  const claude = await startClaude(host, client, [
    call({ file_path: notes }, "Read"),
    call({ file_path: notes, old_string: "two", new_string: "2" }, "Edit"),
  ]);
  await expect(rows(page)).toHaveText([/Edit notes\.txt.*Waits in its terminal/]);
  await expect(waitingList(page)).toContainText("Waiting 1");
  await rows(page).getByRole("button").click();
  await expect(page.getByRole("main")).toContainText("-two");
  await expect(page.getByRole("radio")).toHaveCount(0);
  await expect(button(page, "Send")).toHaveCount(0);
  await look(page, info, "listed");

  writeFileSync(join(host.home, "ask-web.json"), JSON.stringify({ permissions: "answer" }));
  claude.turns.push(call({ command, description: "Make two files" }, "Bash"));
  claude.type(KEY.enter);
  await expect(page.getByRole("main")).toContainText(command.replace("\u200b", "‹U+200B›"));
  await listening(page);
  await look(page, info, "answer");
  await page.setViewportSize({ width: 1280, height: 720 });
  await page.getByRole("radio", { name: /^No/ }).click();
  await button(page, "Send").click();
  await expect(heading(page, "Sent")).toBeVisible();
  claude.type(KEY.enter);
  await until(() => has(host, "end"));
  await release();
  await expect(heading(page, "Allowed in the terminal")).toBeVisible();
  await expect(page.getByRole("main")).toContainText("came too late and was not used. The command ran.");
  await look(page, info, "too-late", [1280]);
});
