import { once } from "node:events";
import { type ExtensionContext, getAgentDir } from "@mariozechner/pi-coding-agent";
import type { Questionnaire } from "../../shared/ask/question.ts";
import { kindOf } from "../../shared/kinds/index.ts";
import { repairArguments } from "../../shared/repair/index.ts";
import { formatResult, type Outcome, type Result } from "../../shared/result/result.ts";
import { describeError } from "../../shared/text/excerpt.ts";
import { createRuntime, type Runtime } from "../core/runtime.ts";
import { piHost } from "./host.ts";
import { openTab } from "./open-tab.ts";
import { askAgain } from "./resume/ask-again.ts";
import type { InterruptedCall } from "./resume/interrupted.ts";
import type { PiSession } from "./session.ts";
import { spellingsOf } from "./tool/mask.ts";
import { warn } from "./warn.ts";

/** The runtime of one Pi session, in the terms of Pi's events. */
export interface PiAgent extends Pick<Runtime, "turnEnded" | "agentStopped" | "cleanUp" | "shutdown"> {
  /** For the API. */
  ask(questionnaire: Questionnaire, ctx: ExtensionContext, signal?: AbortSignal): Promise<Outcome>;
  runTool(callId: string, args: unknown, ctx: ExtensionContext, signal?: AbortSignal): Promise<Result>;
  expectCall(ctx: ExtensionContext): Promise<void>;
  openTab(ctx: ExtensionContext): Promise<void>;
  /** Another extension's dialog waits for the user, until `closed`. */
  showDialog(title: string, ctx: ExtensionContext, closed: AbortSignal): Promise<void>;
  /** Asks again the calls that a crash or abort interrupted. */
  resume(calls: InterruptedCall[], ctx: ExtensionContext): void;
  /** Ends a resumed ask, because the conversation has moved on. */
  withdrawResumed(): void;
}

export function createPiAgent(session?: PiSession): PiAgent {
  const runtime = createRuntime(getAgentDir());
  let resumed: AbortController | undefined;

  async function hidingSecrets({ questions }: Questionnaire, asking: Promise<Outcome>): Promise<Outcome> {
    const outcome = await asking;
    const secrets = outcome.drafts.filter((_, step) => questions[step] && kindOf(questions[step]).local);
    session?.hide(secrets.flatMap(({ text }) => spellingsOf(text)));
    return outcome;
  }

  return {
    ask: (questionnaire, ctx, signal) =>
      hidingSecrets(questionnaire, runtime.ask(questionnaire, piHost(ctx, session), signal)),
    async runTool(callId, args, ctx, signal) {
      // Repaired again, since other extensions' `tool_call` handlers may have changed the arguments.
      const questionnaire = repairArguments(args);
      const asking = runtime.askForModel(questionnaire, piHost(ctx, session, callId), signal);
      const outcome = await hidingSecrets(questionnaire, asking);
      // The old Pi does not abort its turn when it exits. Given a result, it would call the model once more, and the
      // session would then no longer end in this ask.
      if (outcome.interrupted && signal && !signal.aborted) await once(signal, "abort");
      return formatResult(questionnaire.questions, outcome);
    },
    expectCall: (ctx) => runtime.expect(piHost(ctx, session)),
    openTab: (ctx) =>
      runtime
        .link(piHost(ctx, session))
        .then((link) => openTab(link, ctx))
        .catch((error: unknown) => warn(ctx, describeError(error))),
    showDialog: (title, ctx, closed) => runtime.showDialog(title, piHost(ctx, session), closed),
    agentStopped: runtime.agentStopped,
    resume(calls, ctx) {
      if (!session) return;
      resumed = new AbortController();
      const { signal } = resumed;
      const ask = ({ questionnaire, id }: InterruptedCall): Promise<Outcome> =>
        hidingSecrets(questionnaire, runtime.askForModel(questionnaire, piHost(ctx, session, id), signal));
      askAgain(session.pi, ctx, calls, ask).catch((error: unknown) => warn(ctx, describeError(error)));
    },
    withdrawResumed: () => resumed?.abort(),
    turnEnded: runtime.turnEnded,
    cleanUp: runtime.cleanUp,
    shutdown: runtime.shutdown,
  };
}
