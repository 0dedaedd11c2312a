// The server's view of the store: earlier asks for a page that joins, and a page's messages to an agent that has gone.
import { setImmediate as nextTurn } from "node:timers/promises";
import { Value } from "typebox/value";
import { EARLIER_BATCH, isFound } from "../../shared/protocol/earlier.ts";
import type { AgentMessage } from "../../shared/protocol/messages.ts";
import { PageMessage, type Search } from "../../shared/protocol/page-messages.ts";
import { describeError } from "../../shared/text/excerpt.ts";
import { createAsks } from "../store/asks.ts";
import type { FileStore } from "../store/files.ts";
import { agentTag } from "../store/format.ts";
import { type AskLife, createLife } from "../store/life.ts";
import { hasExpired } from "../store/retention.ts";
import { createServe, describeMissing, describeStored, newsOf, snapshotOf } from "../store/serve.ts";
import { needsLinkToAll } from "../store/waits.ts";

/** A page, with what its link opens. */
export interface Viewer {
  id: string;
  agent: string;
  all: boolean;
  send(message: AgentMessage & { agent: string }): void;
}

export interface Archive {
  /** Tells a page of the recent and the unfinished asks that it may see and that no process holds, oldest first. */
  greet(page: Viewer): void;
  /**
   * Tells a page of the next asks that match, among those older than `before`. Resolves to the ask before which to go
   * on, if there may be more. It stops early if the page starts another search.
   */
  search(page: Viewer, search: Search, before: string | undefined): Promise<string | undefined>;
  /** Tells a page of the open asks that an agent holds, because the agent itself does not answer. */
  speakFor(page: Viewer, agent: string): void;
  /** Tells a page how an agent that has gone left its last asks. */
  agentGone(page: Viewer, agent: string): void;
  /** Handles a message to an agent that is not connected. `pages` are all that are connected. */
  receive(page: Viewer, agent: string, message: unknown, pages: Viewer[]): void;
}

/** How many asks a search reads before it lets the server pass on other messages. */
const READ_AT_ONCE = 25;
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
  const searches = new WeakMap<Viewer, Search>();
  let connected: Viewer[] = [];

  asks.subscribe((ask, event) => {
    const news = event.type === "reopened" ? describeStored(ask) : newsOf(ask, event);
    for (const page of connected) if (news && maySee(page, ask)) tell(page, ask, news);
  });

  /** Newest first. Without `agent`, those of every agent. */
  function allIdsOf(agent: string | undefined): string[] {
    const tag = agent === undefined ? "" : `-${agentTag(agent)}-`;
    return (attempt(store.list) ?? []).filter((id) => id.includes(tag));
  }

  /** The newest `count` asks and all that are unfinished, oldest first. */
  function idsOf(agent: string | undefined, count: number): string[] {
    const unfinished = new Set(attempt(store.listUnfinished));
    return allIdsOf(agent)
      .filter((id, age) => age < count || unfinished.has(id))
      .reverse();
  }

  function visibleAsk(page: Viewer, id: string): AskLife | undefined {
    const ask = asks.find(id);
    return ask && maySee(page, ask) && !hasExpired(ask.stored.state) ? ask : undefined;
  }

  function describe(page: Viewer, id: string): void {
    const ask = visibleAsk(page, id);
    if (ask) tell(page, ask, describeStored(ask));
  }

  function describeIfFound(page: Viewer, id: string, search: Search): boolean {
    const ask = visibleAsk(page, id);
    if (!ask) return false;
    const message = describeStored(ask);
    if (message.type === "ended" && !isFound(search, message.ended, ask.stored.state.agent)) return false;
    // An open ask is no row of Earlier. But 0.3 did not mark its open asks, so the greeting may have missed this one.
    tell(page, ask, message);
    return message.type === "ended";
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
    } else if (attempt(() => asks.has(message.ask)) === false) {
      const reply = describeMissing(message);
      if (reply) page.send({ ...reply, agent });
    }
  }

  return {
    greet(page) {
      for (const id of idsOf(page.all ? undefined : page.agent, EARLIER_BATCH)) attempt(() => describe(page, id));
    },
    async search(page, search, before) {
      const ids = allIdsOf(page.all ? search.session : page.agent).filter((id) => !before || id < before);
      let found = 0;
      searches.set(page, search);
      for (const [at, id] of ids.entries()) {
        if (at % READ_AT_ONCE === 0) await nextTurn();
        if (attempt(() => describeIfFound(page, id, search))) found++;
        if (found === EARLIER_BATCH || searches.get(page) !== search) return at < ids.length - 1 ? id : undefined;
      }
      return undefined;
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
