// Late answers for a client that cannot be sent a message. Only a repeated call brings one to the model, so all there
// is to do is to tell the user whether that can still happen.
import type { Delivery, LateAnswer } from "../core/host.ts";
import type { Calls } from "./calls.ts";

export interface AwaitedRepeats {
  routeFor(clientName: string): Delivery["late"];
  /** Call it when a call has started to wait or has ended, since only the next call can be a repeat. */
  update(): void;
  /** The client has gone, and no repeat can come. */
  close(): void;
}

const copyInto = (clientName: string): string => `you to copy it into ${clientName}`;
/** It names the limit, since nothing changes the stored text if this process is killed. */
const repeatBy = (clientName: string): string =>
  `${clientName} to repeat its call. If that takes over a minute, copy it there yourself`;

export function awaitRepeats(calls: Calls): AwaitedRepeats {
  /** The answer that a repeat could still return. Only the last call's ask can have one. */
  let awaited: { answer: LateAnswer; clientName: string; timer: NodeJS.Timeout } | undefined;

  function stopAwaiting(): void {
    clearTimeout(awaited?.timer);
    awaited?.answer.waitFor(copyInto(awaited.clientName));
    awaited = undefined;
  }

  return {
    routeFor: (clientName) => ({
      waitsFor: copyInto(clientName),
      deliver(answer) {
        const left = calls.repeatableMs(answer.ask);
        if (left === 0) return;
        stopAwaiting();
        answer.waitFor(repeatBy(clientName));
        awaited = { answer, clientName, timer: setTimeout(stopAwaiting, left).unref() };
      },
    }),
    update() {
      if (awaited && calls.repeatableMs(awaited.answer.ask) === 0) stopAwaiting();
    },
    close: stopAwaiting,
  };
}
