import type { Pane } from "./environment.ts";
import { request } from "./socket.ts";

/** Tells Herdr about the pane, in order. The ask never waits for a report. */
export interface Reporter {
  pane: Pane;
  /** Resolves once Herdr has answered, or the wait for its answer has timed out. */
  report(method: string, params: object | Promise<object>): Promise<void>;
  /** Resolves once all reports so far have been answered or have timed out. */
  flushed(): Promise<void>;
}

/** Every report uses this one source name, since a pane accepts only 32 sources in its life. */
const SOURCE = "pi-ask-web";
/** How long a report waits for the reply to the previous report. Herdr drops a report that a later report overtakes. */
const TURN_MS = 200;

export function createReporter(pane: Pane): Reporter {
  let seq = 0;
  let latest = Promise.resolve();

  function send(method: string, params: object): Promise<void> {
    // The sequence number is based on the clock, since Herdr remembers the highest number after the agent restarts.
    seq = Math.max(seq + 1, Date.now() * 1000);
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, TURN_MS).unref();
      void request(pane, method, { pane_id: pane.id, source: SOURCE, seq, ...params }).then(() => {
        clearTimeout(timer);
        resolve();
      });
    });
  }

  return {
    pane,
    report(method, params) {
      latest = latest.then(async () => send(method, await params));
      return latest;
    },
    flushed: () => latest,
  };
}
