// Shows one of Claude Code's dialogs in the tab too, until either side is answered.

import { once } from "node:events";
import { existsSync } from "node:fs";
import { isAlive } from "../../server/liveness.ts";
import { timeOf } from "../../server/store/format.ts";
import { storedHistory } from "../../server/store/history.ts";
import type { AskLife } from "../../server/store/life.ts";
import type { Outcome } from "../../shared/ask/ending.ts";
import { formatResult, textOf } from "../../shared/result/result.ts";
import type { Delivery, Host } from "../core/host.ts";
import { quietly } from "../core/quietly.ts";
import { createRuntime } from "../core/runtime.ts";
import { startConfirming } from "./confirm.ts";
import type { Decision, HookEvent, Request } from "./events.ts";
import { hostOf, stopSignal } from "./host.ts";
import { keepWarning } from "./kept-warning.ts";
import { withLengthWarning } from "./long-text.ts";
import { addPending } from "./pending.ts";
import { howToReplyInText } from "./plan.ts";
import { takeReceipt } from "./receipts.ts";
import { endInHost, timedOut, UNREADABLE } from "./result.ts";
import { hostApartFromDialogs, lateAnswerWaitsFor } from "./session.ts";
import { watchDialog } from "./status.ts";
import { forgetFinished } from "./stored.ts";
import { afterLag, conversationIn, followLines, holdsWithin, watchCall } from "./transcript.ts";

const POLL_MS = 100;
/** How long a new session may take to write its transcript. */
const TRANSCRIPT_MS = 2000;
/** How long the call, and what came just before it, may take to reach the transcript. */
const CALL_MS = 300;
/** How long Esc may take to reach it. Claude Code kills a hook 1.5 s after telling it to stop. */
const ESC_MS = 400;
/** How long a dialog may be closed while the transcript lacks its call, before the transcript counts as unreadable. */
const UNREADABLE_MS = 2000;

function decisionFor(outcome: Outcome, { questionnaire, decide }: Request): Decision | undefined {
  if (outcome.status === "answered" && !outcome.inHost) return decide(outcome);
  if (outcome.status !== "cancelled") return undefined;
  const text = [textOf(formatResult(questionnaire.questions, outcome)), ...howToReplyInText(outcome)].join("\n");
  return { behavior: "deny", message: withLengthWarning(text, outcome), interrupt: outcome.message === undefined };
}

/** Undefined if nothing would deliver a late answer, as with the hooks that an earlier set-up wrote. */
function lateDelivery({ noApproval }: Request): Delivery["late"] {
  const waitsFor = lateAnswerWaitsFor();
  // This process exits with its call. `late.ts` takes the answer from the store.
  return waitsFor ? { waitsFor, noApproval, deliver() {} } : undefined;
}

/** Resolves to nothing if the user did not end the ask on the page. Claude's own dialog then decides. */
export async function askBesideDialog(
  folder: string,
  event: HookEvent,
  request: Request,
  warn: Host["warn"],
): Promise<Decision | undefined> {
  const { session_id: id, transcript_path: file } = event;
  const claude = process.ppid;
  const since = performance.timeOrigin;
  // Without a transcript, the tab would go on asking what the user has answered in the terminal.
  if (!(await holdsWithin(TRANSCRIPT_MS, () => existsSync(file)))) return undefined;
  const newLines = followLines(file);
  const { resultIn, hasCall } = watchCall(event, since, (call) => takeReceipt(folder, call, since));
  let lines: string[] = [];
  let isOver = false;
  await holdsWithin(CALL_MS, () => {
    const added = newLines();
    lines = lines.concat(added);
    isOver = resultIn(added) !== undefined;
    return isOver || hasCall();
  });
  if (isOver) return undefined;
  const { task, promptAt, agentMessage, sinceReply, saidSince } = conversationIn(lines);
  const late = lateDelivery(request);
  const runtime = createRuntime(folder);
  const stopped = stopSignal();
  const leaves = new AbortController();
  const dialogClosed = watchDialog(claude);
  const hasClosedUnseen = afterLag(UNREADABLE_MS, () => dialogClosed() && !hasCall());
  /** When `check` first saw that the hook was told to stop. */
  let stoppedAt: number | undefined;

  /** The call is over, and the user has not ended it. The ask stays open if its answer can still reach the model. */
  function goOn(ask: AskLife, why: "timed_out" | "left"): void {
    if (!late) ask.close({ status: why === "left" ? "aborted" : why, drafts: [] });
    leaves.abort();
    ask.goOn({ why });
  }

  /** The signal does not say why the hook must stop. After Esc, the transcript soon does. */
  function checkStop(ask: AskLife): void {
    if (stoppedAt === undefined && late)
      void startConfirming({ type: "dialog", event, ask: ask.id, since, claude, hook: process.pid });
    stoppedAt ??= performance.now();
    if (performance.now() - stoppedAt > ESC_MS) goOn(ask, "left");
  }

  function check(ask: AskLife): void {
    try {
      const result = resultIn(newLines());
      if (result === UNREADABLE) goOn(ask, "left");
      else if (result && timedOut(result)) goOn(ask, "timed_out");
      else if (result) endInHost(ask, result);
      // A Claude Code that crashes sends no signal.
      else if (process.ppid !== claude || !isAlive(claude) || hasClosedUnseen()) goOn(ask, "left");
      else if (stopped.aborted) checkStop(ask);
    } catch {
      ask.abort();
    }
  }

  const host: Host = {
    ...hostOf({ id, cwd: event.cwd, task, file }),
    delivery: { confirms: true, leaves: leaves.signal, late },
    history: () => ({
      ...storedHistory(folder, id, { promptAt }),
      agentMessage(afterReply, lastRound) {
        if (lastRound) return saidSince(timeOf(lastRound));
        return afterReply ? sinceReply : agentMessage;
      },
      record: (ask) => late && quietly(() => addPending(folder, id, ask)),
    }),
    forReview: () => hostApartFromDialogs(folder, host.session),
    warn,
    warnOnReturn: (message) => keepWarning(folder, message),
    async present(shown, { callEnded }) {
      const ask = runtime.asks.held().find((held) => held === shown);
      if (!ask) return;
      // This timer also keeps the process alive, which the page's socket does not.
      const timer = setInterval(check, POLL_MS, ask);
      await Promise.race([ask.outcome, once(callEnded, "abort")]);
      clearInterval(timer);
    },
  };
  const outcome = await runtime.ask(request.questionnaire, host).finally(runtime.shutdown);
  const decision = decisionFor(outcome, request);
  if (!decision || !outcome.ask) {
    forgetFinished(folder);
    return undefined;
  }
  const job = { type: "decision", event, decision, ask: outcome.ask, since, claude } as const;
  await startConfirming(job);
  // Esc may have killed it while it started.
  if (stopped.aborted) await startConfirming(job);
  return decision;
}
