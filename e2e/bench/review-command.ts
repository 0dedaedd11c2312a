// How soon `pi-ask-web review` shows a change, against difit, and how long a large review holds Pi.
import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import type { Browser } from "@playwright/test";
import { ROOT } from "../../scripts/setup.mjs";
import { COMMAND } from "../support/agents.ts";
import type { Host } from "../support/host.ts";
import { createRepository } from "../support/repository.ts";
import { expect } from "../support/test.ts";
import { KEY, startTerminal } from "../support/tui.ts";
import { COMMIT, FIRST_CHANGE, installDifit, SCREEN, startDifit } from "./diff.ts";
import { interleave, now, withHost } from "./subjects.ts";
import { painted, SETTLE_MS } from "./timing.ts";
import { watcher } from "./worst-inputs.ts";

const FILES = 50_000;
const CHANGED_FILES = 3000;
const ADDED_LINE = "export const isChanged = true;";

/** A browser that is running opens the link as soon as `start` has it. No server runs before. */
async function commandToLine(browser: Browser, [row, text]: string[], start: () => Promise<string>) {
  const page = await browser.newPage({ viewport: SCREEN });
  await page.addInitScript(`window.ready = (${painted})(${JSON.stringify([row, text])})`);
  await pause(SETTLE_MS);
  const startedAt = now();
  const link = await start();
  const linkAt = now();
  await page.goto(link);
  const shownAt = await page.evaluate(() => window.ready);
  expect((await page.locator(row, { hasText: text }).first().boundingBox()).y).toBeLessThan(SCREEN.height);
  await page.close();
  return { time: shownAt - startedAt, link: linkAt - startedAt };
}

function ourCommand(browser: Browser, cwd: string, changes: string, text: string) {
  return withHost((host) =>
    commandToLine(browser, [".diff-row", text], () =>
      startTerminal(host, { args: [COMMAND, "review", changes], cwd, env: host.env }).link(),
    ),
  );
}

export function reviewCommit(rounds: number, browser: Browser) {
  return withHost(async (installed) => {
    const folder = await installDifit(installed);
    const difit = () =>
      withHost((host) => commandToLine(browser, ["tr", FIRST_CHANGE], () => startDifit(host, folder)));
    return interleave(rounds, ["ours", "peer"], (name) =>
      name === "ours" ? ourCommand(browser, ROOT, COMMIT, FIRST_CHANGE) : difit(),
    );
  });
}

/** Fills the host's project with 50,000 files of 30 lines, and leaves 3,000 of them changed. */
export function createLargeRepository(host: Host) {
  const { git } = createRepository(host);
  const pathOf = (file: number) => join(host.cwd, "src", `part${Math.floor(file / 100)}`, `file${file}.ts`);
  for (let file = 0; file < FILES; file++) {
    if (file % 100 === 0) mkdirSync(join(pathOf(file), ".."), { recursive: true });
    const lines = Array.from({ length: 30 }, (_, line) => `export const value${line} = ${file} + ${line};\n`);
    writeFileSync(pathOf(file), lines.join(""));
  }
  git("add", "-A");
  git("-c", "gc.auto=0", "commit", "--quiet", "-m", "Add many files");
  // A repository of this size has its objects in a pack.
  git("gc", "--quiet");
  for (let file = 0; file < CHANGED_FILES; file++) appendFileSync(pathOf(file * 16), `${ADDED_LINE}\n`);
}

/** What git needs to find the same changes: the diff, and the untracked files. */
export function gitAlone(cwd: string) {
  const startedAt = now();
  const diff = ["diff", "HEAD"];
  const untracked = ["ls-files", "--others", "--exclude-standard"];
  for (const args of [diff, untracked])
    execFileSync("git", ["--no-optional-locks", ...args], { cwd, maxBuffer: 2 ** 30 });
  return { time: now() - startedAt };
}

export function reviewLargeRepository(rounds: number, browser: Browser, { cwd }: Host) {
  const measures = {
    large: () => ourCommand(browser, cwd, "uncommitted", ADDED_LINE),
    commit: () => ourCommand(browser, ROOT, COMMIT, FIRST_CHANGE),
    git: async () => gitAlone(cwd),
  };
  return interleave(rounds, ["large", "commit", "git"], (name) => measures[name]());
}

/** The longest that Pi is held from the menu's Enter until the wizard shows the changes. */
export function piHeldByReview({ cwd }: Host) {
  return withHost(async (host) => {
    const log = join(host.folder, "held.txt");
    const extension = join(host.folder, "watcher.ts");
    writeFileSync(extension, watcher(log));
    const tui = startTerminal(host, { ...host.command({ extensions: [ROOT, extension], args: ["Go."] }), cwd });
    await tui.sees("Understood.");
    tui.type(KEY.alt("r"));
    await tui.sees("Start a review");
    tui.type(KEY.esc);
    await tui.lacks("Start a review");
    // The watcher starts anew at each message, so loading the extension for the menu is left out.
    host.turns.push({ text: "Ready." });
    tui.type("Go on.", KEY.enter);
    await tui.sees("Ready.");
    tui.type(KEY.alt("r"));
    await tui.sees("Start a review");
    tui.type(KEY.enter);
    await tui.sees(ADDED_LINE);
    await tui.link();
    await pause(SETTLE_MS);
    return { held: Number(readFileSync(log, "utf8")) };
  });
}
