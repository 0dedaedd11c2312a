// Asks that outlive Claude Code's call, and the two ways in which their answers reach the model.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { earlierRows } from "../support/agents.ts";
import {
  asked,
  askUserQuestion,
  awayAfter,
  claudeQuestion,
  editHooks,
  modelGot,
  presentPlan,
  removeMod,
  setUpClaude,
  startClaude,
} from "../support/claude.ts";
import { createClientHome } from "../support/clients.ts";
import { gate, until } from "../support/host.ts";
import { openTab } from "../support/open-tab.ts";
import { restoreConfig } from "../support/release.ts";
import { button, expect, heading, listening, radio, test } from "../support/test.ts";
import { KEY } from "../support/tui.ts";

const REGION = claudeQuestion("Which region?", ["EU", "US", "Asia"]);
const LICENCE = claudeQuestion("Which licence?", ["MIT", "GPL", "BSD"]);
const LONG_NOTE = `${"A line of a long log. ".repeat(700)}The end.`;
const SESSION = "7b1f3c52-9d0e-4a86-b1c4-2f6e8a5d9c30";
const NEW_SESSION = ["--permission-mode", "default", "--session-id", SESSION];
const RESUME = ["--permission-mode", "default", "--resume", SESSION];
/** Long enough for our hook to have opened its ask on a busy machine. */
const AWAY = awayAfter(4000);
const WENT_ON = "Claude Code went on without an answer.";
const STOPPED = "Claude Code no longer waits for an answer here.";

async function send(page, choice: string, note?: string) {
  await listening(page);
  await radio(page, choice).click();
  if (note) {
    await button(page, "Add a note").click();
    await page.getByRole("textbox", { name: "Note" }).fill(note);
  }
  await button(page, "Send").click();
}

test("after Claude's timeout, the mod submits the answer as the user's words, but not while it works or after Esc", async ({
  host,
  page,
}, info) => {
  const { client, link } = await setUpClaude(host);
  await page.goto(link);
  const claude = await startClaude(host, client, [askUserQuestion(REGION, LICENCE)], { env: AWAY });
  await asked(page, "Which region?");
  claude.type("3");
  expect(await claude.result()).toContain("No response after");
  await expect(page.getByText(WENT_ON)).toBeVisible();
  await page.screenshot({ path: info.outputPath("went-on.png") });
  await radio(page, "US").click();
  await button(page, "Next").click();
  await radio(page, "MIT").click();
  await button(page, "Add a note").click();
  await page.getByRole("textbox", { name: "Note" }).fill(LONG_NOTE);
  for (const name of ["Next", "Send"]) await button(page, name).click();
  await expect(heading(page, "Delivered")).toBeVisible();
  const answer = await until(() => claude.lateAnswers()[0], "the late answer");
  expect(answer).toMatch(/^Late answer.*"Which region\?": US.*"Which licence\?": MIT/s);
  expect(answer).toContain(LONG_NOTE);

  await claude.sees("Understood.");
  await claude.prompt("Again.", askUserQuestion(REGION), { text: "Never said.", wait: new Promise(() => {}) });
  await expect(page.getByText(WENT_ON)).toBeVisible();
  await send(page, "EU");
  await expect(page.getByRole("main")).toContainText("It waits for Claude Code to finish its turn");
  await button(page, "Take back").click();
  await send(page, "Asia");
  await expect(heading(page, "Sent")).toBeVisible();
  claude.type(KEY.esc);
  await expect(page.getByRole("main")).toContainText("It waits for your next prompt");
  await page.screenshot({ path: info.outputPath("waits.png") });
  await claude.prompt("Go on.");
  await expect(heading(page, "Delivered")).toBeVisible();
  await expect.poll(claude.lateAnswers).toEqual([answer, expect.stringContaining('"Which region?": Asia')]);
});

test("without the mod, an answer to a killed Claude Code comes whole with that session's next prompt, and only once", async ({
  host,
  page,
}) => {
  const { client, link } = await setUpClaude(host);
  removeMod(client);
  await page.goto(link);
  const first = await startClaude(host, client, [askUserQuestion(REGION)], { args: NEW_SESSION });
  await asked(page, "Which region?");
  first.kill("SIGKILL");
  await expect(page.getByText(STOPPED)).toBeVisible();
  await page.reload();
  await send(page, "US", LONG_NOTE);
  await expect(page.getByRole("main")).toContainText("It waits for your next prompt in this Claude Code session.");

  const fork = await startClaude(host, client, [], { args: [...RESUME, "--fork-session"], prompt: "In a fork." });
  await fork.sees("Understood.");
  expect(fork.lateAnswers()).toEqual([]);
  fork.kill("SIGKILL");

  const resumed = await startClaude(host, client, [{ text: "Got it." }], { args: RESUME, prompt: "Go on." });
  await resumed.sees("Got it.");
  await expect(heading(page, "Delivered")).toBeVisible();
  await resumed.prompt("Carry on.");
  await resumed.sees("Understood.");
  expect(resumed.lateAnswers()).toEqual([expect.stringContaining("read the whole saved file")]);
  const [, file] = /saved to: (.+)/.exec(resumed.lateAnswers()[0]);
  expect(readFileSync(file, "utf8")).toContain(LONG_NOTE);
});

test("after Claude Code quits, a plan can be sent back but not approved, and the answer waits for its own session", async ({
  host,
  page,
}) => {
  const { client, link } = await setUpClaude(host);
  await page.goto(link);
  const args = ["--permission-mode", "plan", "--session-id", SESSION];
  const first = await startClaude(host, client, presentPlan("# Move invoices\n\n- Add the table.\n"), { args });
  await asked(page, "Go ahead with this plan?");
  first.kill("SIGTERM");
  await expect(page.getByText(STOPPED)).toBeVisible();
  await send(page, "Yes, auto-accept edits");
  await expect(page.getByText("an approval counts only while Claude Code waits for it").first()).toBeVisible();
  await send(page, "No, keep planning", "Keep the old column.");
  await expect(page.getByRole("main")).toContainText("for you to resume its session");

  const next = await startClaude(host, client, []);
  await next.sees("Understood.");
  await next.prompt(`/resume ${SESSION}`);
  await expect(heading(page, "Delivered")).toBeVisible();
  await expect.poll(next.lateAnswers).toEqual([expect.stringMatching(/No, keep planning.*Keep the old column\./s)]);
  expect(JSON.stringify(next.requests.at(-1).messages)).toContain("Move invoices");
});

test("a repeated call waits on the same ask, or returns the answer that was sent meanwhile", async ({ host, page }) => {
  const { client, link } = await setUpClaude(host);
  await page.goto(link);
  const sent = gate();
  const turns = [askUserQuestion(REGION), askUserQuestion(REGION), { ...askUserQuestion(REGION), wait: sent.opened }];
  const claude = await startClaude(host, client, turns, { env: AWAY });
  expect(await claude.result(1)).toContain("No response after");
  await expect(page.getByText(WENT_ON)).toBeVisible();
  await send(page, "US");
  await expect(heading(page, "Sent")).toBeVisible();
  sent.open();
  expect(await claude.result(2)).toContain('"Which region?"="US"');
  await expect(heading(page, "Delivered")).toBeVisible();
  await claude.sees("Understood.");
  await claude.prompt("Thanks.", { text: "Done." });
  await claude.sees("Done.");
  expect(claude.lateAnswers()).toEqual([]);
  await expect(earlierRows(page)).toHaveCount(1);
  await earlierRows(page).click();
  await expect(page.getByRole("main")).toContainText("Delivered.");
});

test("with the hooks of 0.3 an ask ends at Claude's timeout, and set-up then adds what a late answer needs", async ({
  host,
  page,
}) => {
  const client = await createClientHome(host);
  const settings = join(client.home, ".claude", "settings.json");
  restoreConfig("claude-settings.json", settings);
  await openTab(host, page);
  await startClaude(host, client, [askUserQuestion(REGION)], { env: AWAY });
  await expect(heading(page, "Timed out")).toBeVisible();
  await expect(modelGot(page)).toHaveCount(0);

  const before = JSON.parse(readFileSync(settings, "utf8"));
  await client.setUp("claude");
  const { hooks, ...rest } = JSON.parse(readFileSync(settings, "utf8"));
  expect(rest).toEqual({ cleanupPeriodDays: 90, permissions: { allow: ["mcp__pi-ask-web"] } });
  before.hooks.PostToolUse[1].hooks[0].command = join(client.home, ".claude", "pi-ask-web-launcher", "start");
  expect(hooks.PostToolUse).toEqual(before.hooks.PostToolUse);
  expect(hooks.PermissionRequest).toHaveLength(1);
  expect(hooks.UserPromptSubmit).toHaveLength(1);
  expect(existsSync(join(client.home, ".claude", "skills", "pi-ask-web"))).toBe(true);
  await client.setUp("claude", "--remove");
  expect(readFileSync(settings, "utf8")).not.toContain("cli.js");
  expect(existsSync(join(client.home, ".claude", "skills"))).toBe(false);
});

test("after our hook's time limit the ask stays open, and an answer in Claude's dialog still ends it", async ({
  host,
  page,
}) => {
  const { client, link } = await setUpClaude(host);
  editHooks(client, (hooks) => {
    hooks.PermissionRequest[0].hooks[0].timeout = 4;
  });
  await page.goto(link);
  const claude = await startClaude(host, client, [askUserQuestion(REGION)]);
  await expect(page.getByText(STOPPED)).toBeVisible();
  await expect(radio(page, "US")).toBeEnabled();
  claude.type("2");
  await expect(heading(page, "Answered in the terminal")).toBeVisible();
  await expect(modelGot(page)).toHaveText("Which region?US");
});
