// A send, reply or cancel first fetches a ticket that soon expires, so that one held up on the way can never arrive
// after the user has moved on.
import { type ReadonlySignal, signal } from "@preact/signals";
import type { EndRequest } from "../../shared/ask/schema.ts";
import { TICKET_MS } from "../../shared/protocol/constants.ts";
import type { PageMessage } from "../../shared/protocol/page-messages.ts";
import { randomId } from "../../shared/protocol/proof.ts";

/**
 * `fetching` and `sent` lock the page. `failed`: it is certain that nothing was sent. `unknown`: the ticket has
 * expired, and the agent has yet to say whether it was used.
 */
export type Sending = "idle" | "fetching" | "sent" | "failed" | "unknown";

export interface Sender {
  readonly state: ReadonlySignal<Sending>;
  end(endRequest: EndRequest): void;
  /** The wait for the ticket counts from when the images ahead of it have arrived. */
  uploaded(): void;
  gotTicket(request: string, ticket: string): void;
  /** Says whether the ticket is the one that this page is waiting to hear about. */
  refused(ticket: string): boolean;
  dropped(): void;
  /** The agent is within reach again. */
  reconnected(): void;
  /** The user has moved on from a failure. */
  dismiss(): void;
  dispose(): void;
}

const PATIENCE_MS = 5000;
/** The wait while images are still on their way. They stay attached if it runs out. */
const UPLOAD_MS = 20_000;

export function createSender(ask: string, send: (message: PageMessage) => boolean, isUploading: () => boolean): Sender {
  const state = signal<Sending>("idle");
  let attempt: { request: string; endRequest?: EndRequest; ticket?: string } | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;

  function become(next: Sending, then?: () => void, ms?: number): void {
    clearTimeout(timer);
    timer = then && setTimeout(then, ms);
    state.value = next;
  }

  function giveUp(): void {
    attempt = undefined;
    become("failed");
  }

  /** Any ticket that comes after the last has expired shows that the ask still waits. */
  function probe(): void {
    attempt = { request: randomId(), ticket: attempt?.ticket };
    become("unknown");
    send({ type: "ticket", ask, request: attempt.request });
  }

  return {
    state,
    end(endRequest) {
      const request = randomId();
      if (!send({ type: "ticket", ask, request })) return state.value === "unknown" ? undefined : giveUp();
      attempt = { request, endRequest };
      become("fetching", giveUp, isUploading() ? UPLOAD_MS : PATIENCE_MS);
    },
    uploaded() {
      if (state.value === "fetching") become("fetching", giveUp, isUploading() ? UPLOAD_MS : PATIENCE_MS);
    },
    gotTicket(request, ticket) {
      if (request !== attempt?.request) return;
      const { endRequest } = attempt;
      if (!endRequest || !send({ type: "end", ask, ticket, endRequest })) return giveUp();
      attempt = { request: "", ticket };
      become("sent", probe, TICKET_MS);
    },
    refused(ticket) {
      if (ticket !== attempt?.ticket) return false;
      attempt = undefined;
      become("idle");
      return true;
    },
    dropped() {
      if (state.value === "fetching") giveUp();
    },
    reconnected() {
      if (state.value === "unknown") probe();
      else if (state.value === "failed") become("idle");
    },
    dismiss() {
      if (state.value === "failed") become("idle");
    },
    dispose: () => clearTimeout(timer),
  };
}
