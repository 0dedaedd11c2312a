// Claude Code's AskUserQuestion, in the tab and in its own dialog at once.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { earlierRows, liveServer, openLink, rows } from "../support/agents.ts";
import {
  asked,
  askUserQuestion,
  claudeQuestion,
  editHooks,
  holdDecisions,
  keptText,
  modelGot,
  setUpClaude,
  startClaude,
  withUnknownTranscript,
} from "../support/claude.ts";
import { createClientHome } from "../support/clients.ts";
import { saved } from "../support/store.ts";
import { button, checkbox, expect, heading, listening, radio, test } from "../support/test.ts";
import { KEY } from "../support/tui.ts";

const DATABASE = claudeQuestion("Which database?", ["SQLite (Recommended)", "Postgres"]);
const FEATURES = claudeQuestion("Which features?", ["Auth", "Search, with facets", "Export"], true);
const REGION = claudeQuestion("Which region?", ["EU", "US"]);
const LICENCE = claudeQuestion("Which licence?", ["MIT", "GPL"]);
const DIALOG = "enter to select";

async function writeNote(page, text: string) {
  await button(page, "Add a note").click();
  await page.getByRole("textbox", { name: "Note" }).fill(text);
}

test("the tab answers first: choices, Other, a note, Skip, You decide, Reply instead and Cancel", async ({
  host,
  page,
}, info) => {
  const { client, link } = await setUpClaude(host);
  await page.goto(link);
  const claude = await startClaude(host, client, [
    { ...askUserQuestion(DATABASE, FEATURES, REGION, LICENCE), text: "Four things first." },
    askUserQuestion(REGION),
    { ...askUserQuestion(REGION), text: "The EU is nearer." },
  ]);
  await claude.sees(DIALOG);
  await asked(page, "Which database?");
  await expect(button(page, "Add an image")).toHaveCount(0);
  await radio(page, "SQLite").click();
  await writeNote(page, "only for now");
  await page.screenshot({ path: info.outputPath("question.png") });
  await button(page, "Next").click();
  for (const name of ["Auth", "Search", "Other"]) await checkbox(page, name).click();
  await page.keyboard.type("Billing");
  for (const name of ["Next", "Skip", "You decide", "Send"]) await button(page, name).click();
  const answers = await claude.result(0);
  expect(answers).toContain('"Which database?"="SQLite (Recommended)" notes: only for now');
  expect(answers).toContain('"Which features?"="Auth, "Search, with facets", Billing"');
  expect(answers).toContain('"Which region?"="(skipped: the user gave no answer');
  expect(answers).toContain('"Which licence?"="(you decide: the user chose no option');

  await asked(page, "Which region?");
  await radio(page, "US").click();
  await button(page, "Reply instead").click();
  await page.getByRole("textbox", { name: "Your message" }).fill("Which is nearer?");
  await button(page, "Send reply").click();
  expect(await claude.result(1)).toContain('Nothing was approved.\nThe user replied instead: "Which is nearer?"');

  await expect(page.getByText("The EU is nearer.")).toBeVisible();
  await expect(radio(page, "US")).toBeChecked();
  await listening(page);
  await button(page, "Cancel").click();
  await button(page, "Yes, cancel").click();
  await claude.lacks(DIALOG);
  await claude.prompt("Never mind.");
  expect(await claude.result(2)).toContain("The tool use was rejected");
  await expect(earlierRows(page).locator(".verdict")).toHaveText([
    "Cancelled",
    /^Replied: /,
    /^SQLite – only for now · Auth/,
  ]);
  expect(claude.transcripts() + JSON.stringify(claude.requests)).not.toMatch(/127\.0\.0\.1:\d+\/#/);
});

test("the terminal answers first, Esc withdraws the ask and a crash leaves it open: the tab says so and keeps the text", async ({
  host,
  page,
}, info) => {
  const { client, link } = await setUpClaude(host);
  await page.goto(link);
  const claude = await startClaude(host, client, [askUserQuestion(DATABASE)]);
  await asked(page, "Which database?");
  await radio(page, "SQLite").click();
  await writeNote(page, "half a thought");
  await saved(host, "half a thought");
  await page.keyboard.type(".");
  claude.type("2");
  const banner = page.getByText("Answered in the terminal: Postgres. What you type now is kept in Unsent.");
  await expect(async () => {
    await page.keyboard.type(".");
    expect(await banner.isVisible()).toBe(true);
  }).toPass({ intervals: [100] });
  await expect(heading(page, "Answered in the terminal")).toBeVisible();
  await expect(modelGot(page)).toHaveText("Which database?Postgres");
  await expect(keptText(page).first()).toHaveValue(/half a thought/);
  await page.screenshot({ path: info.outputPath("elsewhere.png") });
  expect(await claude.result()).toContain('"Which database?"="Postgres"');

  await claude.sees("Understood.");
  await claude.prompt("Again.", askUserQuestion(REGION));
  await asked(page, "Which region?");
  await expect(page.getByRole("banner")).toContainText("Again.");
  await writeNote(page, "near the users");
  await saved(host, "near the users");
  claude.type(KEY.esc);
  await expect(heading(page, "Dismissed in Claude Code")).toBeVisible();
  await expect(keptText(page)).toHaveValue(/near the users/);

  await claude.prompt("Once more.", askUserQuestion(REGION));
  await asked(page, "Which region?");
  await expect(page.getByRole("textbox", { name: "Note" })).toHaveValue("near the users");
  expect(JSON.stringify(claude.requests) + claude.transcripts()).not.toMatch(/half a thought|near the users/);
  claude.kill("SIGKILL");
  await expect(page.getByText("Claude Code no longer waits for an answer here.")).toBeVisible();
  await expect(page.getByRole("textbox", { name: "Note" })).toHaveValue("near the users");
  await earlierRows(page).filter({ hasText: "Which database?" }).click();
  await expect(page.getByRole("main")).toContainText(/Answered in the terminal.*Claude Code has that answer\./);
});

test("the terminal's answer closes the ask while the user's own hook still runs, and corrects a reply that lost", async ({
  host,
  page,
}, info) => {
  const { client, link } = await setUpClaude(host);
  const done = join(client.home, "done");
  const command = 'while [ -d "$HOME" ] && [ ! -e "$HOME/done" ]; do sleep 0.05; done';
  editHooks(client, (hooks) => hooks.PostToolUse.push({ hooks: [{ type: "command", command }] }));
  const release = holdDecisions(client);
  await page.goto(link);
  const claude = await startClaude(host, client, [askUserQuestion(REGION), askUserQuestion(LICENCE)]);
  await asked(page, "Which region?");
  await radio(page, "EU").click();
  claude.type("2");
  await expect(heading(page, "Answered in the terminal")).toBeVisible();
  await expect(modelGot(page)).toHaveText("Which region?US");
  expect(claude.results()).toEqual([]);
  writeFileSync(done, "");

  await asked(page, "Which licence?");
  await button(page, "Reply instead").click();
  await page.getByRole("textbox", { name: "Your message" }).fill("Which is shorter?");
  await button(page, "Send reply").click();
  await expect(page.getByRole("main")).toContainText(
    "If Claude Code answers without asking, read that in its terminal.",
  );
  claude.type("2");
  expect(await claude.result(1)).toContain('"Which licence?"="GPL"');
  await release();
  await expect(page.getByRole("main")).toContainText(/Answered in the terminal.*came too late/);
  await expect(modelGot(page)).toHaveText("Which licence?GPL");
  await expect(keptText(page)).toHaveValue("Which is shorter?");
  await page.screenshot({ path: info.outputPath("too-late.png") });
});

test("two calls at once are answered apart, and Claude's dialog works when our folder does not", async ({
  host,
  page,
}) => {
  const { client, link } = await setUpClaude(host);
  await page.goto(link);
  const calls = [REGION, LICENCE].flatMap((question) => askUserQuestion(question).calls);
  const claude = await startClaude(host, client, [{ calls }]);
  await expect(rows(page)).toHaveCount(2);
  await claude.sees("Which region?");
  claude.type("2");
  await expect(rows(page).filter({ hasText: "region" })).toHaveCount(0);
  await asked(page, "Which licence?");
  await radio(page, "MIT").click();
  await button(page, "Send").click();
  expect(await claude.result(0)).toContain('"Which region?"="US"');
  expect(await claude.result(1)).toContain('"Which licence?"="MIT"');

  const notAFolder = join(host.folder, "file");
  writeFileSync(notAFolder, "");
  claude.kill("SIGKILL");
  const broken = await startClaude(host, client, [askUserQuestion(REGION)], {
    env: { PI_CODING_AGENT_DIR: notAFolder },
  });
  await expect(async () => {
    await broken.sees(DIALOG);
    broken.type("1");
    await expect.poll(() => broken.results()[0], { timeout: 2000 }).toContain('"Which region?"="EU"');
  }).toPass();
});

test("a server that Claude's hook has started outlives Esc", async ({ host, page }) => {
  const client = await createClientHome(host);
  await client.setUp("claude");
  const claude = await startClaude(host, client, [askUserQuestion(REGION)]);
  const { pid } = await liveServer(host);
  await page.goto(await openLink(host));
  await asked(page, "Which region?");
  claude.type(KEY.esc);
  await expect(heading(page, "Dismissed in Claude Code")).toBeVisible();
  await claude.prompt("Again.", askUserQuestion(LICENCE));
  await asked(page, "Which licence?");
  expect((await liveServer(host)).pid).toBe(pid);
});

test("with a transcript in an unknown format, the tab says that it cannot confirm and stops asking", async ({
  host,
  page,
}) => {
  const { client, link } = await setUpClaude(host);
  await page.goto(link);
  const claude = await startClaude(host, client, [askUserQuestion(REGION)], { env: withUnknownTranscript(client) });
  await asked(page, "Which region?");
  await radio(page, "EU").click();
  await button(page, "Send").click();
  expect(await claude.result()).toContain('"Which region?"="EU"');
  await expect(page.getByText("Claude Code was given your answer, and has not confirmed that.")).toBeVisible();

  await claude.prompt("Again.", askUserQuestion(LICENCE));
  await asked(page, "Which licence?");
  claude.type("2");
  await expect(page.getByText("Claude Code no longer waits for an answer here.")).toBeVisible();
});
