// The reviews that this tab has asked agents to start, until each has its ask.
import { type ReadonlySignal, signal } from "@preact/signals";
import type { AgentMessage } from "../../shared/protocol/messages.ts";
import type { PageMessage } from "../../shared/protocol/page-messages.ts";
import { randomId } from "../../shared/protocol/proof.ts";

type Changes = Extract<PageMessage, { type: "review" }>["changes"];
type Reply = Extract<AgentMessage, { type: "review" }>;

export interface ReviewRequest {
  id: string;
  agent: string;
  changes: Changes;
  /** The agent's reply is one of these two. */
  ask?: string;
  error?: string;
}

export interface ReviewRequests {
  /** Only the last request counts, since the tab shows one ask. */
  readonly last: ReadonlySignal<ReviewRequest | undefined>;
  start(agent: string, changes: Changes): void;
  receive(reply: Reply): void;
  /** No reply can come any more from this agent or, without one, from any. */
  lost(agent?: string): void;
  forget(): void;
}

const NOT_REACHED = "The agent could not be reached.";

export function createReviewRequests(send: (agent: string, message: PageMessage) => boolean): ReviewRequests {
  const last = signal<ReviewRequest | undefined>(undefined);
  return {
    last,
    start(agent, changes) {
      const id = randomId();
      const isSent = send(agent, { type: "review", ask: id, changes });
      last.value = { id, agent, changes, error: isSent ? undefined : NOT_REACHED };
    },
    receive({ request, ask, error }) {
      if (last.value?.id === request) last.value = { ...last.value, ask, error };
    },
    lost(agent) {
      const request = last.value;
      if (request && !request.error && (agent ?? request.agent) === request.agent)
        last.value = { ...request, error: NOT_REACHED };
    },
    forget() {
      last.value = undefined;
    },
  };
}
