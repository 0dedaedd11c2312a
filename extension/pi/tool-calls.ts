// The model's calls of the tool, whose asks outlive them, and what an earlier process has left of such asks.
import { once } from "node:events";
import type { ExtensionContext } from "@mariozechner/pi-coding-agent";
import { hasSecret } from "../../shared/ask/edits.ts";
import type { Outcome } from "../../shared/ask/ending.ts";
import type { Questionnaire } from "../../shared/ask/question.ts";
import { repairArguments } from "../../shared/repair/index.ts";
import { formatResult } from "../../shared/result/result.ts";
import { describeError } from "../../shared/text/excerpt.ts";
import type { Host } from "../core/host.ts";
import type { Runtime } from "../core/runtime.ts";
import { watchAborts } from "./delivery/abort.ts";
import { WAITS_FOR } from "./delivery/activity.ts";
import { createCourier } from "./delivery/courier.ts";
import { piHost } from "./host.ts";
import { isOldPi } from "./lines.ts";
import { askAgain } from "./resume/ask-again.ts";
import type { LeftOver } from "./resume/left-over.ts";
import { hideSecrets, type PiSession } from "./session.ts";
import type { Terminal } from "./terminal/terminal.ts";
import { pendingResult, SECRET_MUST_WAIT, type ToolResult } from "./tool/pending.ts";
import { warn } from "./warn.ts";

export interface ToolCalls {
  run(callId: string, args: unknown, ctx: ExtensionContext, signal?: AbortSignal): Promise<ToolResult>;
  /** Pi as the host of an ask that no call opens, and whose result arrives as a message. */
  hostOf(ctx: ExtensionContext): Host;
  /** Resolves once the answers that wait are ready to go with a prompt. Interrupted calls are asked again after that. */
  resume(leftOver: LeftOver, isReload: boolean): Promise<void>;
  /** Call this before the runtime shuts down. */
  stop(): void;
}

/** A prompt from the command line or from an RPC client comes this soon. Pi would refuse it if our turn had started. */
const FIRST_PROMPT_MS = 500;

function endsInAbort({ sessionManager }: ExtensionContext): boolean {
  const last = sessionManager.getBranch().findLast((entry) => entry.type === "message");
  return (
    last?.type === "message" && last.message.role === "assistant" && /^(aborted|error)$/.test(last.message.stopReason)
  );
}

/** It listens to many of Pi's events, so it is made only once it is needed. `context` is any of the session's. */
export function createToolCalls(
  runtime: Runtime,
  terminal: Terminal,
  session: PiSession,
  context: ExtensionContext,
): ToolCalls {
  const { pi } = session;
  const held = (id: string | undefined) => runtime.asks.held().find((ask) => ask.id === id);
  const courier = createCourier(pi, context, {
    delivered: (id) => held(id)?.advance({ stage: "delivered" }),
    undelivered: runtime.undelivered,
  });
  const onceAborted = watchAborts(pi);

  function hostOf(ctx: ExtensionContext, callId?: string): Host {
    const late = { waitsFor: WAITS_FOR.resume, deliver: courier.deliver };
    const host = piHost(terminal, ctx, session, callId, { confirms: true, late });
    // Without a UI, Pi exits when its agent stops.
    return ctx.hasUI ? { ...host, forReview: () => hostOf(ctx) } : host;
  }

  async function ask(questionnaire: Questionnaire, host: Host, aborted?: AbortSignal): Promise<Outcome> {
    const outcome = await runtime.askForModel(questionnaire, host, aborted);
    hideSecrets(session, questionnaire, outcome);
    return outcome;
  }

  async function waitOnOldPi(questionnaire: Questionnaire, host: Host, signal?: AbortSignal): Promise<Outcome> {
    const outcome = await ask(questionnaire, host, signal);
    // The old Pi does not abort its turn when it exits. Given a result, it would call the model once more, and the
    // session would then no longer end in this ask.
    if (outcome.interrupted && signal && !signal.aborted) await once(signal, "abort");
    return outcome;
  }

  /** When `leaves` fires, the call stops waiting and its ask stays open. If it has no ask yet, it opens none. */
  function askUntil(questionnaire: Questionnaire, host: Host, leaves?: AbortSignal): Promise<Outcome> {
    const aborted = new AbortController();
    let isShown = false;
    const present: Host["present"] = (...args) => {
      isShown = true;
      return host.present(...args);
    };
    leaves?.addEventListener("abort", () => isShown || aborted.abort(), { once: true });
    if (leaves?.aborted) aborted.abort();
    return ask(questionnaire, { ...host, present, delivery: { ...host.delivery, leaves } }, aborted.signal);
  }

  async function waitOnCurrentPi(questionnaire: Questionnaire, host: Host, signal?: AbortSignal): Promise<Outcome> {
    const outcome = await askUntil(questionnaire, host, signal);
    if (outcome.status === "aborted") onceAborted(() => held(outcome.ask)?.abort());
    return outcome;
  }

  async function askInterrupted({ calls, unfinished }: LeftOver): Promise<void> {
    const movedOn = new AbortController();
    pi.on("agent_start", () => movedOn.abort());
    try {
      await askAgain(courier, calls, ({ questionnaire, id }) =>
        askUntil(questionnaire, hostOf(context, id), movedOn.signal),
      );
    } finally {
      // A prompt can come before a call's turn to be asked. Its ask stays open too.
      const asks = calls.map((call) => call.ask);
      const notAsked = unfinished.filter((id) => asks.includes(id));
      if (movedOn.signal.aborted) await runtime.adopt(notAsked, hostOf(context));
    }
  }

  return {
    hostOf,
    async run(callId, args, ctx, signal) {
      // Repaired again, since other extensions' `tool_call` handlers may have changed the arguments.
      const { wait = true, ...questionnaire } = repairArguments(args);
      if (!wait && hasSecret(questionnaire.questions)) throw new Error(SECRET_MUST_WAIT);
      const host = hostOf(ctx, callId);
      const waitOn = isOldPi(ctx) ? waitOnOldPi : waitOnCurrentPi;
      // Without a UI, Pi exits when its agent stops, so no message could follow.
      const waits = wait || !ctx.hasUI || signal?.aborted;
      const outcome = await (waits ? waitOn(questionnaire, host, signal) : runtime.post(questionnaire, host));
      if (!outcome) return pendingResult(questionnaire.questions);
      const result = formatResult(questionnaire.questions, outcome);
      const isFromUser = outcome.status === "answered" || outcome.status === "cancelled";
      return outcome.ask && isFromUser ? courier.track(outcome.ask, callId, result) : result;
    },
    async resume(leftOver, isReload) {
      const { delivered, unfinished, calls } = leftOver;
      const host = hostOf(context);
      for (const id of delivered) runtime.delivered(id, host).catch(() => {});
      if (isReload) courier.setStopped(endsInAbort(context));
      const others = unfinished.filter((id) => !calls.some((call) => call.ask === id));
      await runtime.adopt(others, host);
      courier.pause(FIRST_PROMPT_MS);
      if (calls.length === 0) return;
      courier.waitForOtherAsk(askInterrupted(leftOver).catch((error: unknown) => warn(context, describeError(error))));
    },
    stop: courier.stop,
  };
}
