// The server's view of the store: earlier asks for a page that joins, and a page's messages to an agent that has gone.
import { Value } from "typebox/value";
import type { AgentMessage } from "../../shared/protocol/messages.ts";
import { PageMessage } from "../../shared/protocol/page-messages.ts";
import { createAsks } from "../store/asks.ts";
import type { FileStore } from "../store/files.ts";
import { agentTag } from "../store/format.ts";
import type { AskLife } from "../store/life.ts";
import { hasExpired } from "../store/retention.ts";
import { createServe, describeStored, newsOf } from "../store/serve.ts";

/** A page, with what its link opens. */
export interface Viewer {
  id: string;
  agent: string;
  all: boolean;
  send(message: object): void;
}

export interface Archive {
  /**
   * Tells a page of the recent asks that it may see, oldest first. An open ask is included only if `hasGone` holds for
   * its agent.
   */
  greet(page: Viewer, hasGone: (agent: string) => boolean): void;
  /** Handles a message to an agent that is not connected. `pages` are all that are connected. */
  receive(page: Viewer, agent: string, message: unknown, pages: Viewer[]): void;
}

const LISTED_ASKS = 50;

function maySee(page: Viewer, { stored: { state } }: AskLife): boolean {
  return page.agent === state.agent || (page.all && state.listed);
}

function tell(page: Viewer, ask: AskLife, message: AgentMessage): void {
  page.send({ ...message, agent: ask.stored.state.agent });
}

/** The ask's own agent reports a file that cannot be read or written, so the server only passes over it. */
function attempt<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

export function createArchive(store: Pick<FileStore, "list" | "read" | "write" | "remove" | "isOwned">): Archive {
  const asks = createAsks(store);
  const serve = createServe();
  let connected: Viewer[] = [];

  asks.subscribe((ask, event) => {
    const news = event.type === "reopened" ? describeStored(ask) : newsOf(ask, event);
    for (const page of connected) if (news && maySee(page, ask)) tell(page, ask, news);
  });

  return {
    greet(page, hasGone) {
      const tag = `-${agentTag(page.agent)}-`;
      const ids = (attempt(store.list) ?? []).filter((id) => page.all || id.includes(tag));
      for (const id of ids.slice(0, LISTED_ASKS).reverse()) {
        attempt(() => {
          const ask = asks.find(id);
          if (!ask || !maySee(page, ask) || hasExpired(ask.stored.state)) return;
          if (ask.stored.state.ended || hasGone(ask.stored.state.agent)) tell(page, ask, describeStored(ask));
        });
      }
    },
    receive(page, agent, message, pages) {
      if (!Value.Check(PageMessage, message)) throw new Error("unknown message");
      connected = pages;
      attempt(() => {
        const ask = asks.find(message.ask);
        if (ask?.stored.state.agent === agent && maySee(page, ask))
          serve({ id: page.id, send: (reply) => tell(page, ask, reply) }, ask, message);
        // Another tab has cleared it, it has expired, or it was only in its agent's memory.
        else if (message.type === "clear" && !asks.has(message.ask))
          page.send({ type: "cleared", ask: message.ask, agent });
      });
    },
  };
}
