// A review of uncommitted changes over two rounds with threads, and then a late approval, through each interface.
// The changes are real ones from this repository's history. A socket stands for the tab, so no time is the browser's.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { ROOT } from "../../scripts/setup.mjs";
import { openLink } from "../support/agents.ts";
import { call, type Host, until } from "../support/host.ts";
import { startMcp } from "../support/mcp.ts";
import { startReview } from "../support/review-command.ts";
import { choice, joinSocket } from "../support/socket.ts";
import { expect } from "../support/test.ts";
import { startTui } from "../support/tui.ts";
import { gitAlone } from "./review-command.ts";
import { now, withHost } from "./subjects.ts";
import { drawn, SETTLE_MS } from "./timing.ts";
import { CLAUDE_SESSION, runHook, underClaude } from "./waits.ts";
import { watcher } from "./worst-inputs.ts";

/** The commit that is checked out, and the two that the working tree then equals in turn. */
export const CHANGES = {
  "4 files": { base: "5a5de13", first: "72474e5", second: "d9a2b4e", threads: 3 },
  "735 files": { base: "8a16d21", first: "8a1c524", second: "9a9a129", threads: 100 },
};
type Changes = (typeof CHANGES)[keyof typeof CHANGES];

const ASK = { questions: [{ question: "Commit this?", options: ["Approve", "Revise"] }], changes: "uncommitted" };
const APPROVE = choice({ selected: [0] });
const REVISE = choice({ selected: [1] });

/** A clone in the host's project, with a tab on it. */
async function startProject(host: Host, { base, first, second, threads }: Changes) {
  const git = (...args: string[]) => execFileSync("git", args, { cwd: host.cwd, encoding: "utf8" });
  function editTo(commit: string) {
    git("add", "--all");
    git("checkout", "--quiet", "--force", "--detach", commit);
    git("reset", "--quiet", base);
  }
  git("clone", "--quiet", "--shared", ROOT, ".");
  editTo(first);
  const tab = await joinSocket(await openLink(host));

  function commentOn(path: string, index: number) {
    const lines = readFileSync(join(host.cwd, path), "utf8").split("\n");
    const at = lines.findIndex((line, at) => at >= lines.length / 2 - 1 && line.trim());
    const value = { source: "changes", path, side: "new", line: at + 1, quote: lines[at], text: "Why this way?" };
    return { field: "comment", of: `c${index}`, value };
  }
  const sources = git("diff", "--name-only", "--diff-filter=d", base, first, "--", "*.ts").trim().split("\n");
  const commented = Array.from({ length: threads }, (_, at) => sources[Math.floor((at * sources.length) / threads)]);

  return {
    comments: commented.map(commentOn),
    replies: commented.map((_, at) => ({ id: at + 1, text: "It keeps the old behaviour." })),
    revise: () => editTo(second),
    ending: tab.ending,
    /** It passes over an idle Pi, which the tab also lists. */
    async nextAsk() {
      let ask = await tab.nextAsk();
      while (!ask.repository) ask = await tab.nextAsk();
      return { ask, at: now() };
    },
    /** Returns when Send was pressed. */
    async send({ id }, ...changes: object[]) {
      tab.edit(id, ...changes);
      const ticket = await tab.ticket(id);
      await pause(SETTLE_MS);
      const sentAt = now();
      tab.end(id, ticket);
      return sentAt;
    },
  };
}
type Project = Awaited<ReturnType<typeof startProject>>;

/** One ask of an interface. The times are by `now`. */
interface Asked {
  startedAt(): number;
  /** When the terminal has drawn the review. Without this, the time is that of its arrival in the tab. */
  drawnAt?: Promise<number>;
  /** The result's text, and when its reader had it. */
  result(): Promise<{ text: string; at: number }>;
}

async function twoRounds(project: Project, { threads }: Changes, start: (args: object) => Asked) {
  async function round(args: object, changes: object[], expected: string) {
    const { startedAt, drawnAt, result } = start(args);
    const { ask, at } = await project.nextAsk();
    const shown = ((await drawnAt) ?? at) - startedAt();
    const sentAt = await project.send(ask, ...changes);
    const { text, at: readAt } = await result();
    expect(text).toContain(expected);
    return { ask, shown, send: readAt - sentAt };
  }

  const first = await round(ASK, [...project.comments, REVISE], `[#${threads}]`);
  project.revise();
  await pause(SETTLE_MS);
  const second = await round({ ...ASK, replies: project.replies }, [APPROVE], "Approve");
  expect(second.ask.rounds[0].threads).toHaveLength(threads);
  return { first: first.shown, send: first.send, next: second.shown };
}

const timed = async (text: Promise<string>) => ({ text: await text, at: now() });

async function inWizard(host: Host, project: Project, changes: Changes) {
  const extension = join(host.folder, "watcher.ts");
  const log = join(host.folder, "held.txt");
  writeFileSync(extension, watcher(log));
  const tui = startTui(host, { extensions: [extension, ROOT], probe: false, args: ["Hello."] });
  await tui.sees("Understood.");

  async function request(index: number) {
    const { messages } = await until(() => host.requests[index], "the model's next request");
    return { text: JSON.stringify(messages.at(-1)), at: performance.timeOrigin + host.arrivals[index] };
  }
  const holds: number[] = [];
  function start(args: object): Asked {
    let endedAt = 0;
    const index = host.requests.length + 1;
    const onEnd = () => {
      endedAt = now();
    };
    // The model's next message would start the watcher anew.
    const noteHold = () => holds.push(Number(readFileSync(log, "utf8")));
    host.turns.push({ ...call(args), streamMs: 1000, onEnd }, { text: "Done.", wait: request(index).then(noteHold) });
    tui.type("Go on.\r");
    return { startedAt: () => endedAt, drawnAt: drawn(tui, /file \d+ of \d+/), result: () => request(index) };
  }

  const rounds = await twoRounds(project, changes, start);
  await pause(SETTLE_MS);
  const posted = start({ ...ASK, wait: false });
  const { ask } = await project.nextAsk();
  const goesOn = (await posted.result()).at - posted.startedAt();
  const index = host.requests.length;
  const sentAt = await project.send(ask, APPROVE);
  const { text, at } = await request(index);
  expect(text).toMatch(/Late answer.*Approve/);
  return { ...rounds, goesOn, late: at - sentAt, held: Math.max(...holds) };
}

async function throughMcp(host: Host, project: Project, changes: Changes) {
  const mcp = await startMcp(host);
  function start(args: object): Asked {
    const startedAt = now();
    const result = timed(mcp.ask(args));
    return { startedAt: () => startedAt, result: () => result };
  }

  const rounds = await twoRounds(project, changes, start);
  const brief = { ...ASK, timeout: 1000 };
  await mcp.ask(brief);
  const { ask } = await project.nextAsk();
  await project.send(ask, APPROVE);
  await project.ending(ask.id);
  const repeated = start(brief);
  const { text, at } = await repeated.result();
  expect(text).toContain("Approve");
  return { ...rounds, late: at - repeated.startedAt() };
}

/** The late approval is of a review that was started in Claude Code, whose hook delivers it with the next prompt. */
async function throughCommand(host: Host, project: Project, changes: Changes) {
  const rounds = await twoRounds(project, changes, () => {
    const startedAt = now();
    const result = timed(startReview(host).ended.then(({ stdout }) => stdout));
    return { startedAt: () => startedAt, result: () => result };
  });

  const inClaude = startReview(host, [], { ...underClaude(host), CLAUDE_CODE_SESSION_ID: CLAUDE_SESSION });
  const { ask } = await project.nextAsk();
  inClaude.child.kill("SIGKILL");
  await inClaude.ended;
  await pause(SETTLE_MS);
  await project.send(ask, APPROVE);
  await project.ending(ask.id);
  const { text, time } = runHook(host, "prompt");
  expect(text).toContain("Approve");
  return { ...rounds, late: time };
}

export const INTERFACES = { wizard: inWizard, MCP: throughMcp, command: throughCommand };

export function reviewInRounds(name: keyof typeof INTERFACES, changes: Changes) {
  return withHost(async (host) => {
    const project = await startProject(host, changes);
    const git = gitAlone(host.cwd).time;
    return { git, ...(await INTERFACES[name](host, project, changes)) };
  });
}
