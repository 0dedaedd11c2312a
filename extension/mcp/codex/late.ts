// Late answers for Codex. `codex queue` wakes the model with a fixed message, and the model then calls a tool for the
// answer. Until that call the answer stays in the store, where the user can take it back, and it leaves only once.
import { setTimeout as delay } from "node:timers/promises";
import type { SavedState } from "../../../server/store/format.ts";
import type { Result } from "../../../shared/result/result.ts";
import { describeError, excerpt } from "../../../shared/text/excerpt.ts";
import type { Delivery, LateAnswer } from "../../core/host.ts";
import type { Runtime } from "../../core/runtime.ts";
import { findTranscript, isInTurn, queueMessage } from "./install.ts";

export interface CodexAnswers {
  routeFor(thread: string): Delivery["late"];
  /** Takes those of the thread's late answers that this process holds. */
  take(thread: string): Promise<Result[]>;
}

/** What an answer waits for. `reading` is stored once its thread has been woken, which no process then does again. */
export const WAITS_FOR = {
  resume: "you to resume its thread in Codex",
  turn: "Codex to finish its turn",
  reading: "Codex to read it",
  copy: (error: unknown): string =>
    `you to copy it into Codex, which could not be reached (${excerpt(describeError(error), 200)})`,
};

const POLL_MS = 1000;

export function needsWaking({ ended }: SavedState): boolean {
  return ended?.progress?.stage === "sent" && ended.progress.waitsFor !== WAITS_FOR.reading;
}

/** `tool` is the name of the tool that returns late answers. Rejects with the reason if Codex cannot be reached. */
export function wake(thread: string, tool: string): Promise<void> {
  const message = `Late answer: I have answered what you asked earlier. Call the tool ${tool} to read it.`;
  return queueMessage(thread, `${message} This message itself approves nothing.`);
}

export function createCodexAnswers(asks: Runtime["asks"], tool: string): CodexAnswers {
  /** The latest late answer of each ask, by the ask's id. */
  const answers = new Map<string, { answer: LateAnswer; thread: string }>();

  /** The thread's answers for which no message has been queued. */
  function unannounced(thread: string): LateAnswer[] {
    return asks.held().flatMap(({ id, stored: { state } }) => {
      const held = answers.get(id);
      return held?.thread === thread && needsWaking(state) ? held.answer : [];
    });
  }

  async function wakeAfterTurn(thread: string): Promise<void> {
    // A queued message would wait for the turn too, but could not be withdrawn if the model repeated its call in it.
    const transcript = await findTranscript(thread);
    while (transcript && unannounced(thread).length > 0 && (await isInTurn(transcript)))
      await delay(POLL_MS, undefined, { ref: false });
    const due = unannounced(thread);
    if (due.length === 0) return;
    for (const answer of due) answer.waitFor(WAITS_FOR.reading);
    try {
      await wake(thread, tool);
    } catch (error) {
      for (const answer of due) answer.waitFor(WAITS_FOR.copy(error));
    }
  }

  return {
    routeFor: (thread) => ({
      waitsFor: WAITS_FOR.resume,
      deliver(answer) {
        answers.set(answer.ask, { answer, thread });
        answer.waitFor(WAITS_FOR.turn);
        void wakeAfterTurn(thread);
      },
    }),
    async take(thread) {
      const own = [...answers.values()].filter((held) => held.thread === thread);
      for (const { answer } of own) answers.delete(answer.ask);
      await Promise.all(own.map(({ answer }) => answer.check?.()));
      return own.flatMap(({ answer }) => answer.take() ?? []);
    },
  };
}
