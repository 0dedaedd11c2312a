// Lists Claude Code in the tab from when it has stopped until it gets a prompt. This process holds the idle agent's ask.
// Once the user sends it, the mod takes it from the store like any late answer.
import { json } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";
import { isAlive } from "../../server/liveness.ts";
import { hasTab } from "../../server/quick-look.ts";
import { isUnwrittenWait } from "../../server/store/waits.ts";
import { createRuntime } from "../core/runtime.ts";
import { unmarkIdle } from "./pending.ts";
import { hostApartFromDialogs } from "./session.ts";
import { statusOf } from "./status.ts";
import type { Stopped } from "./stop-hook.ts";
import { forgetFinished } from "./stored.ts";
import { conversationIn, followLines, hasGoneOn } from "./transcript.ts";

const POLL_MS = 250;
/** How long a tab may be away, as in a reload or while the server is replaced. */
const NO_TAB_MS = 60_000;

async function listAsIdle(folder: string, stopped: Stopped): Promise<void> {
  const { session: id, cwd, transcript: file, message, since, claude } = stopped;
  const newLines = followLines(file);
  const lines = newLines();
  const { task } = conversationIn(lines);
  const runtime = createRuntime(folder);
  const sent = new AbortController();
  let wasIdle = false;
  let tabSeenAt = performance.now();

  function isWorking(added: string[]): boolean {
    const status = statusOf(claude)?.status;
    wasIdle ||= status === "idle";
    return hasGoneOn(added, since) || (wasIdle && status === "busy");
  }

  function isWanted(): boolean {
    if (hasTab(folder)) tabSeenAt = performance.now();
    const hasTabNow = performance.now() - tabSeenAt < NO_TAB_MS;
    const isSameSession = isAlive(claude) && (statusOf(claude)?.session ?? id) === id;
    return isSameSession && runtime.asks.held().some(({ stored }) => hasTabNow || !isUnwrittenWait(stored));
  }

  const host = hostApartFromDialogs(folder, { id, cwd, task, file }, () => sent.abort());
  try {
    if (!isWorking(lines)) await runtime.showIdle(message, host, () => true);
    while (!sent.signal.aborted && isWanted()) {
      await delay(POLL_MS, undefined, { signal: sent.signal }).catch(() => {});
      // A review that the user has started stays open in the store.
      if (!sent.signal.aborted && !isWorking(newLines())) continue;
      runtime.endIdle();
      break;
    }
  } finally {
    await runtime.shutdown();
  }
}

/** `pi-ask-web hook idle`, which only our own hook runs. */
export async function runIdleCommand(folder: string): Promise<void> {
  const stopped = (await json(process.stdin)) as Stopped;
  try {
    await listAsIdle(folder, stopped);
  } finally {
    unmarkIdle(folder, stopped.session, stopped.since);
    forgetFinished(folder);
  }
}
