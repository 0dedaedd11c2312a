import { type ExtensionContext, getAgentDir } from "@mariozechner/pi-coding-agent";
import type { Questionnaire } from "../../shared/ask/question.ts";
import { kindOf } from "../../shared/kinds/index.ts";
import { repairArguments } from "../../shared/repair/index.ts";
import { formatResult, type Outcome, type Result } from "../../shared/result/result.ts";
import { describeError } from "../../shared/text/excerpt.ts";
import { createRuntime, type Runtime } from "../core/runtime.ts";
import { piHost } from "./host.ts";
import { askAgain } from "./resume/ask-again.ts";
import type { InterruptedCall } from "./resume/interrupted.ts";
import type { PiSession } from "./session.ts";
import { spellingsOf } from "./tool/mask.ts";
import { warn } from "./warn.ts";

/** The runtime of one Pi session, in the terms of Pi's events. */
export interface PiAgent extends Pick<Runtime, "turnEnded" | "cleanUp" | "shutdown"> {
  /** For the API. */
  ask(questionnaire: Questionnaire, ctx: ExtensionContext, signal?: AbortSignal): Promise<Outcome>;
  runTool(callId: string, args: unknown, ctx: ExtensionContext, signal?: AbortSignal): Promise<Result>;
  expectCall(ctx: ExtensionContext): Promise<void>;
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
      const outcome: Outcome = ctx.hasUI
        ? await hidingSecrets(questionnaire, runtime.askForModel(questionnaire, piHost(ctx, session, callId), signal))
        : { status: "unavailable", drafts: [] };
      return formatResult(questionnaire.questions, outcome);
    },
    expectCall: (ctx) => runtime.expect(piHost(ctx, session)),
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
