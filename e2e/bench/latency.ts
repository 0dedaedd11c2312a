// How long the user waits, in the terminal and on the page.
import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as pause } from "node:timers/promises";
import type { Browser, Page } from "@playwright/test";
import { call, fixture, until } from "../support/host.ts";
import { startRpc } from "../support/rpc.ts";
import { countBytes, listening, openPage, visit } from "../support/test.ts";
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

/**
 * Three asks in the TUI, each streamed over 1 s. For this extension, the first is answered in the wizard, the second
 * in a tab, and the third is awaited in that tab.
 */
export function askAndAnswer(name: Name, browser: Browser) {
  return withHost(async (host) => {
    const { path, tool, shown, choose } = SUBJECTS[name];
    const ends: number[] = [];
    for (const title of ["First", "Second", "Third"]) {
      host.turns.push({ ...call(questionnaire(1, 3, title), tool), streamMs: 1000, onEnd: () => ends.push(now()) });
    }
    const tui = startTui(host, { extensions: [fixture("timeline"), path], probe: false, args: ["Ask me."] });
    async function answerInTerminal(): Promise<number> {
      await pause(SETTLE_MS);
      tui.type(choose);
      await pause(SETTLE_MS / 2);
      const pressedAt = now();
      tui.type(KEY.enter);
      await pause(SETTLE_MS / 2);
      return pressedAt;
    }
    async function answerIn(page: Page): Promise<number> {
      await visit(page, await tui.link());
      await page.getByRole("radio", { name: "Choice 1" }).check();
      await page.evaluate(() =>
        addEventListener("keydown", (event) => Object.assign(window, { at: performance.timeOrigin + event.timeStamp })),
      );
      await pause(SETTLE_MS);
      await page.keyboard.press("Enter");
      await pause(SETTLE_MS / 2);
      return page.evaluate(() => window.at);
    }

    const firstShown = await drawn(tui, shown);
    const sent = [await answerInTerminal()];
    await drawn(tui, shown);
    const page = name === "ours" ? await browser.newPage() : undefined;
    sent.push(await (page ? answerIn(page) : answerInTerminal()));
    const nextShown = await (page ? page.evaluate(painted, "Third") : drawn(tui, shown));
    await page?.close();
    await answerInTerminal();
    const { called, returned } = await until(() => host.probed("timeline")[0]);
    const atModel = (turn: number) => performance.timeOrigin + host.arrivals[turn + 1] - sent[turn];
    return {
      first: firstShown - ends[0],
      beforeTool: called[0] - ends[0],
      next: nextShown - ends[2],
      send: returned[0] - sent[0],
      sendToModel: atModel(0),
      secondSend: returned[1] - sent[1],
      secondSendToModel: atModel(1),
    };
  });
}

/** Runs in the page: notes when its socket is made, and when the ask arrives on it. */
function watchSocket() {
  window.WebSocket = class extends WebSocket {
    constructor(url) {
      super(url);
      window.dialled = performance.now();
      this.addEventListener("message", () => {
        window.heard ??= performance.now();
      });
    }
  };
}

async function load(browser: Browser, url: string) {
  const page = await browser.newPage();
  await page.addInitScript(
    `window.began = performance.now(); window.ready = (${painted})("Which"); (${watchSocket})()`,
  );
  await pause(SETTLE_MS);
  await page.goto(url);
  const sample = await page.evaluate(async () => {
    const time = (await window.ready) - performance.timeOrigin;
    const { began, dialled = began, heard = began } = window;
    return { time, document: began, script: dialled - began, socket: heard - dialled, layout: time - heard };
  });
  await page.close();
  return sample;
}

/** What the page of a question without markdown loads, with its socket's messages. */
export function bytesLoaded(browser: Browser) {
  return withHost(async (host) => {
    const page = await browser.newPage();
    const loaded = countBytes(page);
    await openPage(host, page, questionnaire());
    return loaded();
  });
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
