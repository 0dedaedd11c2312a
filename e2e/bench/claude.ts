// How long after Claude Code's own dialog the ask is in an open tab. Each ask starts a Node process, which is the floor.
import { spawnSync } from "node:child_process";
import { setTimeout as pause } from "node:timers/promises";
import type { Browser } from "@playwright/test";
import { askUserQuestion, presentPlan, setUpClaude, startClaude } from "../support/claude.ts";
import { call } from "../support/host.ts";
import { KEY } from "../support/tui.ts";
import { median, now, questionnaire, withHost } from "./subjects.ts";
import { drawn, painted, SETTLE_MS } from "./timing.ts";

const ROUNDS = 7;

function bareNode(env: NodeJS.ProcessEnv): number {
  const startedAt = now();
  spawnSync(process.execPath, ["-e", ""], { env });
  return now() - startedAt;
}

export function dialogToTab(browser: Browser) {
  return withHost(async (host) => {
    const { client, link } = await setUpClaude(host);
    const page = await browser.newPage();
    await page.goto(link);
    const [writePlan] = presentPlan("# Plan\n\nAdd the table.\n");
    const claude = await startClaude(host, client, [writePlan], { args: ["--permission-mode", "plan"] });
    await claude.sees("Understood.");

    async function time(turn, inDialog: RegExp, title: string): Promise<number> {
      const shown = Promise.all([drawn(claude, inDialog), page.evaluate(painted, ["h1", title])]);
      await claude.prompt("Go on.", turn);
      const [dialog, tab] = await shown;
      await pause(SETTLE_MS);
      claude.type(KEY.esc);
      await page.getByRole("heading", { name: "Dismissed in Claude Code" }).waitFor();
      await pause(SETTLE_MS);
      return tab - dialog;
    }

    const question = [];
    const plan = [];
    const floor = [];
    for (let round = 0; round < ROUNDS; round++) {
      const { questions } = questionnaire(1, 3, `Round ${round}`);
      question.push(await time(askUserQuestion(...questions), /navigate/, `Round ${round}`));
      plan.push(await time(call({}, "ExitPlanMode"), /proceed\?/, "Go ahead"));
      floor.push(bareNode(client.env));
    }
    await page.close();
    return { question: median(question), plan: median(plan), floor: median(floor) };
  });
}
