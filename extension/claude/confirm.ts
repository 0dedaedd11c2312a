// Claude Code takes a hook's decision only when the hook exits, and ignores it without a word if its own dialog was
// answered first. So a second process outlives the hook, sees what the model got, and records that.
import { spawn } from "node:child_process";
import { json } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";
import { isAlive } from "../../server/record.ts";
import type { Given } from "../../shared/result/result.ts";
import { createRuntime } from "../core/runtime.ts";
import type { Decision, HookEvent } from "./events.ts";
import { hostOf } from "./host.ts";
import { takeReceipt } from "./receipts.ts";
import { follows, givenIn } from "./result.ts";
import { followLines, watchCall } from "./transcript.ts";

interface Sent {
  event: HookEvent;
  decision: Decision;
  /** The ask's id. */
  ask: string;
  /** When the hook started, by `Date.now()`. */
  since: number;
  /** Claude Code's process id. */
  claude: number;
}

const POLL_MS = 50;
const GIVE_UP_MS = 600_000;

/** Starts a command, hands it stdin and exits. Esc kills all that descends from the hook, which the command then does not. */
const LAUNCHER = `
  const options = { detached: true, stdio: ["pipe", "ignore", "ignore"], windowsHide: true };
  const child = require("node:child_process").spawn(process.execPath, process.argv.slice(1), options);
  child.unref();
  process.stdin.pipe(child.stdin);`;

/** Never rejects, since the decision must reach Claude Code even if this fails. */
export function startConfirming(sent: Sent): Promise<unknown> {
  return new Promise((resolve) => {
    const args = ["-e", LAUNCHER, process.argv[1] ?? "", "hook", "confirm"];
    const launcher = spawn(process.execPath, args, { stdio: ["pipe", "ignore", "ignore"], windowsHide: true });
    launcher.on("error", resolve).on("exit", resolve);
    launcher.stdin.on("error", resolve).end(JSON.stringify(sent));
  }).catch(() => {});
}

/** What became of the decision: it was used, or the user gave something else in Claude's dialog. Undefined is unknown. */
async function fateOf(folder: string, { event, decision, since, claude }: Sent): Promise<"used" | Given[] | undefined> {
  const newLines = followLines(event.transcript_path);
  const { resultIn } = watchCall(event, since, (call) => takeReceipt(folder, call, since));
  for (; performance.now() < GIVE_UP_MS; await delay(POLL_MS)) {
    const hasExited = !isAlive(claude);
    const result = resultIn(newLines());
    if (result) return follows(result, decision) ? "used" : givenIn(result);
    if (hasExited) return [];
  }
  return undefined;
}

/** `pi-ask-web hook confirm`, which only `startConfirming` runs. `folder` is Pi's agent folder. */
export async function confirmEnding(folder: string): Promise<void> {
  const sent = (await json(process.stdin)) as Sent;
  const fate = await fateOf(folder, sent);
  if (!fate) return;
  const runtime = createRuntime(folder);
  const host = hostOf(sent.event);
  if (fate === "used") await runtime.delivered(sent.ask, host);
  else await runtime.overruled(sent.ask, fate, host);
  await runtime.shutdown();
}
