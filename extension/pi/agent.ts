import { type ExtensionContext, getAgentDir } from "@mariozechner/pi-coding-agent";
import type { Outcome } from "../../shared/ask/ending.ts";
import type { Questionnaire } from "../../shared/ask/question.ts";
import { PROTOCOL } from "../../shared/protocol/constants.ts";
import { describeError } from "../../shared/text/excerpt.ts";
import { createRuntime, type Runtime } from "../core/runtime.ts";
import { piHost } from "./host.ts";
import { createIdleListing } from "./idle.ts";
import { openTab } from "./open-tab.ts";
import type { DialogValue, OtherDialog } from "./other-dialogs/dialog.ts";
import { showOtherDialog } from "./other-dialogs/show.ts";
import type { LeftOver } from "./resume/left-over.ts";
import { hideSecrets, type PiSession } from "./session.ts";
import { createTerminal } from "./terminal/terminal.ts";
import { lastMessageOf } from "./tool/agent-message.ts";
import { createToolCalls, type ToolCalls } from "./tool-calls.ts";
import { warn } from "./warn.ts";

/** The runtime of one Pi session, in the terms of Pi's events. */
export interface PiAgent
  extends Pick<Runtime, "noteWhatWasSaid" | "turnEnded" | "agentStopped" | "cleanUp" | "shutdown"> {
  /** For the API. */
  ask(questionnaire: Questionnaire, ctx: ExtensionContext, signal?: AbortSignal): Promise<Outcome>;
  runTool: ToolCalls["run"];
  expectCall(ctx: ExtensionContext): Promise<void>;
  openTab(ctx: ExtensionContext): Promise<void>;
  openMenu(ctx: ExtensionContext): Promise<void>;
  /** Shows another extension's dialog in the tab. Gives a value only if the user answered there first. */
  showDialog(dialog: OtherDialog, ctx: ExtensionContext): Promise<{ value: DialogValue } | undefined>;
  /** The agent has stopped while a tab is connected. */
  listAsIdle(ctx: ExtensionContext): Promise<void>;
  /** Takes over the session's asks from an earlier process, or from before a reload. */
  resume(leftOver: LeftOver, ctx: ExtensionContext, isReload: boolean): Promise<void>;
}

export function createPiAgent(session?: PiSession): PiAgent {
  if (session && session.protocol !== PROTOCOL) throw new Error("The entry is of another version of pi-ask-web.");
  const runtime = createRuntime(getAgentDir());
  // A wait stands for something that the terminal shows already.
  const held: Runtime["asks"]["held"] = () => runtime.asks.held().filter(({ stored }) => !stored.state.wait);
  const terminal = createTerminal({ held, subscribe: runtime.asks.subscribe }, session?.typing ?? { at: 0 });
  const listAsIdle = session && createIdleListing(runtime, session, (ctx) => toolCallsIn(ctx).hostOf(ctx));
  let toolCalls: ToolCalls | undefined;

  function toolCallsIn(ctx: ExtensionContext): ToolCalls {
    if (!session) throw new Error("The tool needs the extension to be loaded.");
    toolCalls ??= createToolCalls(runtime, terminal, session, ctx);
    return toolCalls;
  }

  return {
    async ask(questionnaire, ctx, signal) {
      const outcome = await runtime.ask(questionnaire, piHost(terminal, ctx, session), signal);
      if (session) hideSecrets(session, questionnaire, outcome);
      return outcome;
    },
    runTool: (callId, args, ctx, signal) => toolCallsIn(ctx).run(callId, args, ctx, signal),
    expectCall: (ctx) => runtime.expect(piHost(terminal, ctx, session)),
    openTab: (ctx) =>
      runtime
        .link(piHost(terminal, ctx, session))
        .then((link) => openTab(link, ctx))
        .catch((error: unknown) => warn(ctx, describeError(error))),
    openMenu: (ctx) =>
      terminal.openMenu(ctx, {
        lastMessage: lastMessageOf(ctx.sessionManager.getBranch()),
        start: (subject) => runtime.startReview(subject, toolCallsIn(ctx).hostOf(ctx)),
      }),
    async showDialog(dialog, ctx) {
      if (!session) return undefined;
      const host = { ...piHost(terminal, ctx, session), forReview: () => toolCallsIn(ctx).hostOf(ctx) };
      return showOtherDialog(runtime, host, session.mask, dialog);
    },
    listAsIdle: async (ctx) => listAsIdle?.(ctx),
    agentStopped: runtime.agentStopped,
    resume: (leftOver, ctx, isReload) => toolCallsIn(ctx).resume(leftOver, isReload),
    noteWhatWasSaid: runtime.noteWhatWasSaid,
    turnEnded: runtime.turnEnded,
    cleanUp: runtime.cleanUp,
    shutdown() {
      terminal.stop();
      toolCalls?.stop();
      return runtime.shutdown();
    },
  };
}
