// The letters that act on a thread while the user reads.
import { MOVE_KEYS } from "../../../../shared/review/moves.ts";
import type { ShownThread } from "../../../../shared/review/threads/shown.ts";
import type { Action } from "../../../../shared/steps/actions.ts";
import { resolveThread, sendAgain, writeComment } from "../../../../shared/steps/commenting.ts";
import type { Controller } from "../../../../shared/steps/controller.ts";
import type { Run } from "../../../../shared/steps/state.ts";
import type { Item } from "./item.ts";
import type { Viewport } from "./viewport.ts";

export const THREAD_KEYS = { resolve: "r", sendAgain: "s" } as const;

/** Keys that follow each other faster than this are being typed, and not pressed one by one. */
const TYPING_GAP_MS = 300;

/**
 * Whether the key shows that a thread's letter was part of a word. Words such as "are" and "see" consist of commands
 * alone, and must not resolve a thread or send it again. Going on to the next thread at once is no such sign.
 */
export function continuesWord(run: Run | null, key: string, at: number): boolean {
  const letters: string[] = Object.values(THREAD_KEYS);
  const hasActed = run?.command === true && letters.some((letter) => run.keys.includes(letter));
  const goesOn = [...letters, MOVE_KEYS.nextThread, MOVE_KEYS.previousThread].includes(key);
  return hasActed && at - run.at < TYPING_GAP_MS && !goesOn;
}

/** The thread that the user has gone to, or else the first on screen. */
export function threadAtHand(view: Viewport): Item | undefined {
  return view.ahead().find(({ thread }) => thread);
}

/** The key takes its own effect back, but never replaces an answer that the user has written. */
function toggleSendAgain(thread: ShownThread): Action {
  const { id, number, place, draft, sendsAgain } = thread;
  if (!draft) return sendAgain(thread);
  if (sendsAgain) return writeComment({ id, comment: { ...place, text: "" } }, "");
  return { type: "tell", hint: `Your answer in #${number} will be sent.` };
}

/** There are none while no thread is on screen. The thread gets the pointer, so it is clear which one was meant. */
export function threadCommands(view: Viewport, controller: Controller): Record<string, () => void> {
  const item = threadAtHand(view);
  const thread = item?.thread;
  if (!thread) return {};

  function act(action: Action): void {
    view.reveal(view.items().findIndex((each) => each.id === thread?.id));
    controller.dispatch(action);
  }

  return {
    [THREAD_KEYS.resolve]: () => act(resolveThread(thread, !thread.resolved)),
    [THREAD_KEYS.sendAgain]: () => act(toggleSendAgain(thread)),
  };
}
