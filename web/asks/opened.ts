// The ask from Earlier that the user has opened in the main pane.
import { type ReadonlySignal, signal } from "@preact/signals";
import type { AskSnapshot } from "../../shared/protocol/messages.ts";
import type { PageMessage } from "../../shared/protocol/page-messages.ts";
import { createPageAsk, type PageAsk } from "./page-ask.ts";

export interface OpenedAsk {
  agent: string;
  id: string;
  /** Its questions and documents, once they have arrived. */
  ask?: PageAsk;
  /** They will not arrive, since the ask is no longer stored. */
  isMissing?: boolean;
}

export interface Opened {
  readonly current: ReadonlySignal<OpenedAsk | undefined>;
  open(agent: string, id: string): void;
  close(): void;
  arrived(snapshot: AskSnapshot): void;
  missing(id: string): void;
  /** Repeats what has had no reply, since the tab has reconnected or the ask's agent has gone. */
  askAgain(): void;
}

export function createOpened(send: (agent: string, message: PageMessage) => boolean): Opened {
  const current = signal<OpenedAsk | undefined>(undefined);

  function askAgain(): void {
    const { agent, id, ask } = current.value ?? {};
    if (ask) ask.catchUp(ask.snapshot, "nobody");
    else if (agent && id) send(agent, { type: "read", ask: id });
  }

  return {
    current,
    open(agent, id) {
      if (current.value?.id === id) return;
      current.value = { agent, id };
      askAgain();
    },
    close() {
      current.value = undefined;
    },
    arrived(snapshot) {
      const opened = current.value;
      if (opened?.id !== snapshot.id || opened.ask) return;
      const post = (message: PageMessage): boolean => message.type === "texts" && send(opened.agent, message);
      current.value = { ...opened, ask: createPageAsk(opened.agent, snapshot, post, { isReadOnly: true }) };
    },
    missing(id) {
      if (current.value?.id === id) current.value = { ...current.value, isMissing: true };
    },
    askAgain,
  };
}
