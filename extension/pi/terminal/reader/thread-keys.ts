// The keys that act on a thread while the user reads.
import type { ShownThread } from "../../../../shared/review/threads/shown.ts";
import type { Action } from "../../../../shared/steps/actions.ts";
import { resolveThread, sendAgain, writeComment } from "../../../../shared/steps/commenting.ts";
import type { Controller } from "../../../../shared/steps/controller.ts";
import type { Input } from "../kit/keys.ts";
import type { Item } from "./item.ts";
import type { Viewport } from "./viewport.ts";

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
export function threadCommands(view: Viewport, controller: Controller): Partial<Record<Input["name"], () => void>> {
  const item = threadAtHand(view);
  const thread = item?.thread;
  if (!thread) return {};

  function act(action: Action): void {
    view.reveal(view.items().findIndex((each) => each.id === thread?.id));
    controller.dispatch(action);
  }

  return {
    resolve: () => act(resolveThread(thread, !thread.resolved)),
    sendAgain: () => act(toggleSendAgain(thread)),
  };
}
