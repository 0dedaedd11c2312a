// Shows a permission prompt in the tab for as long as Claude Code's own dialog is open.
import { once } from "node:events";
import { existsSync } from "node:fs";
import { json } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";
import { isAlive } from "../../../server/liveness.ts";
import { NO_HISTORY } from "../../../server/store/history.ts";
import type { AskLife } from "../../../server/store/life.ts";
import type { Host } from "../../core/host.ts";
import { createRuntime } from "../../core/runtime.ts";
import { startConfirming } from "../confirm.ts";
import type { Decision, HookEvent } from "../events.ts";
import { hostOf, stopSignal } from "../host.ts";
import { keepWarning } from "../kept-warning.ts";
import { claimCall, isClaimed } from "../receipts.ts";
import { hostApartFromDialogs } from "../session.ts";
import { statusOf, watchDialog } from "../status.ts";
import { afterLag, conversationIn, followLines } from "../transcript.ts";
import { type Call, followCalls, openAt, transcriptOf } from "./calls.ts";
import { permissionRequest } from "./request.ts";
import { givenFor } from "./verdict.ts";

export interface Prompt {
  event: HookEvent;
  /** When the hook started, by `Date.now()`. */
  since: number;
  /** Claude Code's process id. */
  claude: number;
}

const POLL_MS = 100;
/** How long the transcript may lag behind the terminal. */
const LAG_MS = 500;
/** How long to look for a call with the prompt's very input. Another hook may have changed that input. */
const EQUAL_MS = 1500;
const GIVE_UP_MS = 30_000;

/** Gives a function that returns the calls that the prompt can be about. The transcript need not exist yet. */
function followPrompt({ event, since }: Prompt): () => Call[] {
  const file = transcriptOf(event);
  const newLines = followLines(file);
  const callsIn = followCalls(event);
  return () => openAt(callsIn(existsSync(file) ? newLines() : []), since);
}

/**
 * The event does not name its call, so each hook claims the first one that fits. Without a call, only Claude Code's
 * status can say when the dialog closes. Undefined if nothing would say so.
 */
async function findCall(folder: string, prompt: Prompt, latest: () => Call[]): Promise<{ call?: Call } | undefined> {
  for (const start = performance.now(); isAlive(prompt.claude); await delay(POLL_MS / 2)) {
    const waited = performance.now() - start;
    const call = latest().find(({ id, isEqual }) => (isEqual || waited > EQUAL_MS) && claimCall(folder, id));
    if (call) return { call };
    if (waited > EQUAL_MS && statusOf(prompt.claude)?.status === "waiting") return {};
    if (waited > GIVE_UP_MS) break;
  }
  return undefined;
}

/** Whether an equal prompt waits beside this one. Neither hook can then know which of the two calls it decides. */
async function hasTwin(folder: string, own: Call, latest: () => Call[]): Promise<boolean> {
  const others = (): Call[] => latest().filter((call) => call !== own && call.isEqual && !call.verdict);
  if (others().length > 0) await delay(LAG_MS);
  return others().some(({ id }) => isClaimed(folder, id));
}

/** `canDecide`: this process is the hook, and Claude Code waits for its output. Gives the page's decision, if any. */
export async function showPrompt(folder: string, prompt: Prompt, canDecide: boolean): Promise<Decision | undefined> {
  const { event, claude } = prompt;
  const { session_id: id, transcript_path: file, tool_name: tool } = event;
  const latest = followPrompt(prompt);
  const found = await findCall(folder, prompt, latest);
  if (!found) return undefined;
  const { call } = found;
  const isAnswerable = canDecide && call !== undefined && !(await hasTwin(folder, call, latest));
  if (call?.verdict) return undefined;
  const stopped = stopSignal();
  const dialogClosed = watchDialog(claude);
  const hasClosed = afterLag(LAG_MS, () => dialogClosed() || stopped.aborted || !isAlive(claude));
  const { task, agentMessage } = conversationIn(existsSync(file) ? followLines(file)() : []);

  function check(ask: AskLife): void {
    try {
      latest();
      if (call?.verdict) ask.answeredInHost(givenFor(call.verdict));
      else if (hasClosed()) ask.abort();
    } catch {
      ask.abort();
    }
  }

  const host: Host = {
    ...hostOf({ id, cwd: event.cwd, task, file }),
    forReview: () => hostApartFromDialogs(folder, host.session),
    wait: { kind: "permission", tool, ...(!isAnswerable && { terminalOnly: true }) },
    history: () => ({ ...NO_HISTORY, agentMessage: () => (event.agent_id ? "" : agentMessage) }),
    warnOnReturn: (message) => keepWarning(folder, message),
    async present(ask, { callEnded }) {
      // This timer also keeps the process alive, which the page's socket does not.
      const timer = setInterval(check, POLL_MS, ask);
      await once(callEnded, "abort");
      clearInterval(timer);
    },
  };
  const request = permissionRequest(event);
  const runtime = createRuntime(folder);
  const outcome = await runtime.showWait(request.questionnaire, host).finally(runtime.shutdown);
  const isFromPage = outcome?.status === "cancelled" || (outcome?.status === "answered" && !outcome.inHost);
  if (!isFromPage || !outcome.ask || !call) return undefined;
  const decision = request.decide(outcome);
  const job = { ...prompt, type: "permission", call: call.id, decision, ask: outcome.ask } as const;
  await startConfirming(job);
  // A No in the terminal may have killed it while it started.
  if (stopped.aborted) await startConfirming(job);
  return decision;
}

/** `pi-ask-web hook permission`, which only our own hook runs. */
export async function runPermissionCommand(folder: string): Promise<void> {
  await showPrompt(folder, (await json(process.stdin)) as Prompt, false);
}
