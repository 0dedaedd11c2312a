// `npm run screenshots`: the README's pictures, taken of the real product.
import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { BACKGROUND } from "../scripts/background-agents.ts";
import { ROOT } from "../scripts/setup.mjs";
import { call } from "./support/host.ts";
import { startRpc } from "./support/rpc.ts";
import { linkToAll } from "./support/socket.ts";
import { savePicture } from "./support/terminal-picture.ts";
import { example, expect, test, visit } from "./support/test.ts";
import { KEY, startTui } from "./support/tui.ts";

const image = (name: string) => join(ROOT, "docs", "images", `${name}.png`);

test.use({
  viewport: { width: 1400, height: 800 },
  deviceScaleFactor: 1.5,
  contextOptions: { reducedMotion: "reduce" },
});

test("the page", async ({ host, page }) => {
  const others = BACKGROUND.slice(0, 2);
  for (const { project, branch } of [{ project: "billing", branch: "invoices-table" }, ...others]) {
    execFileSync("git", ["init", "-q", "-b", branch, project], { cwd: host.folder });
  }
  cpSync(join(ROOT, "examples"), join(host.folder, "billing", "examples"), { recursive: true });
  const pi = startRpc(host, { project: "billing", args: ["--name", "Invoices"] });
  pi.askAs(example("plan"));
  await visit(page, linkToAll(host, await pi.link()));
  for (const [index, { project, ask }] of others.entries()) {
    const other = startRpc(host, { project, args: ["--name", ["Checkout totals", "Backfill clean-up"][index]] });
    other.askAs(ask);
    await other.link();
  }
  await expect(page.getByRole("navigation", { name: "Waiting" }).getByRole("listitem")).toHaveCount(3);
  await expect(page.getByRole("img").first()).toBeVisible();
  await page.getByText("Drop the old column").hover();
  await page.locator(".margin").click();
  await page.keyboard.type("Keep it for a week, until the month is closed.\n");
  await page.mouse.move(0, 0);
  await page.evaluate(() => scrollTo(0, 0));
  await page.screenshot({ path: image("page") });
});

test("the wizard", async ({ host, page }) => {
  execFileSync("git", ["init", "-q", "-b", "main"], { cwd: host.cwd });
  const [database, features] = example("kickoff").questions;
  const questions = [database, example("designs").questions[0], features];
  host.turns.push({ text: "A few choices are yours before I start.", ...call({ questions }) });
  // As the home folder, so that Pi's footer shows a short path.
  const tui = startTui(host, {
    cols: 100,
    rows: 40,
    env: { HOME: host.folder },
    args: ["--name", "Billing", "Add retries to the billing client."],
  });
  await tui.listening();
  tui.type("1", KEY.enter, "2");
  await tui.sees("timeout: 20_000");
  await savePicture(page, tui.terminal, image("wizard"));
});
