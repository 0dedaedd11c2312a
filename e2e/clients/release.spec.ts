// The configurations that the set-up of 0.3 wrote keep working, and can be removed. These tests stay for good.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { askUserQuestion, claudeQuestion, presentPlan, startClaude } from "../support/claude.ts";
import { createClientHome } from "../support/clients.ts";
import { createCodex } from "../support/codex.ts";
import { callsTool } from "../support/codex-model.ts";
import { call } from "../support/host.ts";
import { openTab } from "../support/open-tab.ts";
import { restoreConfig } from "../support/release.ts";
import { button, DATABASE, expect, heading, listening, one, radio, test } from "../support/test.ts";

async function pick(page, question: string, choice: string) {
  await expect(heading(page, question)).toBeVisible();
  await listening(page);
  await radio(page, choice).first().click();
}

test("Claude Code asks in the tab through the hooks of 0.3", async ({ host, page }) => {
  const client = await createClientHome(host);
  const file = join(client.home, ".claude", "settings.json");
  restoreConfig("claude-settings.json", file);
  await openTab(host, page);
  const claude = await startClaude(host, client, [
    askUserQuestion(claudeQuestion(DATABASE.question, DATABASE.options)),
    call({}, "EnterPlanMode"),
    ...presentPlan("# Move invoices\n\n- Add the table.\n"),
  ]);
  await pick(page, DATABASE.question, "Postgres");
  await button(page, "Send").click();
  expect(await claude.result()).toContain('"Which database?"="Postgres"');

  // A note on an approval reaches the model only through the second hook.
  await pick(page, "Go ahead with this plan?", "Yes");
  await button(page, "Add a note").click();
  await page.getByRole("textbox", { name: "Note" }).fill("after the holidays");
  await button(page, "Send").click();
  await expect.poll(() => JSON.stringify(claude.requests.at(-1))).toContain("after the holidays");

  await client.setUp("claude", "--remove");
  expect(JSON.parse(readFileSync(file, "utf8"))).toMatchObject({
    cleanupPeriodDays: 90,
    hooks: { PostToolUse: [{ matcher: "Write" }] },
  });
  expect(readFileSync(file, "utf8")).not.toContain("cli.js");
});

test("Codex asks in the tab through the configuration of 0.3", async ({ host, page }) => {
  const client = await createClientHome(host);
  const codex = await createCodex(host, client);
  const scriptedModel = readFileSync(codex.config, "utf8");
  restoreConfig("codex-config.toml", codex.config, (text) => `${scriptedModel}\n${text}`);
  await openTab(host, page);
  codex.turns.push(callsTool(one(DATABASE)));
  codex.start();
  await pick(page, DATABASE.question, "Postgres");
  await button(page, "Send").click();
  expect(await codex.result()).toMatch(/\n1 -> Postgres$/);

  await codex.setUp("--remove");
  expect(readFileSync(codex.config, "utf8")).toContain("animations = false");
  expect(readFileSync(codex.config, "utf8")).not.toContain("pi-ask-web");
});
