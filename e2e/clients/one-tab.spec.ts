import { listedAgents, rows } from "../support/agents.ts";
import { askUserQuestion, claudeQuestion, startClaude } from "../support/claude.ts";
import { createClientHome } from "../support/clients.ts";
import { createCodex } from "../support/codex.ts";
import { callsTool } from "../support/codex-model.ts";
import { openTab } from "../support/open-tab.ts";
import { startRpc } from "../support/rpc.ts";
import { button, DATABASE, expect, heading, listening, one, radio, test } from "../support/test.ts";

const REGION = claudeQuestion("Which region?", ["Europe", "Asia"]);
const RUNNER = { question: "Which test runner?", options: ["Vitest", "Jest"] };

test("one tab answers Pi, Claude Code and Codex in turn", async ({ host, page }) => {
  const client = await createClientHome(host);
  const codex = await createCodex(host, client);
  await Promise.all([client.setUp("claude"), codex.setUp(), openTab(host, page)]);

  const pi = startRpc(host);
  pi.ask(one(DATABASE));
  await expect(rows(page)).toHaveText([/Pi/]);
  const claude = await startClaude(host, client, [askUserQuestion(REGION)]);
  await expect(rows(page)).toHaveText([/Pi/, /Claude Code/]);
  codex.turns.push(callsTool(one(RUNNER)), callsTool(one(DATABASE)));
  codex.start();
  await expect(listedAgents(page)).toHaveText([/Pi/, /Claude Code/, /Codex · [\da-f]{8}(?!#)/]);

  async function answer({ question }, label: string) {
    await expect(heading(page, question)).toBeVisible();
    await listening(page);
    await radio(page, label).click();
    await button(page, "Send").click();
  }
  await answer(DATABASE, "Postgres");
  expect(await pi.result()).toBe("1 -> Postgres");
  await answer(REGION, "Asia");
  expect(await claude.result()).toContain('"Which region?"="Asia"');
  expect(codex.results()).toEqual([]);
  await answer(RUNNER, "Vitest");
  expect(await codex.result()).toMatch(/\n1 -> Vitest$/);
  await expect(heading(page, DATABASE.question)).toBeVisible();
  await listening(page);
  await button(page, "Reply instead").click();
  await page.getByRole("textbox", { name: "Your message" }).fill("Why?");
  await button(page, "Send reply").click();
  await expect(page.getByRole("main")).toContainText("If Codex answers without asking, read that in its terminal.");
  await expect(rows(page)).toHaveCount(0);
});
