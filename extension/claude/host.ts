import { NO_HISTORY } from "../../server/store/history.ts";
import type { Host } from "../core/host.ts";

// What a late answer waits for. The store keeps the text, so it must stay true if Claude Code quits.
export const NEXT_PROMPT = "your next prompt in this Claude Code session";
export const PROMPT_OR_RESUME = `${NEXT_PROMPT}, or for you to resume it`;
export const IDLE = "Claude Code to finish its turn, or for you to resume its session";

/** Claude Code as a host, apart from what a waiting ask adds. */
export function hostOf(session: Host["session"]): Host {
  return {
    name: "Claude Code",
    session,
    asksIn: "terminal",
    delivery: { confirms: true },
    killedAsTree: true,
    noReplies: true,
    canAsk: (settings) => settings.page,
    whyNoImages: () => "Claude Code takes no images here.",
    history: () => NO_HISTORY,
    warn() {},
    async present() {},
  };
}

/** Aborts on Esc, at the hook's time limit and when Claude Code quits. */
export function stopSignal(): AbortSignal {
  const stopped = new AbortController();
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, () => stopped.abort());
  return stopped.signal;
}
