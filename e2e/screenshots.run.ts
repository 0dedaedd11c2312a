// `npm run screenshots`: the README's pictures, taken of the real product.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { ROOT } from "../scripts/setup.mjs";
import { call } from "./support/host.ts";
import { savePicture } from "./support/terminal-picture.ts";
import { example, expect, test, visit } from "./support/test.ts";
import { KEY, startTui } from "./support/tui.ts";

const image = (name: string) => join(ROOT, "docs", "images", `${name}.png`);

test.use({
  viewport: { width: 1160, height: 690 },
  deviceScaleFactor: 1.5,
  contextOptions: { reducedMotion: "reduce" },
});

test("the page and the wizard", async ({ host, page }) => {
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
  tui.type("1", KEY.enter, "1");
  await tui.sees("async function");

  await visit(page, await tui.link());
  await expect(page.locator(".token-keyword").first()).toBeVisible();
  await page.screenshot({ path: image("page") });
  tui.type("2");
  await tui.sees("timeout: 20_000");
  await savePicture(await page.context().newPage(), tui.terminal, image("wizard"));
});
