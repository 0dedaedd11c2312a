// The pages that an agent reaches through the server. Long messages are split and joined here.
import { createAssembler, toParts } from "../../shared/protocol/frames.ts";
import type { ForAgent, FromAgent } from "../messages.ts";
import { createGate, type Gate } from "../one-ask.ts";
import type { Page } from "../store/serve.ts";

export interface PageListener {
  joined(page: Page): void;
  /** False if the message has no valid shape, which closes the page's socket. */
  received(page: Page, message: unknown): boolean;
  left(page: Page): void;
}

export interface PageSockets {
  take(message: Extract<ForAgent, { socket: number }>): void;
  /** A page whose link opens only one ask does not count. */
  count(): number;
  /** The server is gone, and all pages with it. */
  clear(): void;
}

export function createPageSockets(listener: PageListener, send: (message: FromAgent) => void): PageSockets {
  const pages = new Map<number, Page>();
  const gates = new Map<number, Gate>();
  const assembler = createAssembler();

  function join({ socket, page: id, all, only }: Extract<ForAgent, { type: "joined" }>): void {
    const gate = only === undefined ? undefined : createGate(only, id);
    if (gate) gates.set(socket, gate);
    const page: Page = {
      id,
      all,
      only,
      send(given) {
        const said = gate ? gate.outgoing(given) : given;
        if (!said) return;
        // A later server gives the same number to another page.
        if (pages.get(socket) === page) for (const message of toParts(said)) send({ type: "to", socket, message });
      },
    };
    pages.set(socket, page);
    listener.joined(page);
  }

  function leave(socket: number): void {
    const page = pages.get(socket);
    pages.delete(socket);
    gates.delete(socket);
    assembler.forget(socket);
    if (page) listener.left(page);
  }

  function isValid(socket: number, page: Page, part: unknown): boolean {
    let message: unknown;
    try {
      message = assembler.take(socket, part);
    } catch {
      return false;
    }
    if (message === undefined || gates.get(socket)?.admits(message) === false) return true;
    return listener.received(page, message);
  }

  return {
    take(message) {
      const { socket } = message;
      const page = pages.get(socket);
      if (message.type === "joined") join(message);
      else if (message.type === "left") leave(socket);
      else if (page && !isValid(socket, page, message.message)) send({ type: "drop", socket });
    },
    count: () => pages.size - gates.size,
    clear() {
      for (const socket of [...pages.keys()]) leave(socket);
    },
  };
}
