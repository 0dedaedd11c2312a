import { setTimeout as delay } from "node:timers/promises";
import { type ExtensionContext, getAgentDir } from "@mariozechner/pi-coding-agent";
import { type Ask, createAsk } from "../../shared/ask/ask.ts";
import type { Questionnaire } from "../../shared/ask/question.ts";
import { repairArguments } from "../../shared/repair/index.ts";
import { formatResult, type Outcome, type Result } from "../../shared/result/result.ts";
import { describeError } from "../../shared/text/excerpt.ts";
import { holdBlocked } from "../pi/blocked.ts";
import { abortOnExit, isTui, warn } from "../pi/differences.ts";
import { askAgain } from "../pi/resume/ask-again.ts";
import { DRAFTS_ENTRY } from "../pi/resume/entries.ts";
import type { InterruptedCall } from "../pi/resume/interrupted.ts";
import { keepJournal } from "../pi/resume/journal.ts";
import { readJournal } from "../pi/resume/read-journal.ts";
import { restore } from "../pi/resume/restore.ts";
import { appendSafely, type PiSession } from "../pi/session.ts";
import { askInTerminal, loadTerminal } from "../pi/terminal/surface.ts";
import { agentMessageOf } from "../pi/tool/agent-message.ts";
import { withFileText } from "./file.ts";
import { createHerdrStatus } from "./herdr/status.ts";
import { onDemand } from "./load.ts";
import type { PageSurface } from "./page/surface.ts";
import { createQueue } from "./queue.ts";
import { createSecretFiles } from "./secrets.ts";
import { loadSettings, type Settings } from "./settings.ts";

/** Everything that asks in one Pi session: one queue, one link to the server, one voice toward Herdr. */
export interface Runtime {
  /** Rejects only if its file, or every surface, could not be shown. `callId` names the tool call, if there is one. */
  ask(questionnaire: Questionnaire, ctx: ExtensionContext, signal?: AbortSignal, callId?: string): Promise<Outcome>;
  runTool(callId: string, args: unknown, ctx: ExtensionContext, signal?: AbortSignal): Promise<Result>;
  /** The model has begun a call, so the terminal can load and the server start while it writes the rest. */
  expectCall(ctx: ExtensionContext): Promise<void>;
  turnEnded(): void;
  askAgain(calls: InterruptedCall[], ctx: ExtensionContext): void;
  /** The conversation has moved on from the interrupted ask. */
  withdrawResumed(): void;
  shutdown(): Promise<void>;
}

/** The longest that tidying up in Herdr may hold Pi's exit. A tab that takes longer still closes. */
const SHUTDOWN_MS = 3000;

/** Apart from the rest, so that the terminal's question never waits for it. */
const loadPageSurface = onDemand(() => import("./page/surface.ts"));

/** Without `session`, for API callers when the extension is not loaded, there are no events and no saved drafts. */
export function createRuntime(session?: PiSession): Runtime {
  const { pi, typing = { at: 0 } } = session ?? {};
  const queue = createQueue();
  const herdr = createHerdrStatus();
  const secrets = createSecretFiles(getAgentDir());
  const warned = new Set<string>();
  let active: Ask | undefined;
  let resumed: AbortController | undefined;
  let page: PageSurface | undefined;
  let turnOver = false;
  let stopped = false;

  async function loadPage(): Promise<PageSurface> {
    const { createPageSurface } = await loadPageSurface();
    page ??= createPageSurface();
    return page;
  }

  function warnOnce(ctx: ExtensionContext, message: string): void {
    if (!warned.has(message)) warn(ctx, message);
    warned.add(message);
  }

  function begin(questionnaire: Questionnaire, ctx: ExtensionContext, settings: Settings, callId?: string): Ask {
    const branch = pi ? ctx.sessionManager.getBranch() : [];
    const earlier = readJournal(branch, questionnaire);
    const restored = restore(questionnaire, earlier);
    const review = settings.review === "always" || (settings.review === "batch" && questionnaire.questions.length > 1);
    const timeout = settings.timeouts ? questionnaire.timeout : undefined;
    const agentMessage = callId && agentMessageOf(branch, callId, restored.afterReply ?? false);
    const ask = createAsk({ ...questionnaire, timeout }, { review, restored, agentMessage });
    if (pi) {
      holdBlocked(ask, pi.events);
      keepJournal(
        ask,
        (entry) => appendSafely(pi, ctx, DRAFTS_ENTRY, entry),
        (error) => {
          warnOnce(ctx, `Your drafts cannot be saved, and would not survive a crash: ${describeError(error)}`);
        },
      );
    }
    void secrets.sweep();
    abortOnExit(ctx, ask.signal, ask.abort);
    return ask;
  }

  async function show(ask: Ask, ctx: ExtensionContext, settings: Settings): Promise<Outcome> {
    const rings = settings.bell && isTui(ctx);
    void herdr.follow(ask, ctx).then((told) => rings && !told && !ask.signal.aborted && process.stdout.write("\x07"));
    const terminal = askInTerminal(ask, ctx, settings, typing).catch((error: unknown) => {
      if (!page?.isConnected()) throw new Error(`The question could not be shown: ${describeError(error)}`);
      warn(ctx, `The terminal cannot ask (${describeError(error)}). Answer on the page.`);
    });
    const noPage = (error: unknown): void =>
      warnOnce(ctx, `No page, so answer in the terminal: ${describeError(error)}.`);
    if (settings.page)
      loadPage()
        .then((loaded) => stopped || loaded.show(ask, ctx, settings, noPage))
        .catch(noPage);
    // Pi can leave a dialog's promise pending for good, so the outcome never waits for it.
    return Promise.race([ask.outcome, terminal.then(() => ask.outcome)]);
  }

  const ask: Runtime["ask"] = async (given, ctx, signal, callId) => {
    if (!ctx.hasUI) return { status: "unavailable", drafts: [] };
    const outcome = await queue.run(async (): Promise<Outcome | undefined> => {
      const questionnaire = await withFileText(given, ctx.cwd);
      const { settings, warnings } = await loadSettings(getAgentDir());
      if (stopped || signal?.aborted) return undefined;
      if (!settings.rpc && !isTui(ctx)) return { status: "unavailable", drafts: [] };
      const current = begin(questionnaire, ctx, settings, callId);
      active = current;
      signal?.addEventListener("abort", current.abort);
      try {
        for (const warning of warnings) warnOnce(ctx, describeError(warning));
        return await show(current, ctx, settings);
      } finally {
        signal?.removeEventListener("abort", current.abort);
        current.abort();
        active = undefined;
      }
    }, signal);
    return outcome ?? { status: "aborted", drafts: [] };
  };

  /** The model gets each secret as a file. */
  const askForModel: Runtime["ask"] = async (questionnaire, ctx, signal, callId) =>
    secrets.store(questionnaire.questions, await ask(questionnaire, ctx, signal, callId), (error) => {
      warn(ctx, `Your secret could not be saved for the agent: ${describeError(error)}`);
    });

  return {
    ask,
    async runTool(callId, args, ctx, signal) {
      // Repaired again, since other extensions' `tool_call` handlers may have changed the arguments.
      const questionnaire = repairArguments(args);
      return formatResult(questionnaire.questions, await askForModel(questionnaire, ctx, signal, callId));
    },
    async expectCall(ctx) {
      turnOver = false;
      const { settings } = await loadSettings(getAgentDir());
      if (!settings.rpc && !isTui(ctx)) return;
      await loadTerminal(ctx, settings);
      if (!settings.page) return;
      const loaded = await loadPage();
      if (!stopped && !turnOver) loaded.expect(ctx, settings);
    },
    turnEnded() {
      turnOver = true;
      page?.turnEnded();
    },
    askAgain(calls, ctx) {
      if (!pi) return;
      resumed = new AbortController();
      const { signal } = resumed;
      askAgain(pi, ctx, calls, (call) => askForModel(call.questionnaire, ctx, signal, call.id)).catch(
        (error: unknown) => {
          warn(ctx, describeError(error));
        },
      );
    },
    withdrawResumed: () => resumed?.abort(),
    async shutdown() {
      stopped = true;
      active?.abort();
      secrets.removeAll();
      const patience = new AbortController();
      const tidy = Promise.allSettled([page?.close(), herdr.flushed()]);
      await Promise.race([tidy, delay(SHUTDOWN_MS, undefined, { signal: patience.signal })]);
      patience.abort();
    },
  };
}
