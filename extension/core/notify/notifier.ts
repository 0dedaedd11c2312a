// Tells a user who is away that an ask waits. Only the process that holds an ask does so, and the ask records it. So it
// happens once, however many agents there are and whatever becomes of the server.
import { setTimeout as delay } from "node:timers/promises";
import { lastTabActivity } from "../../../server/activity.ts";
import type { AskLife } from "../../../server/store/life.ts";
import { notificationOf } from "./notification.ts";
import { sendNotification } from "./send.ts";
import { lastTerminalActivity } from "./terminal-activity.ts";

export interface Notifying {
  target: string | string[];
  afterMs: number;
  privateFolder: string;
  /** Gives a link that opens only this ask, if there can be one. */
  link(): Promise<string | undefined>;
  /** Fires when the agent exits. */
  stopped: AbortSignal;
}

/** How long a notification waits for its link. It then goes without one. */
const LINK_MS = 10_000;
/** A time that is further ahead than this was noted before the clock was set back. */
const AHEAD_MS = 10_000;

/** Resolves once the user has done nothing for `afterMs`. Rejects if the ask ends first. */
async function userIsAway(ask: AskLife, { afterMs, privateFolder }: Notifying): Promise<void> {
  let left = afterMs;
  do {
    await delay(left, undefined, { signal: ask.signal, ref: false });
    const times = [ask.touchedAt, lastTabActivity(privateFolder), await lastTerminalActivity()];
    const lastActive = Math.max(0, ...times.filter((at) => at < Date.now() + AHEAD_MS));
    left = lastActive + afterMs - Date.now();
  } while (left > 0 && afterMs > 0);
}

/** Rejects with the reason if the notification could not be sent. */
export async function notifyWhenAway(ask: AskLife, notifying: Notifying): Promise<void> {
  const { target, link, stopped } = notifying;
  try {
    await userIsAway(ask, notifying);
    const url = await Promise.race([link(), delay(LINK_MS, undefined, { ref: false })]);
    if (ask.markNotified()) await sendNotification(target, { ...notificationOf(ask.stored), url }, stopped);
  } catch (error) {
    const wasStopped = stopped.aborted || (error instanceof Error && error.name === "AbortError");
    if (!wasStopped) throw error;
  }
}
