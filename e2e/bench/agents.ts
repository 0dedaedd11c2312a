// One server and one tab, while twenty agents wait.

import { readFileSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import type { Browser, Page } from "@playwright/test";
import { rows } from "../support/agents.ts";
import { call, type Host } from "../support/host.ts";
import { run } from "../support/install.ts";
import { startRpc } from "../support/rpc.ts";
import { linkToAll } from "../support/socket.ts";
import { expect, visit } from "../support/test.ts";
import { startTui } from "../support/tui.ts";
import { median, type Name, now, questionnaire, SUBJECTS, withHost } from "./subjects.ts";
import { answerInTerminal, drawn, painted, profiledKey, timedPage } from "./timing.ts";

const AGENTS = 20;
const ASKS = 4;
/** Long enough for two heartbeats, and for the one collection that V8 makes once a process has fallen quiet. */
const IDLE_SECONDS = 30;

/** From the end of a call until the tab lists it, or else the terminal shows it, for an agent that has asked before. */
export async function askAgain(host: Host, name: Name, page?: Page): Promise<number> {
  const { path, tool, shown } = SUBJECTS[name];
  const titles = Array.from({ length: ASKS }, (_, ask) => `Round ${ask}`);
  let endedAt = 0;
  const onEnd = () => {
    endedAt = now();
  };
  host.turns.push(...titles.map((title) => ({ ...call(questionnaire(1, 3, title), tool), streamMs: 1000, onEnd })));
  const tui = startTui(host, { extensions: [path], probe: false, args: ["Ask me."] });
  const times = [];
  for (const title of titles) {
    times.push((await (page ? page.evaluate(painted, ["nav li", title]) : drawn(tui, shown))) - endedAt);
    await answerInTerminal(tui, name);
  }
  return median(times.slice(1));
}

/** Linux counts it in hundredths of a second. */
function cpuMs(pid: number): number {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1).split(" ").slice(11);
  return (Number(user) + Number(system)) * 10;
}

async function cpuWhileIdle(pid: number): Promise<number | undefined> {
  if (process.platform !== "linux") return undefined;
  const before = cpuMs(pid);
  await pause(IDLE_SECONDS * 1000);
  return (cpuMs(pid) - before) / IDLE_SECONDS;
}

export function withTwentyWaiting(browser: Browser) {
  return withHost(async (host) => {
    const links: string[] = [];
    while (links.length < AGENTS) {
      const pair = [0, 1].map((offset) => {
        const pi = startRpc(host, { probe: false });
        pi.askAs(questionnaire(1, 3, `Agent ${links.length + offset}`));
        return pi.link();
      });
      links.push(...(await Promise.all(pair)));
    }
    const page = await timedPage(browser);
    await visit(page, linkToAll(host, links[0]));
    await expect(rows(page)).toHaveCount(AGENTS);
    const first = await page.locator("h1").textContent();
    const switching = await profiledKey(page, "Alt+j", AGENTS - 1);
    await expect(page.locator("h1")).not.toHaveText(first);
    const [{ pid }] = host.servers();
    const idleCpu = await cpuWhileIdle(pid);
    const kibibytes = Number((await run("ps", ["-o", "rss=", "-p", String(pid)], host.cwd)).stdout);
    const next = await askAgain(host, "ours", page);
    await page.close();
    return { next, switching, idleCpu, resident: (kibibytes * 1024) / 1e6 };
  });
}
