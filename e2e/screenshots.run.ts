// `npm run screenshots`: the README's pictures, taken of the real product. It needs the pinned clients.
import { execFileSync } from "node:child_process";
import { copyFileSync, cpSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { createRepository } from "../scripts/demo-project.ts";
import { revise } from "../scripts/demo-rounds.ts";
import { ROOT } from "../scripts/setup.mjs";
import { rows } from "./support/agents.ts";
import { askUserQuestion, claudeQuestion, startClaude } from "./support/claude.ts";
import { createClientHome } from "./support/clients.ts";
import { createCodex } from "./support/codex.ts";
import { callsTool } from "./support/codex-model.ts";
import { call } from "./support/host.ts";
import { send } from "./support/reading.ts";
import { startRpc } from "./support/rpc.ts";
import { linkToAll } from "./support/socket.ts";
import { savePicture } from "./support/terminal-picture.ts";
import { button, example, expect, one, test, visit } from "./support/test.ts";
import { startTui } from "./support/tui.ts";

const image = (name: string) => join(ROOT, "docs", "images", `${name}.png`);

test.use({
  viewport: { width: 1500, height: 860 },
  deviceScaleFactor: 1.5,
  contextOptions: { reducedMotion: "reduce" },
});

/** The same host, working in a new repository that holds the examples. */
function inProject(host, project: string, branch: string) {
  const cwd = join(host.folder, project);
  mkdirSync(cwd, { recursive: true });
  execFileSync("git", ["init", "-q", "-b", branch], { cwd });
  cpSync(join(ROOT, "examples"), join(cwd, "examples"), { recursive: true });
  return { ...host, cwd };
}

test("the page", async ({ host, page }) => {
  const billing = join(host.folder, "billing");
  mkdirSync(billing);
  createRepository(billing);
  const pi = startRpc(host, { project: "billing", args: ["--name", "Invoices"] });
  pi.askAs(example("changes"));
  await visit(page, linkToAll(host, await pi.link()));
  await page.locator(".diff-tree").getByText("invoices.ts", { exact: true }).click();
  await page.locator(".diff-row", { hasText: "invoices_read_table" }).locator(".diff-numbers").first().click();
  await page.keyboard.type("Why a second flag, and not `invoices_dual_write`?\n");
  await send(page, "Revise");
  await pi.idle();
  revise(billing, "changes", 1, await pi.result());
  const text = "Reads can switch only once the backfill is done, which is a day after the writes.";
  pi.askAs({ ...example("changes"), replies: [{ id: 1, text }] });
  await expect(page.getByText(text)).toBeAttached();

  const shop = inProject(host, "storefront", "fix/checkout-total");
  const claudeHome = await createClientHome(shop);
  await claudeHome.setUp("claude");
  const rounding = claudeQuestion("Round each line, or only the total?", ["Each line", "Only the total"]);
  await startClaude(shop, claudeHome, [askUserQuestion(rounding)], { prompt: "Fix the checkout total" });
  await expect(rows(page)).toHaveCount(2);

  const pipeline = inProject(host, "data-pipeline", "backfill");
  const codex = await createCodex(pipeline, await createClientHome(pipeline));
  await codex.setUp();
  codex.turns.push(callsTool(one({ question: "Delete the 14 staging tables?", type: "confirm" })));
  codex.start();
  await expect(rows(page)).toHaveCount(3);

  await button(page, "Answer").click();
  await page.keyboard.type("Good. Log which path we took, so that we can compare them.\n");
  await page.locator(".thread").evaluate((thread) => thread.scrollIntoView({ block: "center" }));
  await page.evaluate(() => document.activeElement.blur());
  await page.mouse.move(0, 0);
  await page.screenshot({ path: image("page") });
});

test("the wizard", async ({ host, page }) => {
  const { cwd } = inProject(host, "my-project", "main");
  const review = call(example("plan"));
  host.turns.push(review, { text: "I have revised the plan.", ...review });
  // As the home folder, so that Pi's footer shows a short path.
  const tui = startTui(host, { cols: 100, rows: 40, env: { HOME: host.folder }, args: ["Plan the invoices table."] });
  await visit(page, await tui.link());
  await expect(page.getByRole("img").first()).toBeVisible();
  for (const [passage, text] of [
    ["Write to both places", "Who switches the flag on?"],
    ["Drop the old column", "Keep it for a week."],
  ]) {
    await page.getByText(passage).hover();
    await page.locator(".margin").click();
    await page.keyboard.type(`${text}\n`);
  }
  // The model revises the file only once it has the answer.
  host.turns[0].wait = host
    .result()
    .then(() => copyFileSync(join(cwd, "examples", "plan-revised.md"), join(cwd, "examples", "plan.md")));
  await send(page, "Revise");
  await tui.sees("since your last review");
  await tui.sees(/Who switches[\s\S]*enter answer/);
  // The page's content policy would refuse the picture's styles.
  await page.goto("about:blank");
  await savePicture(page, tui.terminal, image("wizard"));
});
