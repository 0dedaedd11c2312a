// `pi-ask-web review`, and the steps of a review on the page.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import type { Page } from "@playwright/test";
import { COMMAND } from "./agents.ts";
import { fakeCommand } from "./herdr.ts";
import type { Host } from "./host.ts";
import { button, expect, listening, radio } from "./test.ts";

/** Runs the command with pipes for its output, as a script would. */
export function startReview(host: Host, args: string[] = [], env = {}, cwd = host.cwd) {
  const child = spawn(process.execPath, [COMMAND, "review", ...args], { cwd, env: { ...host.env, ...env } });
  host.stops.push(() => child.kill("SIGKILL"));
  const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
  return { child, ended: ended.then(([stdout, stderr, [code]]) => ({ stdout, stderr, code })) };
}

/** The variables that make this page the user's browser. */
export async function asBrowser(host: Host, page: Page) {
  const browser = await fakeCommand(host, "browser", async ([link]) => [0, await page.goto(link).then(() => ({}))]);
  return { calls: browser.calls, env: { BROWSER: browser.path, SSH_TTY: "remote" } };
}

export async function seesReview(page: Page, content: string) {
  await expect(page.locator(".document").getByText(content).first()).toBeVisible();
  await listening(page);
}

export async function commentOn(page: Page, words: string, comment: string) {
  await page.locator(".document").getByText(words).first().selectText();
  await page.locator("button.comment.primary").click();
  await page.keyboard.type(comment);
  await page.keyboard.press("Enter");
}

export async function sendVerdict(page: Page, verdict: "Approve" | "Revise") {
  await radio(page, verdict).click();
  await button(page, "Send").click();
}
