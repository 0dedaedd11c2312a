// The current Pi fires a tool's signal for the user's abort, and also when it quits or replaces the session. Only an
// abort ends an ask, and the two differ only in whether `session_shutdown` follows.
import type { ExtensionAPI } from "@mariozechner/pi-coding-agent";
import { onCurrentPi } from "../lines.ts";

/** Gives a function that runs its argument once the aborted run is over, unless the session ends with that run. */
export function watchAborts(pi: Pick<ExtensionAPI, "on">): (ifAborted: () => void) => void {
  let pending: (() => void)[] = [];
  let isLeaving = false;
  const leave = (): void => {
    isLeaving = true;
  };
  // These two come before the signal. Another extension's `session_shutdown` handler may delay ours.
  pi.on("session_before_switch", leave);
  pi.on("session_before_fork", leave);
  pi.on("session_shutdown", leave);
  // Another extension can cancel a switch or a fork.
  pi.on("agent_start", () => {
    isLeaving = false;
  });
  onCurrentPi(pi, "agent_settled", () => {
    if (pending.length === 0) return;
    setImmediate(() => {
      if (!isLeaving) for (const run of pending) run();
      pending = [];
    });
  });
  return (ifAborted) => pending.push(ifAborted);
}
