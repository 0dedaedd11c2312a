// Claude Code takes a hook's decision only when the hook exits, and ignores it without a word if its own dialog was
// answered first. So a second process outlives the hook, sees what the model got, and corrects the ask's ending.
import { spawn } from "node:child_process";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";
import { isAlive } from "../../server/record.ts";
import { overruledState } from "../../server/store/ended.ts";
import { createFileStore } from "../../server/store/files.ts";
import type { Given } from "../../shared/result/result.ts";
import { loadSettings } from "../core/settings.ts";
import { createAgentStore } from "../core/store/agent-store.ts";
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

/** What the user gave in Claude's dialog, if the model did not get the decision. */
async function givenInstead(folder: string, { event, decision, since, claude }: Sent): Promise<Given[] | undefined> {
  const newLines = followLines(event.transcript_path);
  const { resultIn } = watchCall(event, since, (call) => takeReceipt(folder, call, since));
  for (; performance.now() < GIVE_UP_MS; await delay(POLL_MS)) {
    const hasExited = !isAlive(claude);
    const result = resultIn(newLines());
    if (result) return follows(result, decision) ? undefined : givenIn(result);
    if (hasExited) return [];
  }
  return undefined;
}

/** `pi-ask-web hook confirm`, which only `startConfirming` runs. `folder` is Pi's agent folder. */
export async function confirmEnding(folder: string): Promise<void> {
  const sent = (await json(process.stdin)) as Sent;
  const given = await givenInstead(folder, sent);
  if (!given) return;
  const privateFolder = join(folder, "ask-web");
  const store = createAgentStore(createFileStore(privateFolder), () => {});
  const ask = store.read(sent.ask);
  if (!ask) return;
  store.write({ ...ask, state: overruledState(ask, given) });
  const [{ createPageSurface }, { settings }] = await Promise.all([
    import("../core/page/surface.ts"),
    loadSettings(folder),
  ]);
  const page = createPageSurface(privateFolder, store);
  await page.correctEnding(sent.ask, hostOf(sent.event), settings);
  await page.close();
}
