// When a client stops waiting for a call. It sends a cancel both at its time limit and for its user's Esc.

export interface CallLimit {
  /** When the call must return, by `performance.now()`. */
  endsAt: number;
  /** Fires if the user stops the call. */
  aborted: AbortSignal;
  /** Fires if the client's limit turns out to be shorter than we took it for. */
  cutShort: AbortSignal;
}

/** How long before the client's limit a call times out, at most, so that the result arrives first. */
const MARGIN_MS = 5000;
/** How a client on the MCP SDK explains a cancel at its limit. Codex gives the same reason as for Esc. */
const TIMED_OUT = /\btimed? ?out/i;

/** Gives a function that starts a call's clock. A limit that one call has run into applies to the later calls. */
export function createLimits(): (expectedMs: number, cancelled: AbortSignal) => CallLimit {
  let seenMs = Number.POSITIVE_INFINITY;

  return (expectedMs, cancelled) => {
    const startedAt = performance.now();
    const limitMs = Math.min(expectedMs, seenMs);
    const endsAt = startedAt + limitMs - Math.min(MARGIN_MS, limitMs / 5);
    const aborted = new AbortController();
    const cutShort = new AbortController();

    function readCancel(): void {
      if (performance.now() >= endsAt) return;
      if (TIMED_OUT.test(String(cancelled.reason))) {
        seenMs = performance.now() - startedAt;
        cutShort.abort();
      } else aborted.abort();
    }
    if (cancelled.aborted) aborted.abort();
    cancelled.addEventListener("abort", readCancel);
    return { endsAt, aborted: aborted.signal, cutShort: cutShort.signal };
  };
}
