// Runs a call with its ways to reach the client's user. The two generations of the protocol differ in how a form is shown.
import { randomUUID } from "node:crypto";
import {
  type CallToolResult,
  type ElicitRequestFormParams,
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type { Channels, Closing } from "./reach.ts";

type Reply = CallToolResult | InputRequiredResult;
/** Never rejects. `cancelled` is the client's cancel. */
type Call = (channels: Channels, cancelled: AbortSignal) => Promise<CallToolResult>;
/** Answers one request of the client. */
export type RunCall = (context: ServerContext, call: Call) => Promise<Reply>;

/** Often enough for the clients whose time limit starts anew at each progress message. */
const HEARTBEAT_MS = 15_000;
/** The SDK would give up on a form after a minute. A longer timer than this fires at once. */
const FORM_MS = 2 ** 31 - 1;
const CLOSE_FORM = "Close this form once the page is open. Your answer cannot reach the model before that.";

const formOf = (message: string): ElicitRequestFormParams => ({
  message,
  requestedSchema: { type: "object", properties: {} },
});

/** Reports one request's progress until `stop`. */
function reportProgress({ mcpReq }: ServerContext): { show: Channels["progress"]; stop(): void } {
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
    show(text) {
      message = text;
      report();
    },
    stop: () => clearInterval(heartbeat),
  };
}

/** Before the protocol of 2026-07-28, a server shows and withdraws a form while the client's request waits. */
export const runInOneRequest: RunCall = (context, call) => {
  const progress = reportProgress(context);
  const form: Channels["form"] = (text, signal) =>
    context.mcpReq
      .elicitInput(formOf(text), { signal, timeout: FORM_MS })
      .then(({ action }) => action)
      .catch(() => "lost");
  return call({ form, progress: progress.show }, context.mcpReq.signal).finally(progress.stop);
};

/** A call whose client is showing its form. */
interface AtForm {
  resume(retry: ServerContext): Promise<Reply>;
  /** Counts the form as closed. The call's result still waits for the retry. */
  dropForm(): void;
}

/**
 * Since 2026-07-28, a form is the reply to a request, and the client retries that request once its user has closed the
 * form. The call runs on meanwhile, and the retry gets its result.
 */
export function createRunAcrossRetries(): RunCall {
  const atForm = new Map<string, AtForm>();

  const start: RunCall = (first, call) => {
    const cancelled = new AbortController();
    let progress: ReturnType<typeof reportProgress>;
    let reply: (reply: Reply) => void;
    let retried = Promise.resolve();

    function serve(context: ServerContext): Promise<Reply> {
      const { signal } = context.mcpReq;
      const cancel = (): void => cancelled.abort(signal.reason);
      const own = reportProgress(context);
      progress = own;
      if (signal.aborted) cancel();
      signal.addEventListener("abort", cancel);
      return new Promise<Reply>((resolve) => {
        reply = resolve;
      }).finally(() => {
        own.stop();
        signal.removeEventListener("abort", cancel);
      });
    }

    function form(text: string): Promise<Closing> {
      return new Promise((closed) => {
        const requestState = randomUUID();
        retried = new Promise((resolve) => {
          function resume(retry: ServerContext): Promise<Reply> {
            const response = inputResponse(retry.mcpReq.inputResponses, "link");
            atForm.delete(requestState);
            closed(response.kind === "elicit" ? response.action : "lost");
            resolve();
            return serve(retry);
          }
          atForm.set(requestState, { resume, dropForm: () => closed("lost") });
        });
        const link = inputRequired.elicit(formOf(`${text}\n${CLOSE_FORM}`));
        reply(inputRequired({ inputRequests: { link }, requestState }));
      });
    }

    const replied = serve(first);
    const channels: Channels = { form, progress: (text) => progress.show(text), canReturn: () => retried };
    void call(channels, cancelled.signal).then(async (result) => {
      await retried;
      reply(result);
    });
    return replied;
  };

  return (context, call) => {
    const resumed = atForm.get(context.mcpReq.requestState<string>() ?? "");
    if (resumed) return resumed.resume(context);
    // A client does not say so if its user stops a call at the form. That call must not hold up this one.
    for (const { dropForm } of atForm.values()) dropForm();
    return start(context, call);
  };
}
