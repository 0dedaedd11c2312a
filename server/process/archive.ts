// The server's view of the store: earlier asks for a page that joins, and a page's messages to an agent that has gone.
import { Value } from "typebox/value";
import type { AgentMessage } from "../../shared/protocol/messages.ts";
import { PageMessage } from "../../shared/protocol/page-messages.ts";
import type { FileStore } from "../store/files.ts";
import { agentTag, type StoredAsk } from "../store/format.ts";
import { hasExpired } from "../store/retention.ts";
import { describeStored, serveStored } from "../store/serve.ts";

/** A page, with what its link opens. */
export interface Viewer {
  agent: string;
  all: boolean;
  send(message: object): void;
}

export interface Archive {
  /**
   * Tells a page of the recent asks that it may see, oldest first. An interrupted ask is included only if `hasGone`
   * holds for its agent.
   */
  greet(page: Viewer, hasGone: (agent: string) => boolean): void;
  /** Handles a message to an agent that is not connected. `pages` are all that are connected. */
  receive(page: Viewer, agent: string, message: unknown, pages: Viewer[]): void;
}

const LISTED_ASKS = 50;

const maySee = (page: Viewer, { state }: StoredAsk): boolean =>
  page.agent === state.agent || (page.all && state.listed);

export function createArchive(store: Pick<FileStore, "list" | "read" | "write" | "remove" | "isOwned">): Archive {
  /** The ask's own agent reports a file that cannot be read or written, so the server only passes over it. */
  function attempt<T>(use: () => T): T | undefined {
    try {
      return use();
    } catch {
      return undefined;
    }
  }

  const tell = (page: Viewer, { state }: StoredAsk, message: AgentMessage): void =>
    page.send({ ...message, agent: state.agent });

  return {
    greet(page, hasGone) {
      const tag = `-${agentTag(page.agent)}-`;
      const ids = (attempt(store.list) ?? []).filter((id) => page.all || id.includes(tag));
      for (const id of ids.slice(0, LISTED_ASKS).reverse()) {
        attempt(() => {
          const ask = store.read(id);
          if (!ask || !maySee(page, ask) || hasExpired(ask.state)) return;
          if (ask.state.ended || (hasGone(ask.state.agent) && !store.isOwned(id))) tell(page, ask, describeStored(ask));
        });
      }
    },
    receive(page, agent, message, pages) {
      if (!Value.Check(PageMessage, message)) throw new Error("unknown message");
      attempt(() => {
        const ask = store.read(message.ask);
        // Another tab has cleared it, it has expired, or it was only in its agent's memory.
        if (!ask && message.type === "clear") page.send({ type: "cleared", ask: message.ask, agent });
        if (ask?.state.agent !== agent || !maySee(page, ask)) return;
        serveStored(store, ask, message, {
          reply: (reply) => tell(page, ask, reply),
          broadcast(news) {
            for (const other of pages) if (maySee(other, ask)) tell(other, ask, news);
          },
        });
      });
    },
  };
}
