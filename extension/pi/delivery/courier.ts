// Gets each result into Pi's conversation exactly once. An answer stays with us, where the user can take it back, until
// the agent can read it. It counts as delivered only when the session has an entry for it, since Pi can drop a message
// without a word.
import type { ExtensionAPI, ExtensionContext, SessionEntry } from "@mariozechner/pi-coding-agent";
import type { Result } from "../../../shared/result/result.ts";
import type { LateAnswer } from "../../core/host.ts";
import { quietly } from "../../core/quietly.ts";
import { type Activity, WAITS_FOR, watchActivity } from "./activity.ts";
import { askOpenedAt, asksDeliveredAt } from "./entries.ts";
import { messageOf, withdraw } from "./message.ts";

/** What the courier reports about a result, by the id of its ask. */
export interface Receipts {
  delivered(ask: string): void;
  /** Pi never saved this result of a tool call, so it must go as a late answer. */
  undelivered(ask: string): void;
}

export interface Courier extends Pick<Activity, "pause" | "setStopped"> {
  deliver(answer: LateAnswer): void;
  /** Delivers the result of an interrupted call that was asked again. Even a cancel enters the session at once. */
  deliverResumed(ask: string, result: Result, isNews: boolean): void;
  /** Watches for a tool call's result to be saved. Returns the result to give to Pi. */
  track(ask: string, callId: string, result: Result): Result;
  /** Starts no turn until `asking` settles, since the agent would go on without that answer. */
  waitForOtherAsk(asking: Promise<unknown>): void;
  /** Reports what has been saved, and sends nothing more. */
  stop(): void;
}

interface Waiting {
  answer: LateAnswer;
  resumed: boolean;
  /** What the user was last told that it waits for. */
  waitsFor?: string;
}

/** A result that Pi has been given, and has yet to save. */
interface Unsaved {
  ask: string;
  callId?: string;
  /** How many entries the session had before. */
  from: number;
  dropped(): void;
}

/** Pi has no event for having saved a message, nor on every path for having become idle. */
const POLL_MS = 50;
/** The states whose end an event reports, and which can last for hours. */
const LONG_WAITS = [WAITS_FOR.prompt, WAITS_FOR.resume, WAITS_FOR.otherAsk, WAITS_FOR.branch, WAITS_FOR.oldCompaction];

function holdsResult(entry: SessionEntry, { ask, callId }: Unsaved): boolean {
  if (asksDeliveredAt(entry).includes(ask)) return true;
  // Another extension may have replaced the details of a tool's result.
  return entry.type === "message" && entry.message.role === "toolResult" && entry.message.toolCallId === callId;
}

export function createCourier(
  pi: Pick<ExtensionAPI, "on" | "sendMessage">,
  ctx: ExtensionContext,
  receipts: Receipts,
): Courier {
  const { sessionManager } = ctx;
  let waiting: Waiting[] = [];
  let unsaved: Unsaved[] = [];
  let otherAsks = 0;
  let checking = 0;
  let isStopped = false;
  let soon: NodeJS.Immediate | undefined;
  let poll: NodeJS.Timeout | undefined;

  const activity = watchActivity(pi, ctx, {
    beforeRequest: () => afterChecks(waiting.filter(isOnBranch), (checked) => send(checked, false)),
    allSaved() {
      confirmSaved();
      // Whatever made Pi drop a result could do so again, and each try would cost a request.
      if (unsaved.length > 0) activity.setStopped(true);
      for (const result of unsaved.splice(0)) result.dropped();
      reviewSoon();
    },
    changed: reviewSoon,
  });

  /** After `/tree`, the conversation may no longer contain the question. */
  function isOnBranch({ answer }: Waiting): boolean {
    const opensAsk = (entry: SessionEntry): boolean => askOpenedAt(entry) === answer.ask;
    return sessionManager.getBranch().some(opensAsk) || !sessionManager.getEntries().some(opensAsk);
  }

  function confirmSaved(): void {
    if (unsaved.length === 0) return;
    const entries = sessionManager.getEntries();
    const saved = unsaved.filter((result) => entries.slice(result.from).some((entry) => holdsResult(entry, result)));
    unsaved = unsaved.filter((result) => !saved.includes(result));
    for (const { ask } of saved) receipts.delivered(ask);
  }

  /** Runs `use` at once, unless git must first confirm what some answer is about. */
  function afterChecks(chosen: Waiting[], use: (checked: Waiting[]) => void): Promise<void> | undefined {
    const checks = chosen.flatMap(({ answer }) => answer.check?.() ?? []);
    if (checks.length === 0) return void use(chosen);
    checking++;
    return Promise.all(checks).then(() => {
      checking--;
      // Meanwhile an answer may have been sent by another route, or been replaced.
      quietly(() => use(chosen.filter((one) => waiting.includes(one) && isOnBranch(one))));
      reviewSoon();
    });
  }

  /** `mayStartTurn`: Pi is idle, so a message that has news starts a turn. */
  function send(chosen: Waiting[], mayStartTurn: boolean): void {
    if (isStopped) return;
    waiting = waiting.filter((one) => !chosen.includes(one));
    const taken = chosen.flatMap(({ answer, resumed }) => {
      const result = answer.take();
      return result ? { answer, resumed, result } : [];
    });
    const message = messageOf(taken);
    if (!message) return;
    const from = sessionManager.getEntries().length;
    for (const { answer, resumed } of taken) {
      const dropped = (): void => {
        withdraw(message);
        answer.putBack(WAITS_FOR.prompt);
        waiting.push({ answer, resumed });
      };
      unsaved.push({ ask: answer.ask, from, dropped });
    }
    pi.sendMessage(message, { triggerTurn: mayStartTurn && taken.some(({ answer }) => answer.isNews) });
    reviewSoon();
  }

  /** Why no turn may start now, if none may. */
  function obstacle(): string | undefined {
    if (otherAsks > 0) return WAITS_FOR.otherAsk;
    // A message that is unsaved while Pi looks idle is about to start a turn.
    return activity.waitsFor() ?? (unsaved.length > 0 ? WAITS_FOR.step : undefined);
  }

  function tellUser(): void {
    const inTheWay = obstacle();
    for (const one of waiting) {
      const whenIdle = one.answer.isNews ? WAITS_FOR.step : WAITS_FOR.prompt;
      const waitsFor = isOnBranch(one) ? (inTheWay ?? whenIdle) : WAITS_FOR.branch;
      if (waitsFor !== one.waitsFor) one.answer.waitFor(waitsFor);
      one.waitsFor = waitsFor;
    }
  }

  function review(): void {
    clearTimeout(poll);
    if (isStopped) return;
    confirmSaved();
    const here = waiting.filter(isOnBranch);
    if (!obstacle() && checking === 0 && here.some(({ answer, resumed }) => answer.isNews || resumed))
      void afterChecks(here, (checked) => obstacle() ?? send(checked, true));
    tellUser();
    const mayEndUnseen = unsaved.length > 0 || waiting.some(({ waitsFor = "" }) => !LONG_WAITS.includes(waitsFor));
    if (mayEndUnseen) poll = setTimeout(reviewSoon, POLL_MS).unref();
  }

  /** Never within the event that caused it: Pi acts on an event, and a surface draws a send, only afterwards. */
  function reviewSoon(): void {
    if (soon || (waiting.length === 0 && unsaved.length === 0)) return;
    soon = setImmediate(() => {
      soon = undefined;
      // An error here would end Pi. The answer stays in the store, and goes at the next resume.
      quietly(review);
    });
  }

  function enqueue(answer: LateAnswer, resumed: boolean): void {
    // An answer that was taken back and sent again replaces its earlier version.
    waiting = [...waiting.filter((one) => one.answer.ask !== answer.ask), { answer, resumed }];
    tellUser();
    reviewSoon();
  }

  return {
    pause: activity.pause,
    setStopped: activity.setStopped,
    deliver(answer) {
      if (answer.isPrompt) activity.setStopped(false);
      enqueue(answer, false);
    },
    deliverResumed(ask, result, isNews) {
      activity.setStopped(false);
      enqueue({ ask, isNews, take: () => result, waitFor() {}, putBack() {} }, true);
    },
    track(ask, callId, result) {
      const from = sessionManager.getEntries().length;
      unsaved.push({ ask, callId, from, dropped: () => receipts.undelivered(ask) });
      const details = { ...result.details, ask };
      return { ...result, details };
    },
    waitForOtherAsk(asking) {
      otherAsks++;
      const done = (): void => {
        otherAsks--;
        reviewSoon();
      };
      asking.then(done, done);
    },
    stop() {
      confirmSaved();
      for (const { answer } of waiting) answer.waitFor(WAITS_FOR.resume);
      isStopped = true;
    },
  };
}
