// How long the user waits, in the terminal and on the page.
import { once } from "node:events";
import { cpSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import type { Browser, Page } from "@playwright/test";
import { call, fixture, until } from "../support/host.ts";
import { startRpc } from "../support/rpc.ts";
import { linkToAll } from "../support/socket.ts";
import { countBytes, heading, listening, openPage, visit } from "../support/test.ts";
import { KEY, startTui } from "../support/tui.ts";
import { type Name, now, questionnaire, SUBJECTS, withHost } from "./subjects.ts";
import { answerInTerminal, drawn, painted, SETTLE_MS } from "./timing.ts";

async function chooseIn(page: Page): Promise<void> {
  await page.getByRole("radio", { name: "Choice 1" }).check();
  await pause(SETTLE_MS);
}

/** Returns when the key was pressed. */
async function pressEnter(page: Page): Promise<number> {
  await page.evaluate(() =>
    addEventListener(
      "keydown",
      (event) => Object.assign(window, { at: performance.timeOrigin + event.timeStamp }),
      true,
    ),
  );
  await page.keyboard.press("Enter");
  await pause(SETTLE_MS / 2);
  return page.evaluate(() => window.at);
}

/**
 * Three asks in the TUI, each streamed over 1 s. For this extension, the first is answered in the wizard, the second
 * in a tab, and the third is awaited in that tab.
 */
export function askAndAnswer(name: Name, browser: Browser) {
  return withHost(async (host) => {
    const { path, tool, asks, shown } = SUBJECTS[name];
    const ends: number[] = [];
    for (const title of ["First", "Second", "Third"]) {
      host.turns.push({ ...call(questionnaire(1, 3, title), tool), streamMs: 1000, onEnd: () => ends.push(now()) });
    }
    const tui = startTui(host, { extensions: [fixture("timeline"), path], probe: false, args: ["Ask me."] });
    async function answerIn(page: Page): Promise<number> {
      await visit(page, await tui.link());
      await chooseIn(page);
      return pressEnter(page);
    }

    const [firstShown, firstLink] = await Promise.all([drawn(tui, asks), drawn(tui, shown)]);
    const sent = [await answerInTerminal(tui, name)];
    await drawn(tui, shown);
    const page = name === "ours" ? await browser.newPage() : undefined;
    sent.push(await (page ? answerIn(page) : answerInTerminal(tui, name)));
    const nextShown = await (page ? page.evaluate(painted, ["h1", "Third"]) : drawn(tui, shown));
    await page?.close();
    await answerInTerminal(tui, name);
    const { called, returned } = await until(() => host.probed("timeline")[0]);
    const atModel = (turn: number) => performance.timeOrigin + host.arrivals[turn + 1] - sent[turn];
    return {
      first: firstShown - ends[0],
      link: firstLink - ends[0],
      beforeTool: called[0] - ends[0],
      next: nextShown - ends[2],
      send: returned[0] - sent[0],
      sendToModel: atModel(0),
      secondSend: returned[1] - sent[1],
      secondSendToModel: atModel(1),
    };
  });
}

/**
 * From Send in a tab to the model's request. With `late`, the call did not wait and Pi is idle. Only the last of three
 * asks counts, so that both kinds have their code loaded.
 */
export function sendToRequest(kind: "waiting" | "late", browser: Browser) {
  return withHost(async (host) => {
    const pi = startRpc(host, { probe: false });
    const page = await browser.newPage();
    let time = 0;
    for (const [title, waits] of [
      ["First", true],
      ["Second", kind === "waiting"],
      ["Third", kind === "waiting"],
    ] as const) {
      pi.ask({ ...questionnaire(1, 3, title), wait: waits });
      if (title === "First") await visit(page, await pi.link());
      await heading(page, new RegExp(title)).waitFor();
      await listening(page);
      await chooseIn(page);
      const before = host.requests.length;
      const sent = await pressEnter(page);
      time = performance.timeOrigin + (await until(() => host.arrivals[before])) - sent;
    }
    await page.close();
    return { time };
  });
}

/** From the end of a session's second call to its ask in the terminal. With `file`, both are about a plan of 10 kB. */
export function secondAsk(kind: "file" | "none") {
  return withHost(async (host) => {
    const write = (title: string) => {
      const steps = Array.from(
        { length: 125 },
        (_, at) => `## Step ${at}\n\nMove **client ${at}** in \`src/billing.ts\` to the queue, and keep its path.\n`,
      );
      writeFileSync(join(host.cwd, "plan.md"), [`# ${title}`, ...steps].join("\n"));
    };
    let end = 0;
    for (const title of ["First", "Second"]) {
      const args = { ...questionnaire(1, 3, title), ...(kind === "file" && { file: "plan.md" }) };
      host.turns.push({
        ...call(args),
        streamMs: 1000,
        onEnd: () => {
          end = now();
        },
      });
    }
    write("First");
    const tui = startTui(host, { probe: false, args: ["Ask me."] });
    await tui.link();
    await pause(SETTLE_MS);
    tui.type(KEY.ctrlC);
    await host.result();
    write("Second");
    return { time: (await drawn(tui, /Second[\s\S]*Choice 2|since your last review/)) - end };
  });
}

/** Runs in the page: notes when its socket is made, and when the ask arrives on it. */
function watchSocket() {
  window.WebSocket = class extends WebSocket {
    constructor(url) {
      super(url);
      window.dialled = performance.now();
      this.addEventListener("message", ({ data }) => {
        if (JSON.parse(data).type === "ask") window.heard ??= performance.now();
      });
    }
  };
}

async function load(browser: Browser, url: string) {
  const page = await browser.newPage();
  await page.addInitScript(
    `window.began = performance.now(); window.ready = (${painted})(["h1", "Which"]); (${watchSocket})()`,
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

/** The same for the link to all agents, which has the list. `stored` is an agent folder with earlier asks. */
export function openLinkWithStored(stored: string, browser: Browser) {
  return withHost(async (host) => {
    cpSync(join(stored, "ask-web"), join(host.home, "ask-web"), { recursive: true });
    const pi = startRpc(host);
    pi.ask(questionnaire());
    return load(browser, linkToAll(host, await pi.link()));
  });
}
