// How long the worst inputs within the limits hold Pi's thread and the page, and what a key costs afterwards.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import type { Browser } from "@playwright/test";
import { ROOT } from "../../scripts/setup.mjs";
import { createHost, until } from "../support/host.ts";
import { askInTui, KEY } from "../support/tui.ts";
import { largeDiff } from "./diff.ts";
import { medianOf, pageKey, terminalKey, timedPage } from "./timing.ts";

const times = (unit: string, count: number) => unit.repeat(count);
const fenced = (language: string, code: string) => `\`\`\`${language}\n${code}\n\`\`\``;
const choice = (options: unknown[] = ["One", "Two"]) => ({ question: "Which one?", options });
const withContext = (context: string) => ({ args: { context, questions: [choice()] } });
const STEP =
  "## Step\n\nMove the **billing** client in `src/billing/client.ts` to the queue.\n\n- Keep the *old* path\n";

/** The file is asked about once for each version, and the last ask is measured. */
const withFile = (file: string, ...versions: string[]) => ({ args: { file, questions: [choice()] }, versions });
const longPlan = (verb = "Move") =>
  Array.from({ length: 8800 }, (_, at) => STEP.replace(/Step|Move|Keep/g, `${verb} ${at}`)).join("\n");

export const WORST: Record<string, () => { args: object; paste?: string; versions?: string[] }> = {
  "A plan of 2,000 lines": () => withContext(times(STEP, 400)),
  "A diff of 20,000 lines": () =>
    withContext(fenced("diff", times("-  const timeout = 5000;\n+  const timeout = 20_000;\n", 10_000))),
  "A diff of 300 files": () => withFile("change.diff", largeDiff()),
  "Its next round, with every file changed": () =>
    withFile("change.diff", largeDiff(), largeDiff().replaceAll("20_000", "9000")),
  "A 1 MB plan with one changed word": () => withFile("plan.md", longPlan(), longPlan().replace("queue", "cache")),
  "A 1 MB plan, wholly rewritten": () => withFile("plan.md", longPlan(), longPlan("Drop")),
  "2 MB of open links": () => withContext(times("[a](", 500_000)),
  "2 MB of Japanese on one line": () => withContext(times("日本語。", 165_000)),
  "2 MB of short lines": () => withContext(times("a\n", 660_000)),
  "2 MB of list items": () => withContext(times("- a\n", 400_000)),
  "An image and 5,000 nested lists": () => withContext(`![a](a.svg)\n\n${times("- ", 5000)}a`),
  "A table of 20,000 rows": () => withContext(`|a|b|\n|-|-|\n${times("|1|2|\n", 20_000)}`),
  "140 kB of `/[` as JavaScript": () => withContext(fenced("js", times(`${times("/[", 2000)}\n`, 35))),
  "A diagram of 150 edges": () => {
    const edges = Array.from({ length: 149 }, (_, at) => `n${at % 40} --> n${(at * 7 + (at >> 3)) % 40}`);
    return withContext(fenced("mermaid", `flowchart TD\n${edges.join("\n")}`));
  },
  "500 descriptions of 4 kB": () => {
    const option = (at: number) => ({ label: `Choice ${at}`, description: `${at}\n${times("- *a* b\n", 440)}` });
    return { args: { questions: [choice(Array.from({ length: 500 }, (_, at) => option(at)))] } };
  },
  "A label of 2 MB": () => ({ args: { questions: [choice([times("é", 1_000_000), "Two"])] } }),
  "A question after 80,000 spaces": () => ({
    args: { questions: [{ ...choice(), question: `${times(" ", 80_000)}Which one?` }] },
  }),
  "20,000 unknown keys": () => {
    const unknown = Array.from({ length: 20_000 }, (_, at) => [`extra${at}`, `Remark ${at}`]);
    return { args: { questions: [{ ...choice(), ...Object.fromEntries(unknown) }] } };
  },
  "A paste of 99,000 characters": () => ({
    args: { questions: [{ question: "Which one?" }] },
    paste: times("é", 99_000),
  }),
};

/**
 * An extension that records the longest gap between its timer's ticks. It starts at the end of the call, so repair is
 * included.
 */
export const watcher = (file: string) => `
  import { writeFileSync } from "node:fs";
  let timer;
  export default (pi) => pi.on("message_end", ({ message }) => {
    if (message.role !== "assistant") return;
    clearInterval(timer);
    let last = performance.now();
    let longest = 0;
    timer = setInterval(() => {
      const gap = performance.now() - last;
      if (gap > longest) writeFileSync(${JSON.stringify(file)}, String((longest = gap)));
      last = performance.now();
    }, 5).unref();
  });`;

/** Runs in the page, and records the longest gap there. */
function watchPage() {
  let last = performance.now();
  window.held = 0;
  setInterval(() => {
    window.held = Math.max(window.held, performance.now() - last);
    last = performance.now();
  }, 5);
}

/** Long enough for the wizard's key guard to open, and for what the page loads lazily to be drawn. */
const SETTLE_MS = { terminal: 1000, page: 2000 };
const PRESSES = 5;

async function onPage(browser: Browser, link: string, typing: boolean) {
  const page = await timedPage(browser);
  await page.addInitScript(watchPage);
  await page.goto(link);
  await page.getByRole("heading", { level: 1 }).waitFor();
  await pause(SETTLE_MS.page);
  const key = await medianOf(PRESSES, (round) => pageKey(page, typing ? "x" : round % 2 ? "ArrowUp" : "ArrowDown"));
  const pageHeld = await page.evaluate(() => window.held);
  await page.close();
  return { pageHeld, pageKey: key };
}

/** Without a browser, only Pi is measured. */
export async function measureWorst(name: string, line: "old" | "current", browser?: Browser) {
  const { args, paste, versions = [] } = WORST[name]();
  const host = await createHost(line);
  try {
    const extension = join(host.folder, "watcher.ts");
    const log = join(host.folder, "held.txt");
    writeFileSync(extension, watcher(log));
    writeFileSync(join(host.cwd, "a.svg"), `<!DOCTYPE ${times("[]", 400)}`);
    const write = (text: string) => writeFileSync(join(host.cwd, args.file), text);
    if (versions[0]) write(versions[0]);
    const tui = askInTui(host, args, { extensions: [extension, ROOT], probe: false });
    if (versions[1]) {
      await tui.link();
      await pause(SETTLE_MS.terminal);
      tui.type(KEY.ctrlC);
      write(versions[1]);
      await tui.askAgain(args);
      await tui.sees("since your last review");
      await pause(SETTLE_MS.terminal);
    }
    const link = await tui.link();
    await pause(SETTLE_MS.terminal);
    if (paste) tui.type(KEY.paste(paste));
    await pause(paste ? SETTLE_MS.terminal : 0);
    // A key that changes nothing on screen costs a frame of Pi's spinner.
    const piKey = await medianOf(PRESSES, (round) =>
      paste ? terminalKey(tui, "x", /x/) : terminalKey(tui, round % 2 ? KEY.up : KEY.down, /./),
    );
    const page = browser && (await onPage(browser, link, Boolean(paste)));
    return { piHeld: await until(() => Number(readFileSync(log, "utf8"))), piKey, ...page };
  } finally {
    await host.dispose();
  }
}
