// The pages that an agent reaches through the server. Long messages are split and joined here.
import { createAssembler, toParts } from "../../shared/protocol/frames.ts";
import type { ForAgent, FromAgent } from "../messages.ts";
import type { Page } from "../store/serve.ts";

export interface PageListener {
  joined(page: Page): void;
  /** False if the message has no valid shape, which closes the page's socket. */
  received(page: Page, message: unknown): boolean;
  left(page: Page): void;
}

export interface PageSockets {
  take(message: Extract<ForAgent, { socket: number }>): void;
  count(): number;
  /** The server is gone, and all pages with it. */
  clear(): void;
}

export function createPageSockets(listener: PageListener, send: (message: FromAgent) => void): PageSockets {
  const pages = new Map<number, Page>();
  const assembler = createAssembler();

  function join(socket: number, id: string, all: boolean): void {
    const page: Page = {
      id,
      all,
      send(said) {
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
    return message === undefined || listener.received(page, message);
  }

  return {
    take(message) {
      const { socket } = message;
      const page = pages.get(socket);
      if (message.type === "joined") join(socket, message.page, message.all);
      else if (message.type === "left") leave(socket);
      else if (page && !isValid(socket, page, message.message)) send({ type: "drop", socket });
    },
    count: () => pages.size,
    clear() {
      for (const socket of [...pages.keys()]) leave(socket);
    },
  };
}
