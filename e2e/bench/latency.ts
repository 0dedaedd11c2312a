// How long the user waits, in the terminal and on the page.
import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as pause } from "node:timers/promises";
import type { Browser, Page } from "@playwright/test";
import { call, until } from "../support/host.ts";
import { startRpc } from "../support/rpc.ts";
import { listening, visit } from "../support/test.ts";
import { KEY, openWizard, startTui } from "../support/tui.ts";
import { median, type Name, now, questionnaire, SUBJECTS, withHost } from "./subjects.ts";

/** Lets the last step's work drain, so that it is not charged to the next. Also outlasts the wizard's key guard. */
const SETTLE_MS = 600;

/** When the terminal is next sent something that matches. */
function drawn(tui, pattern: RegExp): Promise<number> {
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

/** Runs in the page: when the first frame with this text in its heading is done. */
function painted(text: string): Promise<number> {
  return new Promise((resolve) => {
    const check = () => {
      if (!document.querySelector("h1")?.textContent.includes(text)) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.timeOrigin + performance.now())));
    };
    const observer = new MutationObserver(check);
    observer.observe(document, { childList: true, subtree: true, characterData: true });
    check();
  });
}

/** Two asks in the TUI, each streamed over 1 s. For this extension, a tab is open for the second. */
export function askAndAnswer(name: Name, browser: Browser) {
  return withHost(async (host) => {
    const { path, tool, shown, choose } = SUBJECTS[name];
    const page = await browser.newPage();
    const ends: number[] = [];
    for (const title of ["First", "Second"]) {
      host.turns.push({ ...call(questionnaire(1, 3, title), tool), streamMs: 1000, onEnd: () => ends.push(now()) });
    }
    const tui = startTui(host, { extensions: [path], probe: false, args: ["Ask me."] });
    const first = (await drawn(tui, shown)) - ends[0];
    const sendTime = async (sentAt: number, request: number) =>
      performance.timeOrigin + (await until(() => host.arrivals[request])) - sentAt;

    if (name === "ours") await visit(page, await tui.link());
    await pause(SETTLE_MS);
    tui.type(choose);
    await pause(SETTLE_MS);
    const pressedAt = now();
    tui.type(KEY.enter);
    const send = await sendTime(pressedAt, 1);

    await pause(SETTLE_MS);
    const next = (await (name === "ours" ? page.evaluate(painted, "Second") : drawn(tui, shown))) - ends[1];
    let pageSend = Number.NaN;
    if (name === "ours") {
      await page.getByRole("radio", { name: "Choice 1" }).check();
      await pause(SETTLE_MS);
      await page.evaluate(() =>
        addEventListener("keydown", (event) => Object.assign(window, { at: performance.timeOrigin + event.timeStamp })),
      );
      await page.keyboard.press("Enter");
      await until(() => host.arrivals[2]);
      pageSend = await sendTime(await page.evaluate(() => window.at), 2);
    }
    await page.close();
    return { first, send, next, pageSend };
  });
}

async function load(browser: Browser, url: string) {
  const page = await browser.newPage();
  const sizes = [];
  page.on("response", (response) => sizes.push(response.body().then((body) => body.length)));
  page.on("websocket", (socket) => socket.on("framereceived", ({ payload }) => sizes.push(Buffer.byteLength(payload))));
  await page.addInitScript(`window.ready = (${painted})("Which")`);
  await pause(SETTLE_MS);
  await page.goto(url);
  const time = await page.evaluate(async () => (await window.ready) - performance.timeOrigin);
  const bytes = (await Promise.all(sizes)).reduce((sum, size) => sum + size);
  await page.close();
  return { time, bytes };
}

/** From the start of navigation to the first frame, in a new browser context and from a new server. */
export function openLink(name: "floor" | "ours", browser: Browser) {
  return withHost(async (host) => {
    if (name === "ours") {
      const pi = startRpc(host);
      pi.ask(questionnaire());
      return load(browser, await pi.link());
    }
    const blank = createServer((_, response) =>
      response.setHeader("content-type", "text/html").end("<!doctype html><h1>Which</h1>"),
    );
    await once(blank.listen(0, "127.0.0.1"), "listening");
    host.stops.push(() => blank.close());
    return load(browser, `http://127.0.0.1:${blank.address().port}`);
  });
}

async function pageKey(page: Page): Promise<number> {
  await page.evaluate(() => {
    window.took = new Promise((resolve) => {
      const timed = (event) =>
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - event.timeStamp)));
      addEventListener("keydown", timed, { once: true, capture: true });
    });
  });
  await page.keyboard.press("ArrowDown");
  return page.evaluate(() => window.took);
}

/** The median of 30 presses of ↓ on each surface, with the other one live too. */
export function keyToPaint(questions: number, options: number, browser: Browser) {
  return withHost(async (host) => {
    const tui = await openWizard(host, questionnaire(questions, options), { probe: false });
    const page = await browser.newPage();
    await page.goto(await tui.link());
    await listening(page);
    const times = { terminal: [], page: [] };
    for (let press = 0; press < 60; press++) {
      // Uneven, so that presses fall on every phase of the frame clock.
      await pause(60 + (press % 17));
      if (press >= 30) {
        times.page.push(await pageKey(page));
        continue;
      }
      const [frame, pressedAt] = [drawn(tui, /›/), now()];
      tui.type(KEY.down);
      times.terminal.push((await frame) - pressedAt);
    }
    await page.close();
    return { terminal: median(times.terminal), page: median(times.page) };
  });
}
