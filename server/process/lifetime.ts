/** What decides how long the server keeps running. */
export interface Presence {
  waiting: boolean;
  /** A tab is connected, or is likely to reconnect. */
  tabOpen: boolean;
  /** Seconds. */
  linger: number;
}

/** How long the server stays with no ask and no tab. It is long enough for a tab to reload. */
const EMPTY_MS = 5000;
/** How long a new server waits for the agent that started it, which can be slow on a busy machine. */
const FIRST_AGENT_MS = 30_000;
const LATE_MS = 500;

/** Calls `exit` when the server is no longer needed. Call the returned function whenever the presence changes. */
export function watchLifetime(exit: () => void): (presence: Presence) => void {
  let timer: NodeJS.Timeout;
  let idleSince: number | undefined;
  let emptySince: number | undefined;

  function exitIn(ms: number): void {
    const due = performance.now() + ms;
    // A timer that is this late means that the process was suspended. Tabs and agents may be waiting to connect.
    timer = setTimeout(() => (performance.now() > due + LATE_MS ? exitIn(EMPTY_MS) : exit()), ms);
  }

  exitIn(FIRST_AGENT_MS);
  return ({ waiting, tabOpen, linger }) => {
    clearTimeout(timer);
    const now = performance.now();
    idleSince = waiting ? undefined : (idleSince ?? now);
    emptySince = waiting || tabOpen ? undefined : (emptySince ?? now);
    if (idleSince === undefined) return;
    const due = Math.min(idleSince + linger * 1000, (emptySince ?? Number.POSITIVE_INFINITY) + EMPTY_MS);
    exitIn(Math.max(0, due - now));
  };
}
