// When a call times out.

/** A timeout never fires sooner than this after the user's last action, unless the host's own limit has come. */
const GRACE_MS = 30_000;
/** A host's limit that is further off than this gets no countdown. */
const DAY_MS = 24 * 3600 * 1000;
/** A longer `setTimeout` fires at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

export interface Deadline {
  /** Milliseconds, or null if there is nothing to count down. */
  remaining(): number | null;
  /** Records user activity. Returns whether that moved the deadline. */
  postpone(): boolean;
  stop(): void;
}

/** `timeout` is the model's, in milliseconds. `endsAt` is the host's limit, by `performance.now()`. */
export function createDeadline(timeout: number | undefined, endsAt: number | undefined, expire: () => void): Deadline {
  const inTime = (ms: number): number => Math.min(performance.now() + ms, endsAt ?? Number.POSITIVE_INFINITY);
  let at = timeout ? inTime(timeout) : endsAt;
  let timer: NodeJS.Timeout | undefined;
  const remaining = (): number | null => (at === undefined ? null : Math.max(0, at - performance.now()));
  const isShown = Boolean(timeout) || (remaining() ?? 0) < DAY_MS;

  function wait(): void {
    const left = remaining();
    if (left !== null) timer = setTimeout(() => (remaining() === 0 ? expire() : wait()), Math.min(left, MAX_TIMER_MS));
  }
  wait();

  return {
    remaining: isShown ? remaining : () => null,
    postpone() {
      if (at === undefined || at >= inTime(GRACE_MS)) return false;
      at = inTime(GRACE_MS);
      return true;
    },
    stop: () => clearTimeout(timer),
  };
}
