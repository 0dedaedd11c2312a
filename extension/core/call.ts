// A tool call that waits on an ask. Its timeout is the call's, so an ask that can be answered late stays open after it.
import type { AskLife } from "../../server/store/life.ts";
import type { Outcome } from "../../shared/ask/ending.ts";
import type { WentOn } from "../../shared/ask/schema.ts";
import { createDeadline } from "./deadline.ts";
import type { Delivery } from "./host.ts";

export interface Call {
  /** Fires when the call has its outcome, in the same tick in which the ask ends. */
  readonly ended: AbortSignal;
  /** A `superseded` outcome does not end the call, which then waits on the ask about the file's new text. */
  waitOn(ask: AskLife, timeout: number | undefined): Promise<Outcome>;
  /** Ends a call that waits on no ask, as after the next round has failed to open. */
  end(): void;
}

/** `aborted` is the user's abort, which ends the ask too. */
export function createCall({ confirms, endsAt, leaves }: Delivery, aborted: AbortSignal | undefined): Call {
  const ended = new AbortController();

  function waitOn(ask: AskLife, timeout: number | undefined): Promise<Outcome> {
    return new Promise((resolve) => {
      const deadline = createDeadline(timeout, endsAt, () =>
        stopWaiting("timed_out", { status: "timed_out", drafts: ask.completedDrafts(), timeout }),
      );
      const leave = (): void => stopWaiting("left", { status: "aborted", drafts: ask.state.drafts });
      const unsubscribe = ask.subscribe((event) => event.type === "ended" && settle(event.outcome));

      function settle(outcome: Outcome): void {
        deadline.stop();
        unsubscribe();
        aborted?.removeEventListener("abort", ask.abort);
        leaves?.removeEventListener("abort", leave);
        if (!outcome.superseded) ended.abort();
        resolve(outcome);
      }

      function stopWaiting(why: WentOn["why"], outcome: Outcome): void {
        if (ask.stored.state.lateRoute) {
          ask.goOn({ why });
          settle({ ...outcome, ask: ask.id });
        } else ask.close(outcome);
      }

      ask.callStarted({ ...deadline, returnsAs: confirms ? "confirming" : "handed_over" });
      aborted?.addEventListener("abort", ask.abort);
      leaves?.addEventListener("abort", leave);
      if (leaves?.aborted) leave();
    });
  }

  return { ended: ended.signal, waitOn, end: () => ended.abort() };
}
