// How soon a diff shows, against difit, and what scrolling and a key cost in a very large one.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import pty from "@lydell/node-pty";
import type { Browser, Page } from "@playwright/test";
import { ROOT } from "../../scripts/setup.mjs";
import { type Host, until } from "../support/host.ts";
import { run } from "../support/install.ts";
import { freePort } from "../support/program.ts";
import { startRpc } from "../support/rpc.ts";
import { expect } from "../support/test.ts";
import { interleave, questionnaire, withHost } from "./subjects.ts";
import { medianOf, pageKey, painted, profiledKey, SETTLE_MS, timedPage } from "./timing.ts";

/** It changes 79 files. */
export const COMMIT = "ffb471b";
export const FIRST_CHANGE = '"clientKind": "git"';
const DIFIT = "difit@2.2.7";
export const SCREEN = { width: 1440, height: 900 };
const PRESSES = 20;
/** Only the last line of a large diff has it. */
export const RARE_TEXT = "reconcileLedger";

function askAbout(host: Host, diff: string) {
  writeFileSync(join(host.cwd, "change.diff"), diff);
  const pi = startRpc(host);
  pi.ask({ ...questionnaire(), file: "change.diff" });
  return pi.link();
}

/** Gives a folder in which `startDifit` finds it. */
export async function installDifit({ folder }: Host) {
  await run("npm", ["install", "--prefix", folder, "--ignore-scripts", DIFIT], folder);
  return folder;
}

export async function startDifit(host: Host, folder: string) {
  const port = await freePort();
  const program = join(folder, "node_modules", "difit", "dist", "cli", "index.js");
  const args = [program, COMMIT, "--host", "127.0.0.1", "--port", String(port), "--no-open"];
  // Without a terminal, difit waits for a diff on its input.
  const child = pty.spawn(process.execPath, args, { cwd: ROOT });
  const exited = new Promise((resolve) => child.onExit(resolve));
  host.stops.push(() => {
    child.kill();
    return exited;
  });
  let output = "";
  child.onData((data) => {
    output += data;
  });
  await until(() => output.includes(`:${port}`), "difit to listen");
  return `http://127.0.0.1:${port}`;
}

async function firstChange(browser: Browser, url: string, row: string) {
  const page = await browser.newPage({ viewport: SCREEN });
  await page.addInitScript(`window.ready = (${painted})(${JSON.stringify([row, FIRST_CHANGE])})`);
  await pause(SETTLE_MS);
  await page.goto(url);
  const time = await page.evaluate(async () => (await window.ready) - performance.timeOrigin);
  expect((await page.locator(row, { hasText: FIRST_CHANGE }).first().boundingBox()).y).toBeLessThan(SCREEN.height);
  await page.close();
  return { time };
}

/** From the start of navigation to the frame with the first changed line, each time from a new server. */
export function openDiff(rounds: number, browser: Browser) {
  return withHost(async (installed) => {
    const folder = await installDifit(installed);
    const { stdout: diff } = await run("git", ["diff", `${COMMIT}^`, COMMIT], ROOT);
    return interleave(rounds, ["ours", "peer"], (name) =>
      withHost(async (host) =>
        name === "ours"
          ? firstChange(browser, await askAbout(host, diff), ".diff-row")
          : firstChange(browser, await startDifit(host, folder), "tr"),
      ),
    );
  });
}

/** Each file has 72 rows, so 300 have 21,600. */
export function largeDiff(files = 300) {
  const hunk = (at: number) => [
    `@@ -${at * 20 + 1},9 +${at * 20 + 1},9 @@`,
    ` export async function send${at}(order: Order) {`,
    "   // Retries are the caller's job.",
    "   const client = await connect();",
    "-  const timeout = 5000;",
    '-  log("sending", order.id);',
    "+  const timeout = 20_000;",
    '+  log("queueing", order.id);',
    "   await client.post(order, timeout);",
    "   client.close();",
    " }",
    " ",
  ];
  const rows = Array.from({ length: 6 }, (_, at) => hunk(at).join("\n")).join("\n");
  const paths = Array.from({ length: files }, (_, at) => `src/part${Math.floor(at / 10)}/file${at}.ts`);
  return paths.map((path) => `--- a/${path}\n+++ b/${path}\n${rows}\n`).join("");
}

/** Runs in the page: the mean time of a frame, while each scrolls as far as a fast wheel does. */
async function scrollFrame() {
  const frame = () => new Promise(requestAnimationFrame);
  await frame();
  const start = performance.now();
  for (let frames = 0; frames < 200; frames++) {
    scrollBy(0, 100);
    await frame();
  }
  return (performance.now() - start) / 200;
}

export async function open(browser: Browser, link: string): Promise<Page> {
  const page = await timedPage(browser);
  await page.setViewportSize(SCREEN);
  await page.goto(link);
  // Playwright's own waits read every element at each try, which in a large diff takes seconds.
  await page.waitForFunction(() => document.querySelector("main[data-listening=true]"));
  return page;
}

/** From a key or a click until the first frame with this text in one of these elements. */
export async function timeUntil(page: Page, [selector, text]: string[], act: () => Promise<void>): Promise<number> {
  await pause(SETTLE_MS);
  await page.evaluate(() => {
    window.actedAt = undefined;
    const note = ({ timeStamp }: Event) => {
      window.actedAt ??= performance.timeOrigin + timeStamp;
    };
    window.onTimedKey = note;
    addEventListener("pointerdown", note, { capture: true, once: true });
  });
  await page.evaluate(`void (window.ready = (${painted})(${JSON.stringify([selector, text])}))`);
  await act();
  return page.evaluate(async () => (await window.ready) - window.actedAt);
}

/** From the key that opens the search, with the text pasted at once, to its first match on screen. */
export async function timeToFind(page: Page, text: string): Promise<number> {
  const time = await timeUntil(page, ["[data-found]", text], async () => {
    await page.keyboard.press("ControlOrMeta+f");
    await page.keyboard.insertText(text);
  });
  await expect(page.locator("[data-found]")).toBeInViewport();
  await page.keyboard.press("Escape");
  return time;
}

/** Goes to a file, and measures a frame of scrolling from there and then a key in a comment. */
export async function framesAt(page: Page, file: string) {
  await pause(SETTLE_MS);
  await page.keyboard.press("/");
  await page.keyboard.insertText(file);
  await page.keyboard.press("Enter");
  await page.locator(".diff-filter input").fill("");
  await page.keyboard.press("Escape");
  await pause(SETTLE_MS);
  const scroll = await page.evaluate(scrollFrame);
  await pause(SETTLE_MS);
  await page.keyboard.press("Alt+m");
  await page.keyboard.press("Enter");
  const { time: key, ...profile } = await profiledKey(page, "x", PRESSES);
  expect(await page.locator(".thread textarea").inputValue()).toBe("x".repeat(PRESSES));
  return { scroll, key, ...profile };
}

/** A frame of scrolling, and a key, in a small ask or in a comment in the middle of a large diff. */
export function framesIn(size: "small" | "large", browser: Browser) {
  return withHost(async (host) => {
    if (size === "small") {
      const pi = startRpc(host);
      pi.ask(questionnaire());
      const page = await open(browser, await pi.link());
      const scroll = await page.evaluate(scrollFrame);
      const key = await medianOf(PRESSES, () => pageKey(page, "ArrowDown"));
      await page.close();
      return { scroll, key };
    }
    const page = await open(
      browser,
      await askAbout(host, `${largeDiff()}--- a/z.ts\n+++ b/z.ts\n@@ -0,0 +1 @@\n+${RARE_TEXT}\n`),
    );
    const find = await timeToFind(page, RARE_TEXT);
    const frames = await framesAt(page, "file150.ts");
    await page.close();
    return { ...frames, find };
  });
}
