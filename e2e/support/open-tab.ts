import type { Page } from "@playwright/test";
import { COMMAND } from "./agents.ts";
import { fakeCommand } from "./herdr.ts";
import type { Host } from "./host.ts";
import { run } from "./install.ts";
import { expect } from "./test.ts";

/** Runs `pi-ask-web open` with this page as the browser, before anything has asked. */
export async function openTab(host: Host, page: Page) {
  const browser = await fakeCommand(host, "browser", async ([link]) => [0, await page.goto(link).then(() => ({}))]);
  await run(process.execPath, [COMMAND, "open"], host.cwd, { ...host.env, BROWSER: browser.path, SSH_TTY: "remote" });
  await expect(page.getByText(/Waiting for .* question/)).toBeVisible();
}
