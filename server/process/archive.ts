// The server's view of the store: earlier asks for a page that joins, and a page's messages to an agent that has gone.
import { Value } from "typebox/value";
import type { AgentMessage } from "../../shared/protocol/messages.ts";
import { PageMessage } from "../../shared/protocol/page-messages.ts";
import { describeError } from "../../shared/text/excerpt.ts";
import { createAsks } from "../store/asks.ts";
import type { FileStore } from "../store/files.ts";
import { agentTag } from "../store/format.ts";
import { type AskLife, createLife } from "../store/life.ts";
import { hasExpired } from "../store/retention.ts";
import { createServe, describeStored, newsOf, snapshotOf } from "../store/serve.ts";
import { needsLinkToAll } from "../store/waits.ts";

/** A page, with what its link opens. */
export interface Viewer {
  id: string;
  agent: string;
  all: boolean;
  send(message: object): void;
}

export interface Archive {
  /** Tells a page of the recent and the unfinished asks that it may see and that no process holds, oldest first. */
  greet(page: Viewer): void;
  /** Tells a page of the open asks that an agent holds, because the agent itself does not answer. */
  speakFor(page: Viewer, agent: string): void;
  /** Tells a page how an agent that has gone left its last asks. */
  agentGone(page: Viewer, agent: string): void;
  /** Handles a message to an agent that is not connected. `pages` are all that are connected. */
  receive(page: Viewer, agent: string, message: unknown, pages: Viewer[]): void;
}

const LISTED_ASKS = 50;
/** An agent that has gone told its pages of all but its last few changes. */
const LAST_ASKS = 3;

function maySee(page: Viewer, { stored: { state } }: AskLife): boolean {
  return (page.agent === state.agent && !needsLinkToAll(state)) || (page.all && state.listed);
}

function tell(page: Viewer, ask: AskLife, message: AgentMessage): void {
  page.send({ ...message, agent: ask.stored.state.agent });
}

/** The ask's own agent reports a file that cannot be read, so the server only passes over it. */
function attempt<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

export function createArchive(store: Omit<FileStore, "claim" | "release">): Archive {
  const asks = createAsks(store);
  const serve = createServe();
  let connected: Viewer[] = [];

  asks.subscribe((ask, event) => {
    const news = event.type === "reopened" ? describeStored(ask) : newsOf(ask, event);
    for (const page of connected) if (news && maySee(page, ask)) tell(page, ask, news);
  });

  /** The newest `count` asks and all that are unfinished, oldest first. Without `agent`, those of every agent. */
  function idsOf(agent: string | undefined, count: number): string[] {
    const tag = agent === undefined ? "" : `-${agentTag(agent)}-`;
    const ids = (attempt(store.list) ?? []).filter((id) => id.includes(tag));
    return ids.filter((id, age) => age < count || store.isUnfinished(id)).reverse();
  }

  function describe(page: Viewer, id: string): void {
    const ask = asks.find(id);
    if (ask && maySee(page, ask) && !hasExpired(ask.stored.state)) tell(page, ask, describeStored(ask));
  }

  function describeHeld(page: Viewer, id: string): void {
    const stored = store.isOwned(id) && store.read(id);
    if (!stored || stored.state.ended) return;
    const ask = createLife(stored, { store });
    if (maySee(page, ask))
      tell(page, ask, { type: "stored", info: stored.state.info, ask: snapshotOf(ask), suspended: true });
  }

  function receive(page: Viewer, agent: string, message: PageMessage): void {
    const ask = attempt(() => asks.find(message.ask));
    if (ask?.stored.state.agent === agent && maySee(page, ask)) {
      try {
        serve({ id: page.id, send: (reply) => tell(page, ask, reply) }, ask, message);
      } catch (error) {
        tell(page, ask, { type: "refused", ask: ask.id, reason: `That could not be saved: ${describeError(error)}` });
      }
    }
    // Another tab has cleared it, it has expired, or it was only in its agent's memory.
    else if (message.type === "clear" && attempt(() => asks.has(message.ask)) === false)
      page.send({ type: "cleared", ask: message.ask, agent });
  }

  return {
    greet(page) {
      for (const id of idsOf(page.all ? undefined : page.agent, LISTED_ASKS)) attempt(() => describe(page, id));
    },
    speakFor(page, agent) {
      for (const id of idsOf(agent, 0)) attempt(() => describeHeld(page, id));
    },
    agentGone(page, agent) {
      for (const id of idsOf(agent, LAST_ASKS)) attempt(() => describe(page, id));
    },
    receive(page, agent, message, pages) {
      if (!Value.Check(PageMessage, message)) throw new Error("unknown message");
      connected = pages;
      receive(page, agent, message);
    },
  };
}
