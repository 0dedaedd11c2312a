/** What decides how long the server keeps running. */
export interface Presence {
  waiting: boolean;
  /** A tab is connected, or one dropped without closing and an agent that has asked is still running. */
  tabOpen: boolean;
  /** Seconds. */
  linger: number;
}

/** How long the server stays with no ask and no tab. It is long enough for a tab to reload. */
const EMPTY_MS = 5000;
/** How long a new server waits for the agent that started it, which can be slow on a busy machine. */
const FIRST_AGENT_MS = 30_000;

/** Calls `exit` when the server is no longer needed. Call the returned function whenever the presence changes. */
export function watchLifetime(exit: () => void): (presence: Presence) => void {
  let timer = setTimeout(exit, FIRST_AGENT_MS);
  let idleSince: number | undefined;
  let emptySince: number | undefined;
  return ({ waiting, tabOpen, linger }) => {
    clearTimeout(timer);
    const now = Date.now();
    idleSince = waiting ? undefined : (idleSince ?? now);
    emptySince = waiting || tabOpen ? undefined : (emptySince ?? now);
    if (idleSince === undefined) return;
    const due = Math.min(idleSince + linger * 1000, (emptySince ?? Number.POSITIVE_INFINITY) + EMPTY_MS);
    timer = setTimeout(exit, due - now);
  };
}
