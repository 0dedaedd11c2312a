// Claude Code takes a hook's output only when the hook exits, and can ignore it without a word, as it does if its own
// dialog was answered first. So a second process outlives the hook, sees what the model got, and records that.
import { json } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";
import { isAlive } from "../../server/liveness.ts";
import { approves, saysSomething } from "../../server/store/delivery.ts";
import type { AskLife } from "../../server/store/life.ts";
import type { Progress } from "../../shared/ask/schema.ts";
import { detach } from "./detach.ts";
import type { Decision, HookEvent } from "./events.ts";
import { followCalls, type Verdict } from "./permission/calls.ts";
import { givenFor, wasUsed } from "./permission/verdict.ts";
import { takeReceipt } from "./receipts.ts";
import { type CallResult, endInHost, follows, givenIn, timedOut, UNREADABLE } from "./result.ts";
import { statusOf } from "./status.ts";
import { changeAsk, forgetFinished, stageOf, storedState } from "./stored.ts";
import { afterLag, followLines, hasMessage, watchCall } from "./transcript.ts";

interface Watched {
  /** When the hook started, by `Date.now()`. */
  since: number;
  /** Claude Code's process id. */
  claude: number;
}

interface Call extends Watched {
  event: HookEvent;
  /** The ask's id. */
  ask: string;
}

/** The hook has returned a decision. */
interface Decided extends Call {
  type: "decision";
  decision: Decision;
}

/** The hook has returned a decision on a permission prompt. */
interface Permitted extends Call {
  type: "permission";
  decision: Decision;
  /** The id of the tool call. */
  call: string;
}

/** The hook was told to stop, and Claude's own dialog may still be open. */
interface Stopped extends Call {
  type: "dialog";
  /** The hook's process id. */
  hook: number;
}

/** Late answers were given to Claude Code in one message, or a review as a command's output. */
interface Message extends Watched {
  type: "message";
  session: string;
  asks: string[];
  transcript: string;
  /** The message's first line. */
  heading: string;
}

export type Job = Decided | Permitted | Stopped | Message;

const POLL_MS = 50;
/** A result is written only once the user's own hooks have finished, which can take this long. */
const GIVE_UP_MS = 600_000;
/** A prompt that another hook has blocked is never written, so the wait for one is shorter. */
const PROMPT_MS = 60_000;
/** How long the transcript may lack a call that has been made, or the result of a turn that has ended. */
const LAG_MS = 3000;

export const startConfirming = (job: Job): Promise<unknown> => detach("confirm", job);

/** Starts the process that looks for this message in the transcript. */
export function confirmInTranscript(text: string, job: Omit<Message, "type" | "heading">): Promise<unknown> {
  const [heading = ""] = text.split("\n", 1);
  return startConfirming({ ...job, type: "message", heading });
}

/** Calls `look` until it finds something. It is called once more after Claude Code has exited. */
async function poll<T>(claude: number, ms: number, look: () => T | undefined): Promise<T | "exited" | "unknown"> {
  for (const end = performance.now() + ms; performance.now() < end; await delay(POLL_MS)) {
    const hasExited = !isAlive(claude);
    try {
      const found = look();
      if (found !== undefined) return found;
    } catch {
      // The transcript is gone.
      return "unknown";
    }
    if (hasExited) return "exited";
  }
  return "unknown";
}

interface Followed {
  result?: CallResult | typeof UNREADABLE;
  /** Whether the transcript has the result. */
  isRecorded: boolean;
  /** Whether it has the call, and no result for it. */
  isOpen: boolean;
}

/** Gives a function that returns what is known of the call by then. */
function followCall(folder: string, { event, since, claude }: Call): () => Followed {
  const newLines = followLines(event.transcript_path);
  const { resultIn, isRecorded, hasCall } = watchCall(event, since, (call) => takeReceipt(folder, call, since));
  const isOverdue = afterLag(LAG_MS, () => !isRecorded() && (!hasCall() || statusOf(claude)?.status === "idle"));
  let result: Followed["result"];
  return () => {
    const latest = resultIn(newLines());
    result = isOverdue() ? UNREADABLE : (result ?? latest);
    return { result, isRecorded: isRecorded(), isOpen: hasCall() };
  };
}

function advanceTaken(ask: AskLife, stage: Progress["stage"]): void {
  if (stageOf(ask.stored.state) === "confirming") ask.advance({ stage });
}

/** The call ended without the user's send, and without any other act of theirs. The send goes as a late answer if it can. */
function sendLate(ask: AskLife): void {
  const { lateRoute, ended } = ask.stored.state;
  const outcome = ended?.outcome;
  const isNews = outcome !== undefined && saysSomething(outcome);
  if (!lateRoute || !isNews || (lateRoute.noApproval && approves(ask.stored, outcome))) ask.overrule([]);
  else ask.advance({ stage: "sent", waitsFor: lateRoute.waitsFor });
}

async function confirmDecision(folder: string, job: Decided): Promise<void> {
  const latest = followCall(folder, job);
  const fate = await poll(job.claude, GIVE_UP_MS, () => {
    const { result, isRecorded } = latest();
    if (!result) return undefined;
    if (result === UNREADABLE) return "unknown";
    if (timedOut(result)) return "timed out";
    if (!follows(result, job.decision)) return givenIn(result);
    return isRecorded ? "used" : undefined;
  });
  // If the transcript never showed the call, the model may have the answer, which must then not be sent again.
  const mayHaveIt = fate === "exited" && !latest().isOpen;
  await changeAsk(folder, job.event.session_id, job.ask, (ask) => {
    if (fate === "used") advanceTaken(ask, "delivered");
    else if (fate === "unknown" || mayHaveIt) advanceTaken(ask, "handed_over");
    else if (fate === "exited" || fate === "timed out") sendLate(ask);
    else ask.overrule(fate);
  });
}

async function confirmPermission(folder: string, job: Permitted): Promise<void> {
  const newLines = followLines(job.event.transcript_path);
  const callsIn = followCalls(job.event);
  const latest = (): Verdict | undefined => callsIn(newLines()).find(({ id }) => id === job.call)?.verdict;
  function record(verdict: Verdict | string): Promise<void> {
    return changeAsk(folder, job.event.session_id, job.ask, (ask) => {
      if (typeof verdict === "string" || verdict.type === "unknown") advanceTaken(ask, "handed_over");
      else if (wasUsed(job.decision, verdict)) advanceTaken(ask, "delivered");
      else ask.overrule(givenFor(verdict));
    });
  }
  const first = await poll(job.claude, GIVE_UP_MS, latest);
  await record(first);
  if (typeof first === "string" || first.type !== "allowed" || first.by || job.decision.behavior !== "allow") return;
  // The command has started. Only its result says whose Yes that was, and so whether a rule from the page was saved.
  const last = await poll(job.claude, GIVE_UP_MS, () => {
    const verdict = latest();
    return verdict === first ? undefined : verdict;
  });
  if (typeof last !== "string" && !wasUsed(job.decision, last)) await record(last);
}

async function followDialog(folder: string, job: Stopped): Promise<void> {
  // The hook holds the ask until it exits, and may have ended it by then.
  while (isAlive(job.hook)) await delay(POLL_MS);
  const state = storedState(folder, job.ask);
  if (!state || (state.ended && stageOf(state) !== "sent")) return;
  const latest = followCall(folder, job);
  const result = await poll(job.claude, Number.POSITIVE_INFINITY, () => latest().result);
  if (typeof result === "string" || timedOut(result)) return;
  await changeAsk(folder, job.event.session_id, job.ask, (ask) => {
    const given = givenIn(result);
    if (!ask.signal.aborted) endInHost(ask, result);
    // Esc does not withdraw a late answer, since the dialog is all that the answer waits for.
    else if (given.length > 0 && stageOf(ask.stored.state) === "sent") ask.overrule(given);
  });
}

async function confirmMessage(folder: string, job: Message): Promise<void> {
  async function record(stage: Progress["stage"]): Promise<void> {
    for (const id of job.asks) await changeAsk(folder, job.session, id, (ask) => advanceTaken(ask, stage));
  }
  // The process that took the answers left this to us, so that a slow server cannot hold up the user's prompt.
  await record("confirming");
  const newLines = followLines(job.transcript);
  const fate = await poll(job.claude, PROMPT_MS, () => {
    if (!job.asks.some((id) => stageOf(storedState(folder, id)) === "confirming")) return "put back";
    return hasMessage(newLines(), job.heading, job.since) ? "used" : undefined;
  });
  if (fate !== "put back") await record(fate === "used" ? "delivered" : "handed_over");
}

/** `folder` is Pi's agent folder. */
export async function confirm(folder: string, job: Job): Promise<void> {
  if (job.type === "decision") await confirmDecision(folder, job);
  else if (job.type === "permission") await confirmPermission(folder, job);
  else if (job.type === "dialog") await followDialog(folder, job);
  else await confirmMessage(folder, job);
  forgetFinished(folder);
}

/** `pi-ask-web hook confirm`, which only `startConfirming` runs. */
export async function runConfirmCommand(folder: string): Promise<void> {
  await confirm(folder, (await json(process.stdin)) as Job);
}
