// The tabs that are not connected now, but that the server should stay for.

export interface AbsentTabs {
  joined(page: string): void;
  /** Its connection broke, and it was not closed. */
  dropped(page: string): void;
  /** The user has asked for a link, and needs time to open it. */
  invite(): void;
  /** A tab of the previous server has yet to reconnect. */
  readonly returning: boolean;
  readonly invited: boolean;
  readonly anyDropped: boolean;
  /** For how many more milliseconds a tab that lost its connection is expected back. 0 if none is. */
  readonly dueMs: number;
}

const RETURN_MS = 30_000;
/** Longer than `RETURN_MS`, since a previous server's tab may have been closed long ago, and this one was just there. */
const DROPPED_MS = 2 * 60_000;
const INVITATION_MS = 5 * 60_000;

/** `hadTab` is from the previous server's record. `expired` is called when a tab is no longer waited for. */
export function trackAbsentTabs(hadTab: boolean, expired: () => void): AbsentTabs {
  const dropped = new Set<string>();
  const awaited = new Map<"returning" | "invited", NodeJS.Timeout>();
  let dueAt = hadTab ? Date.now() + RETURN_MS : 0;

  function waitFor(tab: "returning" | "invited", ms: number): void {
    clearTimeout(awaited.get(tab));
    awaited.set(
      tab,
      setTimeout(() => awaited.delete(tab) && expired(), ms),
    );
  }
  if (hadTab) waitFor("returning", RETURN_MS);

  return {
    joined(page) {
      dropped.delete(page);
      for (const timer of awaited.values()) clearTimeout(timer);
      awaited.clear();
      dueAt = 0;
    },
    dropped(page) {
      dropped.add(page);
      dueAt = Date.now() + DROPPED_MS;
    },
    invite: () => waitFor("invited", INVITATION_MS),
    get returning(): boolean {
      return awaited.has("returning");
    },
    get invited(): boolean {
      return awaited.has("invited");
    },
    get anyDropped(): boolean {
      return dropped.size > 0;
    },
    get dueMs(): number {
      return Math.max(0, dueAt - Date.now());
    },
  };
}
