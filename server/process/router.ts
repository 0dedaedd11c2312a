// Passes frames between pages and the agents that their tokens open. It keeps no ask of its own.
import { Value } from "typebox/value";
import { CLOSE } from "../../shared/protocol/constants.ts";
import { createAssembler } from "../../shared/protocol/frames.ts";
import type { ServerNews } from "../../shared/protocol/messages.ts";
import { ServerRequest } from "../../shared/protocol/page-messages.ts";
import { isNewer } from "../build.ts";
import { type ForAgent, FromAgent, type Identity, type Status, ToAgent, type Welcome } from "../messages.ts";
import type { Build } from "../record.ts";
import type { Archive } from "./archive.ts";
import { closeIfExpired, joined, type PageSocket, pageSocketOf } from "./joined-page.ts";
import type { Presence } from "./lifetime.ts";
import type { OwnRecord } from "./own-record.ts";
import type { Peer, PeerListener, Router } from "./socket.ts";
import { trackAbsentTabs } from "./tabs.ts";
import { type Access, type TokenStore, trackAwayAgents } from "./tokens.ts";

export interface RouterOptions {
  build: Build;
  record: OwnRecord;
  tokens: TokenStore;
  archive: Archive;
  /** The previous server's port, if another program had taken it. */
  lostPort?: number;
  changed(presence: Presence): void;
  /** Exits, so that a newer build can take over. */
  retire(): void;
  setForward(url: string | undefined): void;
  /** The user has pressed a key or clicked in a tab. */
  noteActivity(): void;
}

interface Agent extends Peer {
  send(message: ForAgent | Welcome): void;
  build: Build;
  waiting: boolean;
  needsUser: boolean;
  /** How many other sessions need the user, as this agent was last told. */
  others: number;
}

/** For all unfinished messages to the archive together. A longer edit stays in its tab until the agent is back. */
const ARCHIVE_CHARS = 4_000_000;
/** An agent that joins later than this never knew the lost port. */
const LOST_PORT_MS = 60_000;
/** An agent that has not greeted a new page by then is suspended or busy, so the page gets its asks from the store. */
const GREETING_MS = 800;
const EXPIRY_CHECK_MS = 1000;
/** A killed process closes its sockets a moment before it counts as dead, and until then it still holds its asks. */
const DYING_MS = 100;

export function createRouter(options: RouterOptions): Router {
  const { build, record, tokens, archive } = options;
  const pages = new Map<number, PageSocket>();
  const agents = new Map<string, Agent>();
  const away = trackAwayAgents(tokens, announceGone);
  const tabs = trackAbsentTabs(record.current.tab, report);
  const forArchive = createAssembler(ARCHIVE_CHARS);
  const usedTokens = new Set<string>();
  const started = performance.now();
  let sockets = 0;
  /** Unset until the first agent has said what it needs. */
  let linger: number | undefined;

  const sees = (page: PageSocket, agent: string): boolean => page.agent === agent || page.all;
  const tell = (page: PageSocket, news: ServerNews): void => page.send(news);
  const sessionOf = (agent: string): string => tokens.entries.get(agent)?.session ?? agent;
  const isRunning = (agent: string): boolean => agents.has(agent) || away.has(agent);
  const isWaiting = (): boolean => tabs.invited || [...agents.values()].some(({ waiting }) => waiting);
  const givesWayTo = (other: Build): boolean => isNewer(other, build) && away.size === 0 && !isWaiting();

  function tellOfOthers(): void {
    const needing = new Set([...agents].filter(([, agent]) => agent.needsUser).map(([id]) => sessionOf(id)));
    for (const [id, agent] of agents) {
      const count = needing.size - Number(needing.has(sessionOf(id)));
      if (count !== agent.others) agent.send({ type: "others", count });
      agent.others = count;
    }
  }

  function report(): void {
    tellOfOthers();
    if (linger === undefined) return;
    const isDue = pages.size > 0 || tabs.returning;
    // A notification's page shows no later ask, so the next server need not wait for it.
    const tab = [...pages.values()].some(({ only }) => !only) || tabs.returning || tabs.anyDropped;
    if (tab !== record.current.tab) record.save({ tab });
    options.changed({ waiting: isWaiting(), tabOpen: isDue || (tabs.anyDropped && agents.size > 0), linger });
    const successor = [...agents.values()].find((agent) => givesWayTo(agent.build));
    successor?.send({ type: "takeOver" });
    if (successor) options.retire();
  }

  function announceGone(agent: string): void {
    tokens.update(agent, { pid: undefined, waiting: false });
    const watchers = [...pages.values()].filter((page) => sees(page, agent));
    for (const page of watchers) tell(page, { type: "gone", agent });
    setTimeout(() => {
      for (const page of watchers) if (!isRunning(agent)) archive.agentGone(page.viewer, sessionOf(agent));
    }, DYING_MS).unref();
  }

  function toArchive(socket: number, page: PageSocket, agent: string, part: unknown): void {
    let message: unknown;
    try {
      message = forArchive.take(socket, part);
    } catch {
      // Closing the socket would only make the page send it again.
    }
    if (!message || page.gate?.admits(message) === false) return;
    const viewers = [...pages.values()].map(({ viewer }) => viewer);
    archive.receive(page.viewer, sessionOf(agent), message, viewers);
  }

  async function serveRequest(page: PageSocket, message: ServerRequest): Promise<void> {
    if (message.type === "activity") return options.noteActivity();
    const before = page.only ? undefined : await archive.search(page.viewer, message.search, message.before);
    tell(page, { type: "earlier", request: message.request, before });
  }

  function fromAgent(id: string, agent: Agent, message: FromAgent): void {
    if (message.type === "to" || message.type === "drop") {
      const page = pages.get(message.socket);
      if (!page || !sees(page, id) || closeIfExpired(page)) return;
      page.heard.add(id);
      if (message.type === "drop") page.close(CLOSE.invalid);
      else page.forward({ ...message.message, agent: id });
      return;
    }
    if (message.type === "code") tokens.addCode(message.code, id, message.all);
    else if (message.type === "allow") tokens.addOneAskLink(message.link, id);
    else if (message.type === "needsUser") agent.needsUser = message.needsUser;
    else if (message.type === "invite") tabs.invite();
    else {
      const { waiting, ask } = message;
      // An agent reads its settings when it starts to wait. By the end of the wait they can be out of date.
      if (waiting || linger === undefined) options.setForward(message.url);
      agent.waiting = waiting;
      linger = message.linger;
      tokens.update(id, ask ? { ask, waiting } : { waiting: false });
      // A server that has recorded its exit can no longer promise to stay.
      if (!waiting || record.current.running) agent.send({ type: "heard", waiting });
    }
    report();
  }

  function addPage(peer: Peer, id: string, access: Access): PeerListener {
    const socket = ++sockets;
    const page = pageSocketOf(peer, id, access);
    const { only } = access;
    const expiry = only && setInterval(closeIfExpired, EXPIRY_CHECK_MS, page).unref();
    const isNews = !usedTokens.has(access.token) || !record.current.tab;
    pages.set(socket, page);
    if (!only) tabs.joined(id);
    archive.greet(page.viewer);
    const running = [...tokens.entries.keys()].filter((agent) => isRunning(agent) && sees(page, agent));
    tell(page, { type: "welcome", build: build.id, own: access.agent, all: access.all, agents: running });
    for (const [name, agent] of agents) if (sees(page, name)) agent.send(joined(socket, page));
    const greeting = setTimeout(() => {
      for (const agent of running) if (!page.heard.has(agent)) archive.speakFor(page.viewer, sessionOf(agent));
    }, GREETING_MS).unref();
    report();
    // Any agent may have to restore a deleted record, which must then name this tab and its token.
    if (isNews) for (const agent of agents.values()) agent.send({ type: "record", record: record.current });
    usedTokens.add(access.token);
    return {
      received(message) {
        if (closeIfExpired(page)) return;
        if (Value.Check(ServerRequest, message)) return void serveRequest(page, message);
        if (!Value.Check(ToAgent, message)) throw new Error("no agent named");
        const agent = sees(page, message.agent) ? agents.get(message.agent) : undefined;
        if (agent) agent.forward({ type: "from", socket, message });
        else toArchive(socket, page, message.agent, message);
      },
      left(how) {
        clearTimeout(greeting);
        clearInterval(expiry);
        pages.delete(socket);
        forArchive.forget(socket);
        // A stalled socket can close long after its tab has dialled again.
        if (how !== "closed" && !only && ![...pages.values()].some((other) => other.page === id)) tabs.dropped(id);
        for (const [name, agent] of agents)
          if (sees(page, name)) agent.send({ type: "left", socket, tabDueMs: tabs.dueMs });
        report();
      },
    };
  }

  function addAgent(peer: Peer, identity: Identity): PeerListener {
    if (linger !== undefined && givesWayTo(identity.build)) {
      options.retire();
      return { received() {}, left() {} };
    }
    const id = tokens.enrol(identity, (agent) => agents.has(agent));
    const agent: Agent = { ...peer, build: identity.build, waiting: false, needsUser: false, others: 0 };
    agents.set(id, agent);
    away.delete(id);
    for (const [socket, page] of pages) if (sees(page, id)) agent.send(joined(socket, page));
    const lostPort = performance.now() - started < LOST_PORT_MS ? options.lostPort : undefined;
    agent.send({
      type: "welcome",
      id,
      record: record.current,
      lostPort,
      tabReturns: tabs.returning,
      tabDueMs: tabs.dueMs,
    });
    return {
      received(message) {
        if (!Value.Check(FromAgent, message)) throw new Error("unknown message");
        fromAgent(id, agent, message);
      },
      left(how) {
        agents.delete(id);
        if (how === "cutOff" && agent.waiting) away.add(id);
        else announceGone(id);
        report();
      },
    };
  }

  function status(): Status {
    // A tab can have a stalled socket beside its new one.
    return { type: "status", tabs: new Set([...pages.values()].map(({ page }) => page)).size };
  }

  return { addPage, addAgent, status };
}
