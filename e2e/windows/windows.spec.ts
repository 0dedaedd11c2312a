// Real Pi, the server and the command on Windows Node, under Wine. The browser is this machine's.
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, win32 } from "node:path";
import { parse } from "smol-toml";
import { ROOT } from "../../scripts/setup.mjs";
import { withoutNumbers } from "../support/comments.ts";
import { LINK, LINK_MS, until } from "../support/host.ts";
import { startMcp } from "../support/mcp.ts";
import { comment, send } from "../support/reading.ts";
import { startRpc } from "../support/rpc.ts";
import { choice, joinSocket, linkToAll } from "../support/socket.ts";
import { saved, storeFolder } from "../support/store.ts";
import { button, DATABASE, example, expect, listening, NOTES, one, openPage } from "../support/test.ts";
import { test } from "./fixtures.ts";
import { COMMAND, HELPERS, NODE } from "./wine.ts";

// One worker runs them all, since each would have to make its own Windows.
test.describe.configure({ mode: "default" });

test("a plan at a Windows path is commented on, revised and approved", async ({ windows, wine, page }) => {
  const file = win32.join(windows.project, "Design notes", "the plan.md");
  cpSync(join(ROOT, "examples", "plan.md"), wine.local(file));
  const { pi } = await openPage(windows, page, { ...example("plan"), file });
  await comment(page, "Sure?", "a way back");
  await send(page, "Revise");
  expect(withoutNumbers(await pi.result())).toBe('1 -> Revise\nComment on "a way back" (line 4): "Sure?"');
  await pi.idle();

  // Another spelling of the path continues the review.
  cpSync(join(ROOT, "examples", "plan-revised.md"), wine.local(file));
  pi.ask({ ...example("plan"), file: "Design notes\\the plan.md" });
  await expect(page.getByText("6 changes since your last review")).toBeVisible();
  await expect(page.locator(".thread-status")).toHaveText([/^Not changed/]);
  await listening(page);
  await send(page, "Approve");
  expect(await pi.result(1)).toMatch(/^1 -> Approve/);
  expect(pi.stderr()).toBe("");
});

test("two agents start one server at once, and 500 keys are saved while another process reads", async ({ windows }) => {
  const agents = [startRpc(windows), startRpc(windows)];
  await Promise.all(agents.map((pi) => pi.request({ type: "get_state" })));
  for (const pi of agents) pi.askAs(one(NOTES));
  const links = await Promise.all(agents.map((pi) => pi.link()));
  expect(links.map((link) => Number(new URL(link).port))).toEqual(Array(2).fill(windows.servers()[0].port));

  const tab = await joinSocket(links[0]);
  const { id } = await tab.nextAsk();
  const stored = () => JSON.parse(readFileSync(join(storeFolder(windows), id, "ask.json"), "utf8")).drafts[0].text;
  const typed = "0123456789".repeat(50);
  const file = win32.join(windows.agentFolder, "ask-web", "asks", id, "ask.json");
  const reading = windows.run(NODE, win32.join(HELPERS, "reader.cjs"), file, typed);
  await until(() => existsSync(join(windows.cwd, "reading")), "the reader");
  for (let length = 1; length <= typed.length; length++) {
    tab.edit(id, { field: "text", of: 0, value: typed.slice(0, length) });
    await tab.next("saved");
    expect(stored()).toBe(typed.slice(0, length));
  }
  const { stdout, stderr } = await reading;
  expect(stderr).toBe("");
  expect(Number(stdout)).toBeGreaterThan(50);
  await tab.answer(id, choice());
  expect(await agents[0].result()).toBe(`1 -> "${typed}"`);

  await agents[1].answer("from the terminal");
  expect(await agents[1].result()).toBe('1 -> "from the terminal"');
});

test("after a kill the ask comes back with its draft, and the secret's file goes", async ({ windows, wine, page }) => {
  const { pi } = await openPage(windows, page, one({ question: "Deploy token?", type: "secret" }));
  await page.getByLabel("Deploy token?").last().fill("sk-Zq7X");
  await button(page, "Send").click();
  const secret = wine.local(JSON.parse(/"C:.*"/.exec(await pi.result())[0]));
  await pi.idle();
  pi.ask(one(NOTES));
  await page.getByRole("textbox", { name: NOTES.question }).fill("half a thought");
  await saved(windows, "half a thought");

  const rival = startRpc(windows, { args: ["-c"] });
  await until(() => /Another Pi \(process \d+\) still waits/.test(rival.notices().join()), "a notice", LINK_MS);
  expect(readFileSync(secret, "utf8")).toBe("sk-Zq7X");
  for (const { child } of [rival, pi]) child.kill("SIGKILL");
  await expect(page.getByText("This agent has gone.")).toBeVisible();
  expect(existsSync(secret)).toBe(true);

  const resumed = startRpc(windows, { args: ["-c"] });
  await resumed.link();
  await until(() => !existsSync(secret), "the secret's file to be removed");
  await expect(page.getByRole("textbox", { name: NOTES.question })).toHaveValue("half a thought");
  await button(page, "Send").click();
  await until(() => JSON.stringify(windows.requests.at(-1)).includes("half a thought"), "the model to get the answer");
});

test("set-up outlasts its Node, its MCP server and hook ask, and doctor finds what is broken", async ({
  windows,
  wine,
}) => {
  const managedNode = win32.join(windows.profile, "Node versions", "node.exe");
  cpSync(wine.local(NODE), wine.local(managedNode));
  for (const agent of ["claude", "codex"])
    expect(await windows.run(managedNode, COMMAND, "setup", agent)).toMatchObject({ code: 0, stderr: "" });
  rmSync(wine.local(managedNode));

  const profile = wine.local(windows.profile);
  const config = join(profile, ".codex", "config.toml");
  const { command, args } = parse(readFileSync(config, "utf8")).mcp_servers["pi-ask-web"];
  const mcp = await startMcp(windows, { forms: true, command: windows.commandFor([command, ...args]) });
  const answered = mcp.ask(one(DATABASE));
  const [link] = (await until(() => mcp.forms[0], "a form", LINK_MS)).message.match(LINK);
  const tab = await joinSocket(linkToAll(windows, link));
  const { id } = await tab.nextAsk();
  const healthy = await windows.run(NODE, COMMAND, "doctor");
  expect(healthy.stdout).toMatch(/^Server +ok .* 1 tab and 1 agent \(1 waiting\)/m);
  expect(healthy.code).toBe(0);
  await tab.answer(id, choice({ selected: [1] }));
  expect(await answered).toBe("1 -> Postgres");

  const settings = join(profile, ".claude", "settings.json");
  const [hook] = JSON.parse(readFileSync(settings, "utf8")).hooks.PermissionRequest[0].hooks;
  const options = DATABASE.options.map((label) => ({ label, description: "" }));
  writeFileSync(join(profile, "transcript.jsonl"), "");
  const decided = windows.runHook([hook.command, ...hook.args], {
    hook_event_name: "PermissionRequest",
    session_id: "session",
    cwd: windows.project,
    transcript_path: win32.join(windows.profile, "transcript.jsonl"),
    tool_name: "AskUserQuestion",
    tool_input: { questions: [{ ...DATABASE, header: "Database", multiSelect: false, options }] },
  });
  await tab.answer((await tab.nextAsk()).id, choice({ selected: [0] }));
  const { updatedInput } = JSON.parse((await decided).stdout).hookSpecificOutput.decision;
  expect(updatedInput.answers).toEqual({ [DATABASE.question]: "SQLite" });

  rmSync(join(profile, ".claude", "pi-ask-web-launcher"), { recursive: true });
  const broken = await windows.run(NODE, COMMAND, "doctor");
  expect(broken).toMatchObject({ code: 1, stdout: expect.stringMatching(/^Claude Code +broken/m) });

  expect(await windows.run(NODE, COMMAND, "setup", "claude", "--remove")).toMatchObject({ code: 0, stderr: "" });
  // The MCP server and our server still run on Codex's copy of Node.
  expect((await windows.run(NODE, COMMAND, "setup", "codex", "--remove")).stdout).toMatch(/is left: .* close the tab/);
  for (const file of [config, settings, join(profile, ".claude.json")])
    expect(readFileSync(file, "utf8")).not.toContain("pi-ask-web");
});
