// `npm run bench`. It reports each target as met or missed, and fails only if it cannot measure.

import { mkdirSync } from "node:fs";
import { cpus } from "node:os";
import { whyNoClients } from "../scripts/clients.ts";
import { askAgain, withTwentyWaiting } from "./bench/agents.ts";
import { changesInPi } from "./bench/changes-in-pi.ts";
import { framesInManyFiles, movesInChanges } from "./bench/changes-on-page.ts";
import { dialogToTab } from "./bench/claude.ts";
import { fastifyModules, memory, memoryInTui, requestSize, scale, startUp } from "./bench/cost.ts";
import { framesIn, openDiff } from "./bench/diff.ts";
import { doctorTimes } from "./bench/doctor.ts";
import { install, RELEASE } from "./bench/install.ts";
import { keyInDiff, keyInPlan, keyToPaint } from "./bench/keys.ts";
import { askAndAnswer, bytesLoaded, openLink, openLinkWithStored, secondAsk, sendToRequest } from "./bench/latency.ts";
import { history, replay } from "./bench/replay.ts";
import { createLargeRepository, piHeldByReview, reviewCommit, reviewLargeRepository } from "./bench/review-command.ts";
import { CHANGES, INTERFACES, reviewInRounds } from "./bench/rounds.ts";
import { openAfter, saveKey } from "./bench/store.ts";
import { interleave, NAMES, SUBJECTS, withHost } from "./bench/subjects.ts";
import { endOfTurn, hookTimes } from "./bench/waits.ts";
import { measureWorst, WORST } from "./bench/worst-inputs.ts";
import { storeEarlierAsks } from "./support/earlier.ts";
import { test } from "./support/test.ts";

const rows: string[] = [];
const number = (value?: number) =>
  value === undefined ? "" : value.toLocaleString("en", { maximumFractionDigits: value < 100 ? 1 : 0 });

function report(measure: string, [ours, floor, peer]: number[], limit?: number) {
  const verdict = limit === undefined ? "" : ours <= limit ? "met" : "MISSED";
  rows.push(`| ${[measure, ...[ours, floor, peer, limit].map(number), verdict].join(" | ")} |`);
}
const column = (results, name: string) => ["ours", "floor", "peer"].map((subject) => results[subject]?.[name]);

test.describe.configure({ timeout: 900_000 });
test.beforeAll(() => mkdirSync(test.info().project.outputDir, { recursive: true }));
test.afterAll(() => {
  console.log(`\n${cpus().length} × ${cpus()[0].model}, ${process.platform}, Node ${process.versions.node}\n`);
  console.log(["| Measure | pi-ask-web | Floor | Peer | Limit | |", "|---|--:|--:|--:|--:|---|", ...rows].join("\n"));
});

test("request size", async () => {
  const bare = await requestSize([]);
  const added = await interleave(1, NAMES, async (name) => ({
    chars: (await requestSize([SUBJECTS[name].path])) - bare,
  }));
  report("Characters added to a request", column(added, "chars"), 2500);
});

test("start-up", async () => {
  const results = await interleave(9, NAMES, startUp);
  report("Start-up in the extension, ms", column(results, "own"), results.floor.own + 10);
  report("Start-up of all Pi, ms", column(results, "whole"));
});

test("asking and answering", async ({ browser }) => {
  const results = await interleave(5, NAMES, (name) => askAndAnswer(name, browser));
  const { floor, ours } = results;
  report("End of call to first question on screen, ms", column(results, "first"), floor.first + 25);
  report("↳ in Pi, before the tool is called", column(results, "beforeTool"));
  report("End of call to its link, ms", [ours.link, floor.first], floor.first + 100);
  report("End of call to next ask in an open tab, ms", [ours.next, floor.next], floor.next + 50);
  report("Send to tool result, wizard, ms", column(results, "send"), floor.send + 20);
  report("↳ on to the model's next request", column(results, "sendToModel"));
  report("Send to tool result, page, ms", [ours.secondSend, floor.secondSend], floor.secondSend + 20);
  report("↳ on to the model's next request", [ours.secondSendToModel, floor.secondSendToModel]);
});

test("a late answer", async ({ browser }) => {
  const { late, waiting } = await interleave(3, ["late", "waiting"], (kind) => sendToRequest(kind, browser));
  report(
    "Send to the request of an idle Pi, against a call that waits, ms",
    [late.time, waiting.time],
    waiting.time + 50,
  );
});

test("a second ask about a file", async () => {
  const { file, none } = await interleave(3, ["file", "none"], secondAsk);
  report("End of call to a second ask with a 10 kB file, against none, ms", [file.time, none.time], none.time + 50);
});

test("opening the link", async ({ browser }) => {
  const results = await interleave(9, ["floor", "ours"], (name) => openLink(name, browser));
  report("Link opened to first question, ms", column(results, "time"), 3 * results.floor.time);
  report("↳ until the document starts", column(results, "document"));
  report("↳ fetching and running the script", [results.ours.script]);
  report("↳ opening the socket, until the ask arrives", [results.ours.socket]);
  report("↳ fonts, layout and paint", column(results, "layout"));
  report("The page as sent, bytes", [(await bytesLoaded(browser)).asSent], 150_000);
});

test("opening the list, and doctor", async ({ browser }, info) => {
  for (const count of ["20", "2000"]) storeEarlierAsks(info.outputPath(count), Number(count));
  const { 20: few, 2000: many } = await interleave(5, ["20", "2000"], (stored) =>
    openLinkWithStored(info.outputPath(stored), browser),
  );
  report("Link opened to first question with 2,000 stored asks, against 20, ms", [many.time, few.time], 1.1 * few.time);
  for (const count of [20, 2000]) {
    const results = await doctorTimes(info.outputPath(String(count)), count);
    report(`Doctor with ${number(count)} stored asks, against starting Node, ms`, column(results, "time"));
  }
});

function reportProfile({ script, layout }: { script: number; layout: number }) {
  report("↳ script", [script]);
  report("↳ style and layout", [layout]);
}

test("key to paint", async ({ browser }) => {
  const sizes = { small: [1, 3], "200 × 50": [200, 50], "1 × 500": [1, 500] };
  const results = await interleave(2, Object.keys(sizes), (size) =>
    keyToPaint(sizes[size][0], sizes[size][1], browser),
  );
  const plan = await keyInPlan(browser);
  for (const surface of ["terminal", "page"]) {
    const small = results.small[surface];
    for (const size of ["200 × 50", "1 × 500"])
      report(`Key to paint, ${surface}, ${size}, ms`, [results[size][surface], small], 2 * small);
    report(`Key to paint, ${surface}, 2,000 lines with 50 comments, ms`, [plan[surface], small], 2 * small);
  }
  reportProfile(plan.profile);
});

test("opening a diff", async ({ browser }) => {
  const results = await openDiff(5, browser);
  const measure = "Link opened to the first changed line of 79 files, with difit as the peer, ms";
  report(measure, column(results, "time"), results.peer.time / 4);
});

test("the review command", async ({ browser }) => {
  const results = await reviewCommit(5, browser);
  const measure = "The command to the first changed line of 79 files, with difit as the peer, ms";
  report(measure, column(results, "time"), results.peer.time / 4);
  report("↳ until it prints its link", column(results, "link"));
});

test("a large repository", ({ browser }) =>
  withHost(async (host) => {
    createLargeRepository(host);
    const { large, commit, git } = await reviewLargeRepository(3, browser, host);
    const measure = "The command to the first of 3,000 changed files in 50,000, against git alone, ms";
    report(measure, [large.time, git.time], 2 * commit.time + git.time);
    const { pi } = await interleave(3, ["pi"], () => piHeldByReview(host));
    report("Pi held while it opens that review, ms", [pi.held], 100);
  }));

const LATE = {
  wizard: "Send of a late approval to the model's request",
  MCP: "a repeated call to its late approval",
  command: "Claude Code's hook at a prompt, with a late approval",
};

for (const name of Object.keys(INTERFACES)) {
  test(`rounds of a review: ${name}`, async () => {
    const results = await interleave(3, Object.keys(CHANGES), (size) => reviewInRounds(name, CHANGES[size]));
    for (const [size, { git, first, send, next, goesOn, late, held }] of Object.entries(results)) {
      const row = (what: string, time: number) => report(`${size}, ${name}: ${what}, against git, ms`, [time, git]);
      row("to the first round", first);
      row(`Send with ${CHANGES[size].threads} comments to the result`, send);
      row("to the next round, with its threads", next);
      row(LATE[name], late);
      if (name !== "wizard") continue;
      row("a call that does not wait, to the model's next request", goesOn);
      report(`${size}, ${name}: Pi held in those rounds, ms`, [held], 100);
    }
  });
}

test("a large diff", async ({ browser }) => {
  const { small, large } = await interleave(2, ["small", "large"], (size) => framesIn(size, browser));
  report("A frame of scrolling in 20,000 lines and 300 files, ms", [large.scroll, small.scroll], 2 * small.scroll);
  report("A key in a comment there, ms", [large.key, small.key], 2 * small.key);
  reportProfile(large);
  report("Finding text there, ms", [large.find], 300);
});

test("changes on the page", async ({ browser }) => {
  const { moves } = await interleave(3, ["moves"], () => movesInChanges(browser));
  report("Expanding a hunk, ms", [moves.expand], 100);
  report("Switching to Since my last review, ms", [moves.since], 100);
  report("Finding text in 20,000 lines that are not loaded, ms", [moves.find], 300);
});

test("5,000 files on the page", async ({ browser }) => {
  const { small, many } = await interleave(2, ["small", "many"], (size) =>
    size === "small" ? framesIn(size, browser) : framesInManyFiles(browser),
  );
  report("A frame of scrolling in 5,000 files, ms", [many.scroll, small.scroll], 2 * small.scroll);
  report("A key in a comment there, ms", [many.key, small.key], 2 * small.key);
});

test("a large diff in the terminal", async () => {
  const { page, letter } = await keyInDiff();
  report("A page down in the terminal, in 20,000 lines and 300 files, ms", [page], 50);
  report("A key in a comment there, in the terminal, ms", [letter], 50);
});

test("twenty agents", async ({ browser }) => {
  const small = (await keyToPaint(1, 3, browser)).page;
  const floor = await withHost((host) => askAgain(host, "floor"));
  const { next, switching, resident, idleCpu } = await withTwentyWaiting(browser);
  report("End of call to an ask in a tab with 20 waiting, ms", [next, floor], floor + 50);
  report("Switching between waiting asks, ms", [switching.time, small], 2 * small);
  reportProfile(switching);
  report("The server's resident size with 20 agents, MB", [resident], 100);
  if (idleCpu !== undefined) report("The server's CPU time while they idle, ms a second", [idleCpu], 10);
});

test("Claude Code", async ({ browser }) => {
  const missing = whyNoClients();
  if (missing) return report(`Claude Code was not measured. ${missing}`, []);
  const { question, plan, floor } = await dialogToTab(browser);
  report("Claude Code's dialog to its question in an open tab, ms", [question, floor], floor + 150);
  report("The same for a plan, ms", [plan, floor], floor + 150);
});

test("the end of a turn", async () => {
  const results = await interleave(3, ["floor", "ours"], endOfTurn);
  report("End of the first turn of a Pi that never asks, ms", column(results, "first"), results.floor.first + 2);
  report("End of each later turn, ms", column(results, "later"), results.floor.later + 2);
  report("Processes and sockets that it starts", [results.ours.started], 0);
});

test("each hook of Claude Code", async () => {
  const alone = await hookTimes(["prompt", "permission", "afterQuestion", "stop"], false);
  const row = (measure: string, results, name: string) => report(measure, [results[name].time, results.floor.time]);
  row("Claude Code's hook at a prompt, against starting Node, ms", alone, "prompt");
  row("Its hook at a permission prompt, ms", alone, "permission");
  row("Its hook after a question or plan, ms", alone, "afterQuestion");
  row("Its hook at the end of a turn, ms", alone, "stop");
  row("The same with a tab, ms", await hookTimes(["stop"], true), "stop");
});

test("the store", async () => {
  const keys = await interleave(5, ["0", "1000000"], (chars) => saveKey(Number(chars)));
  report("Saving a key beside a 1 MB plan, against none, µs", [keys[1000000].time, keys[0].time], 1.5 * keys[0].time);
  const asks = await interleave(3, ["10", "1000"], (stored) => openAfter(Number(stored)));
  report("Opening an ask with 1,000 stored, against 10, µs", [asks[1000].time, asks[10].time], 1.5 * asks[10].time);
});

test("memory", async () => {
  const idle = await interleave(3, NAMES, (name) => memory(name, 0));
  report("Memory before the first ask, MB", column(idle, "before"), idle.floor.before + 5);
  report("The same as resident size, MB", column(idle, "rss"));
  report("Memory added by the first ask, MB", column(idle, "first"));
  const set = await interleave(3, ["ours", "floor"], (name) => memoryInTui(name, { inbox: true }));
  report("The same in the TUI, with a settings file, MB", column(set, "first"));
  report("Modules of fastify in Pi after an ask", [await fastifyModules()], 0);
  const long = await interleave(1, NAMES, (name) => memory(name, 200));
  report("Growth over 200 more asks, MB", column(long, "growth"), long.floor.growth + 10);
});

test("ten times the questions", async () => {
  const { 20: few, 200: many } = await interleave(3, ["20", "200"], (questions) => scale(Number(questions)));
  report("Time to show 200 questions, against 20, ms", [many.time, few.time], 10 * few.time);
  report("Memory held by 200 questions, against 20, MB", [many.memory, few.memory], 10 * few.memory);
});

for (const name of Object.keys(WORST)) {
  test(`worst inputs: ${name}`, async ({ browser }) => {
    const current = await measureWorst(name, "current", browser);
    const row = (what: string, key: string, limit: number) => report(`${name}: ${what}, ms`, [current[key]], limit);
    row("Pi held", "piHeld", 1000);
    row("a key in Pi", "piKey", 50);
    row("page held", "pageHeld", 1000);
    row("a key on the page", "pageKey", 50);
    const old = await measureWorst(name, "old");
    report(`${name}: old Pi held, ms`, [old.piHeld], 1000);
    report(`${name}: a key in old Pi, ms`, [old.piKey], 50);
  });
}

test("5,000 changed files in the wizard", async () => {
  for (const line of ["current", "old"] as const) {
    const { first, second } = await changesInPi(line);
    report(`5,000 changed files: ${line} Pi held while they open and are searched, ms`, [first], 100);
    report("↳ in the next round", [second], 100);
  }
});

test("threads in real histories", () => {
  const verdicts = replay(history()).map(({ verdict }) => verdict);
  const [inPlace, above, misplaced] = ["in place", "above", "misplaced"].map(
    (wanted) => verdicts.filter((verdict) => verdict === wanted).length,
  );
  const surviving = inPlace + above + misplaced;
  report("Threads on surviving lines", [surviving]);
  report("↳ listed above the document, of which 1% may be", [above], surviving / 100);
  report("↳ on another line", [misplaced], 0);
});

test("install", async () => {
  const floor = await install(RELEASE);
  const ours = await install("HEAD");
  report("`pi install` of a git URL, s", [ours.seconds, floor.seconds], 1.5 * floor.seconds);
  report("Disk that it leaves, MB", [ours.disk, floor.disk], 1.5 * floor.disk);
});
