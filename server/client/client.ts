// An agent's connection to the server. It finds or starts the server when needed, and replaces a server that dies
// while an ask waits.

import type { AgentMessage } from "../../shared/protocol/messages.ts";
import type { ForAgent, Tokens } from "../messages.ts";
import type { Dialled } from "./dial.ts";
import { reachServer, type Wanted } from "./launch.ts";

/** One connection of a tab whose token opens this agent. */
export interface Page {
  id: string;
  send(message: AgentMessage): void;
}

export interface PageListener {
  joined(page: Page): void;
  /** False if the message has no valid shape, which closes the page's socket. */
  received(page: Page, message: unknown): boolean;
  left(page: Page): void;
}

export interface Address {
  port: number;
  tokens: Tokens;
}

export interface Hold extends Wanted {
  /** Seconds that the server stays for an open tab, once nothing waits. */
  linger: number;
  /** Called when the server has been reached, and again if it had to be replaced. */
  reached(address: Address): void;
  failed(error: unknown): void;
}

export interface Client {
  /** Keeps the server up until `release`. A later call replaces this hold. */
  hold(hold: Hold): void;
  release(): void;
  close(): Promise<void>;
}

/** If the server dies more often than this during one ask, the client gives up. */
const MAX_RESTARTS = 5;

export function createClient(listener: PageListener): Client {
  const stopped = new AbortController();
  const pages = new Map<number, Page>();
  let held: Hold | undefined;
  let server: (Dialled & { key: string }) | undefined;
  let reaching = false;
  let restarts = 0;

  const keyOf = ({ folder, port, owner, agent }: Wanted): string => JSON.stringify([folder, port, owner, agent]);

  function route(from: Dialled, message: ForAgent): void {
    if (from !== server || message.type === "welcome") return;
    const { socket } = message;
    if (message.type === "joined") {
      const page: Page = { id: message.page, send: (said) => from.send({ type: "to", socket, message: said }) };
      pages.set(socket, page);
      listener.joined(page);
      return;
    }
    const page = pages.get(socket);
    if (!page) return;
    if (message.type === "left") {
      pages.delete(socket);
      listener.left(page);
    } else if (!listener.received(page, message.message)) from.send({ type: "drop", socket });
  }

  function forget(): Dialled | undefined {
    const old = server;
    server = undefined;
    for (const page of pages.values()) listener.left(page);
    pages.clear();
    return old;
  }

  function lost(from: Dialled): void {
    if (from !== server) return;
    forget();
    if (++restarts > MAX_RESTARTS) held?.failed(new Error("its server keeps stopping"));
    else connect(from);
  }

  function connect(last?: Address): void {
    const wanted = held;
    if (!wanted || reaching) return;
    if (server?.key === keyOf(wanted)) {
      server.send({ type: "state", waiting: true, linger: wanted.linger });
      wanted.reached(server);
      return;
    }
    void forget()?.close();
    reaching = true;
    reachServer(wanted, last, stopped.signal).then(
      (dialled) => {
        reaching = false;
        if (stopped.signal.aborted) return void dialled.close();
        const reached = { ...dialled, key: keyOf(wanted) };
        server = reached;
        reached.listen(
          (message) => route(reached, message),
          () => lost(reached),
        );
        if (held) connect();
        else reached.send({ type: "state", waiting: false, linger: wanted.linger });
      },
      (error: unknown) => {
        reaching = false;
        held?.failed(error);
      },
    );
  }

  return {
    hold(hold) {
      [held, restarts] = [hold, 0];
      connect();
    },
    release() {
      if (held) server?.send({ type: "state", waiting: false, linger: held.linger });
      held = undefined;
    },
    async close() {
      held = undefined;
      stopped.abort();
      await forget()?.close();
    },
  };
}
