// When the terminal and the page have drawn something.
import { setTimeout as pause } from "node:timers/promises";
import type { Browser, Page } from "@playwright/test";
import { KEY } from "../support/tui.ts";
import { median, type Name, now, SUBJECTS } from "./subjects.ts";

/** Lets the last step's work drain, so that it is not charged to the next. Also outlasts the wizard's key guard. */
export const SETTLE_MS = 600;

/** When the terminal is next sent something that matches. */
export function drawn(tui, pattern: RegExp): Promise<number> {
  return new Promise((resolve) => {
    let seen = "";
    const watch = tui.child.onData((data) => {
      seen += data;
      if (!pattern.test(seen)) return;
      watch.dispose();
      resolve(now());
    });
  });
}

/** Runs in the page: when the first frame with this text in one of these elements is done. */
export function painted([selector, text]: string[]): Promise<number> {
  return new Promise((resolve) => {
    const check = () => {
      if (![...document.querySelectorAll(selector)].some((element) => element.textContent.includes(text))) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.timeOrigin + performance.now())));
    };
    const observer = new MutationObserver(check);
    observer.observe(document, { childList: true, subtree: true, characterData: true });
    check();
  });
}

/** Returns when Enter was pressed. */
export async function answerInTerminal(tui, name: Name): Promise<number> {
  await pause(SETTLE_MS);
  tui.type(SUBJECTS[name].choose);
  await pause(SETTLE_MS / 2);
  const pressedAt = now();
  tui.type(KEY.enter);
  await pause(SETTLE_MS / 2);
  return pressedAt;
}

/** From a key until the terminal is sent something that matches. Pi's spinner draws too. */
export async function terminalKey(tui, key: string, effect: RegExp): Promise<number> {
  const frame = drawn(tui, effect);
  const pressedAt = now();
  tui.type(key);
  return (await frame) - pressedAt;
}

/** A tab for `pageKey`. Its listener comes before the page's own, which stop some keys. */
export async function timedPage(browser: Browser): Promise<Page> {
  const page = await browser.newPage();
  await page.addInitScript(() => addEventListener("keydown", (event) => window.onTimedKey?.(event), true));
  return page;
}

/** From a key until the page's next frame is done. */
export async function pageKey(page: Page, key: string): Promise<number> {
  await page.evaluate(() => {
    window.took = new Promise((resolve) => {
      // A chord's modifier is not the key.
      window.onTimedKey = (event) =>
        event.key === "Alt" ||
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - event.timeStamp)));
    });
  });
  await page.keyboard.press(key);
  return page.evaluate(() => window.took);
}

export async function medianOf(presses: number, press: (round: number) => Promise<number>): Promise<number> {
  const samples = [];
  for (let round = 0; round < presses; round++) {
    // Uneven, so that presses fall on every phase of the frame clock.
    await pause(60 + (round % 17));
    samples.push(await press(round));
  }
  return median(samples);
}

/** A key's median time on the page, and the mean that Chromium spent on it in script, and in style and layout. */
export async function profiledKey(page: Page, key: string, presses: number) {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable");
  const spent = async () => {
    const { metrics } = await session.send("Performance.getMetrics");
    return Object.fromEntries(metrics.map(({ name, value }) => [name, (value * 1000) / presses]));
  };
  const before = await spent();
  const time = await medianOf(presses, () => pageKey(page, key));
  const after = await spent();
  const each = (name: string) => after[`${name}Duration`] - before[`${name}Duration`];
  return { time, script: each("Script"), layout: each("RecalcStyle") + each("Layout") };
}
