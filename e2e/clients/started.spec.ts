// Reviews of a repository with the real clients: started by the user with `!`, or asked for by Claude through MCP.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { COMMAND } from "../support/agents.ts";
import { setUpClaude, startClaude } from "../support/claude.ts";
import { createClientHome } from "../support/clients.ts";
import { createCodex } from "../support/codex.ts";
import { callsTool } from "../support/codex-model.ts";
import { call, until } from "../support/host.ts";
import { openTab } from "../support/open-tab.ts";
import { createRepository } from "../support/repository.ts";
import { commentOn, seesReview, sendVerdict } from "../support/review-command.ts";
import { button, DATABASE, expect, heading, one, test } from "../support/test.ts";
import { KEY } from "../support/tui.ts";

const TOOL = "mcp__pi-ask-web__ask_user";
const ASK_FOR_REVIEW = { changes: "uncommitted", questions: [{ question: "Commit?", options: ["Approve", "Revise"] }] };

const countIn = (client, text: string) => JSON.stringify(client.requests.at(-1) ?? "").split(text).length - 1;

async function runReview(tui) {
  tui.type("!");
  await tui.sees(/^\s*!/m);
  tui.type(KEY.paste(`"${process.execPath}" "${COMMAND}" review`));
  await tui.sees(/r\s*e\s*v\s*i\s*e\s*w\s*\n(\s*\n|──)/);
  tui.type(KEY.enter);
}

async function pressInForm(claude, key: string) {
  await claude.sees("Accept and Decline do nothing. Esc ends the ask.");
  // A form that is closed at once counts as unread.
  await pause(600);
  claude.type(key);
}

test("in Claude Code the output is the review, and a review past its limit arrives as a message", async ({
  host,
  page,
}) => {
  const { setRetries } = createRepository(host);
  const { client, link } = await setUpClaude(host);
  await page.goto(link);
  const claude = await startClaude(host, client, [], { env: { BASH_DEFAULT_TIMEOUT_MS: "20000" } });
  await claude.sees("Understood.");
  await runReview(claude);
  await seesReview(page, "retry(3)");
  await commentOn(page, "retry(3)", "Why three?");
  await sendVerdict(page, "Revise");
  await until(() => countIn(claude, "Why three?"), "the review");
  await expect(heading(page, "Delivered")).toBeVisible();

  setRetries(5);
  await runReview(claude);
  await seesReview(page, "retry(5)");
  await until(() => countIn(claude, "It will arrive as a message."), "the command to leave");
  // No process holds the review now, so the change is found only when the approval is about to be delivered.
  setRetries(7);
  await sendVerdict(page, "Approve");
  await seesReview(page, "retry(7)");
  expect(countIn(claude, "Verdict: Approve")).toBe(0);
  await sendVerdict(page, "Approve");
  await expect(heading(page, "Delivered")).toBeVisible();
  await until(() => countIn(claude, "Verdict: Approve"), "the late review");
  expect(countIn(claude, "Review from the user")).toBe(2);
  expect(claude.transcripts()).not.toMatch(/127\.0\.0\.1:\d+\/#|moved to the background/);
});

test("a review that the user moves to the background in Claude Code arrives as a message", async ({ host, page }) => {
  createRepository(host);
  const { client, link } = await setUpClaude(host);
  await page.goto(link);
  const claude = await startClaude(host, client, []);
  await claude.sees("Understood.");
  await runReview(claude);
  await seesReview(page, "retry(3)");
  await claude.sees(/ctrl\+b/i);
  claude.type(KEY.ctrlB);
  await until(() => claude.transcripts().includes("backgrounded"), "the command to be in the background");
  await commentOn(page, "retry(3)", "Why three?");
  await sendVerdict(page, "Revise");
  await expect(heading(page, "Delivered")).toBeVisible();
  await expect.poll(() => countIn(claude, "Why three?")).toBe(1);
});

test("after set-up Claude asks for a review with no permission prompt, as its present session", async ({
  host,
  page,
}) => {
  createRepository(host);
  const { client, link } = await setUpClaude(host);
  await page.goto(link);
  const claude = await startClaude(host, client, []);
  await claude.sees("Understood.");
  claude.type("/clear");
  await claude.sees(/\/clear/);
  claude.type(KEY.enter);
  await claude.lacks("Understood.");

  await claude.prompt("Check the retries", call({ ...ASK_FOR_REVIEW, timeout: 3000 }, TOOL));
  await seesReview(page, "retry(3)");
  await expect(page.getByRole("banner")).toContainText("Check the retries");
  expect(await claude.result()).toContain("Timed out");
  await sendVerdict(page, "Revise");
  // Only the mod of the session after /clear can deliver it.
  await expect(heading(page, "Delivered")).toBeVisible();
  await until(() => claude.lateAnswers().length === 1, "the late answer");

  claude.kill("SIGKILL");
  await claude.exited;
  await client.setUp("claude", "--remove");
  for (const file of [".claude.json", ".claude/settings.json"])
    expect(readFileSync(join(client.home, file), "utf8")).not.toMatch(/cli\.js|mcp__pi-ask-web/);
});

test("Claude's review outlasts Enter in its form but not Esc, and shows its reply and what it said besides", async ({
  host,
  page,
}, info) => {
  const { setRetries } = createRepository(host);
  const { client, link } = await setUpClaude(host);
  await page.goto(link);
  function revise() {
    setRetries(5);
    return {
      text: "I looked at the logs.",
      ...call({ ...ASK_FOR_REVIEW, replies: [{ id: 1, text: "Now five." }] }, TOOL),
    };
  }
  const claude = await startClaude(host, client, [call(ASK_FOR_REVIEW, TOOL), revise]);
  await seesReview(page, "retry(3)");
  await pressInForm(claude, KEY.enter);
  await commentOn(page, "retry(3)", "Why three?");
  await sendVerdict(page, "Revise");
  expect(await claude.result()).toContain('(net.ts:3): "Why three?" [#1]');
  await seesReview(page, "retry(5)");
  await expect(page.locator(".thread.sent")).toContainText(/Changed, and the agent replied.*Why three\?.*Now five\./);
  await expect(page.getByText("I looked at the logs.")).toBeVisible();
  await page.screenshot({ path: info.outputPath("round.png") });

  await pressInForm(claude, KEY.esc);
  await expect(heading(page, "Dismissed in Claude Code")).toBeVisible();
  expect(await claude.result(1)).toContain("Aborted");

  await claude.prompt("Again.", call(ASK_FOR_REVIEW, TOOL));
  await seesReview(page, "retry(5)");
  claude.kill("SIGTERM");
  await expect(page.getByText(/waits for Claude Code to finish its turn, or for you to resume/)).toBeVisible();
});

test("Review changes on an idle Claude wakes it with the review", async ({ host, page }) => {
  createRepository(host);
  const { client, link } = await setUpClaude(host);
  await page.goto(link);
  const claude = await startClaude(host, client, []);
  await button(page, "Review changes").click();
  await seesReview(page, "retry(3)");
  await sendVerdict(page, "Revise");
  await expect.poll(() => countIn(claude, "Review from the user, of the uncommitted changes")).toBe(1);
});

test("Review changes on a Codex that has gone on reaches it through its queue", async ({ host, page }) => {
  createRepository(host);
  const codex = await createCodex(host, await createClientHome(host));
  await codex.setUp();
  await openTab(host, page);
  codex.turns.push(callsTool(one(DATABASE, { timeout: 1000 })));
  await codex.start().sees("Understood.");
  codex.turns.push(callsTool({}, "ask_user_late_answer"));
  await button(page, "Review changes").click();
  await seesReview(page, "retry(3)");
  await sendVerdict(page, "Revise");
  expect(await codex.result(1)).toContain("Review from the user, of the uncommitted changes");
});

test("in Codex the output goes with the next message", async ({ host, page }) => {
  createRepository(host);
  const client = await createClientHome(host);
  const codex = await createCodex(host, client);
  await openTab(host, page);
  const tui = codex.start();
  await tui.sees("Understood.");
  await runReview(tui);
  await seesReview(page, "retry(3)");
  await sendVerdict(page, "Revise");
  await tui.sees("Verdict: Revise");
  await expect(page.getByText("Codex was given your answer")).toBeVisible();
  tui.type(KEY.paste("Go on."));
  await tui.sees("Go on.");
  tui.type(KEY.enter);
  await expect.poll(() => countIn(codex, "Review from the user")).toBe(1);
});
