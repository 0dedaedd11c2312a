/** Who is there, as far as the server's life goes. */
export interface Presence {
  waiting: boolean;
  /** A tab is connected, or one dropped without closing and an agent that has asked is still running. */
  tabOpen: boolean;
  /** Seconds. */
  linger: number;
}

/** Long enough for a reload. */
const EMPTY_MS = 5000;
/** For the agent that started it, on a busy machine. */
const FIRST_AGENT_MS = 30_000;

/** Returns the function to tell of each change. It calls `exit` when the server is no longer needed. */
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
