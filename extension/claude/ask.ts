// Shows one of Claude Code's dialogs in the tab too, until either side is answered.
import { existsSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { isAlive } from "../../server/record.ts";
import { storedHistory } from "../../server/store/history.ts";
import type { Ask } from "../../shared/ask/ask.ts";
import { formatResult, type Outcome } from "../../shared/result/result.ts";
import type { Host } from "../core/host.ts";
import { createRuntime } from "../core/runtime.ts";
import { startConfirming } from "./confirm.ts";
import type { Decision, HookEvent, Request } from "./events.ts";
import { hostOf } from "./host.ts";
import { withLengthWarning } from "./long-text.ts";
import { takeReceipt } from "./receipts.ts";
import { givenIn } from "./result.ts";
import { conversationIn, followLines, watchCall } from "./transcript.ts";

const POLL_MS = 100;
const START_POLL_MS = 10;
/** How long a new session may take to write its transcript. */
const TRANSCRIPT_MS = 2000;
/** How long the call, and what came just before it, may take to reach the transcript. */
const CALL_MS = 300;

async function holdsWithin(ms: number, holds: () => boolean): Promise<boolean> {
  for (const end = performance.now() + ms; !holds(); await delay(START_POLL_MS))
    if (performance.now() > end) return false;
  return true;
}

function decisionFor(outcome: Outcome, { questionnaire, decide }: Request): Decision | undefined {
  if (outcome.status === "answered" && !outcome.inHost) return decide(outcome);
  if (outcome.status !== "cancelled") return undefined;
  const { content } = formatResult(questionnaire.questions, outcome);
  const text = content.map((part) => (part.type === "text" ? part.text : "")).join("");
  return { behavior: "deny", message: withLengthWarning(text, outcome), interrupt: outcome.message === undefined };
}

/** Aborts on Esc, at the hook's time limit and when the terminal closes. */
function stopSignal(): AbortSignal {
  const stopped = new AbortController();
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, () => stopped.abort());
  return stopped.signal;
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
  const { task, promptAt, agentMessage, sinceReply } = conversationIn(lines);

  function check(ask: Ask): void {
    try {
      const result = resultIn(newLines());
      const given = result && givenIn(result);
      if (given?.length) ask.answeredInHost(given);
      // A Claude Code that crashes sends no signal.
      else if (given || process.ppid !== claude || !isAlive(claude)) ask.abort();
    } catch {
      ask.abort();
    }
  }

  const host: Host = {
    ...hostOf(event, task),
    history: () => ({
      ...storedHistory(folder, id, { promptAt }),
      agentMessage: (afterReply) => (afterReply ? sinceReply : agentMessage),
    }),
    warn,
    async present(ask) {
      // This timer also keeps the process alive, which the page's socket does not.
      const timer = setInterval(check, POLL_MS, ask);
      await ask.outcome;
      clearInterval(timer);
    },
  };
  const runtime = createRuntime(folder);
  const stopped = stopSignal();
  const outcome = await runtime.ask(request.questionnaire, host, stopped).finally(runtime.shutdown);
  const decision = decisionFor(outcome, request);
  if (!decision || !outcome.ask) return undefined;
  const sent = { event, decision, ask: outcome.ask, since, claude };
  await startConfirming(sent);
  // Esc may have killed it while it started.
  if (stopped.aborted) await startConfirming(sent);
  return decision;
}
