import type { ServerContext } from "@modelcontextprotocol/server";
import type { Channels } from "./reach.ts";

/** Often enough for the clients whose time limit starts anew at each progress message. */
const HEARTBEAT_MS = 15_000;
/** The SDK would give up on a form after a minute. A longer timer than this fires at once. */
const FORM_MS = 2 ** 31 - 1;

/** One call's channels. It reports progress until `stop`. */
export function openChannels({ mcpReq }: ServerContext): Channels & { stop(): void } {
  const progressToken = mcpReq._meta?.progressToken;
  let message = "Waiting for your answer on the page.";
  let progress = 0;

  function report(): void {
    if (progressToken === undefined) return;
    const params = { progressToken, progress: ++progress, message };
    // It fails only if the client has gone, which ends the call.
    mcpReq.notify({ method: "notifications/progress", params }).catch(() => {});
  }
  const heartbeat = setInterval(report, HEARTBEAT_MS);

  return {
    form: (text, signal) =>
      mcpReq
        .elicitInput(
          { message: text, requestedSchema: { type: "object", properties: {} } },
          { signal, timeout: FORM_MS },
        )
        .then(({ action }) => action === "accept")
        .catch(() => false),
    progress(text) {
      message = text;
      report();
    },
    stop: () => clearInterval(heartbeat),
  };
}
