// Passes messages between pages and the agents that their tokens open. It keeps no ask of its own.

import { Value } from "typebox/value";
import { CLOSE } from "../../shared/protocol/constants.ts";
import type { ServerNews } from "../../shared/protocol/messages.ts";
import { type ForAgent, FromAgent, ToAgent, type Tokens } from "../messages.ts";
import type { Archive } from "./archive.ts";
import type { Presence } from "./lifetime.ts";
import type { Access, TokenStore } from "./tokens.ts";

/** An authenticated socket. */
export interface Peer {
  send(message: object): void;
  close(code: number): void;
}

export interface PeerListener {
  /** Throws if the message is not valid. */
  received(message: unknown): void;
  /** `dropped` is true if the connection broke, and false if the tab was closed. */
  left(dropped: boolean): void;
}

export interface Router {
  addPage(peer: Peer, page: string, access: Access): PeerListener;
  addAgent(peer: Peer, wanted: string, had: Tokens | undefined): PeerListener;
}

interface PageSocket extends Peer, Access {
  page: string;
}

interface Agent {
  send(message: ForAgent): void;
  waiting: boolean;
}

export function createRouter(
  build: string,
  tokens: TokenStore,
  archive: Archive,
  changed: (presence: Presence) => void,
): Router {
  const pages = new Map<number, PageSocket>();
  const agents = new Map<string, Agent>();
  const dropped = new Set<string>();
  let sockets = 0;
  let linger: number | undefined;

  const sees = (page: PageSocket, agent: string): boolean => page.agent === agent || page.all;
  const tell = (page: PageSocket, news: ServerNews): void => page.send(news);
  const isWaiting = (): boolean => [...agents.values()].some(({ waiting }) => waiting);

  function report(): void {
    const tabOpen = pages.size > 0 || (dropped.size > 0 && agents.size > 0);
    if (linger !== undefined) changed({ waiting: isWaiting(), tabOpen, linger });
  }

  function introduce(socket: number, { page }: PageSocket, agent: Agent): void {
    agent.send({ type: "joined", socket, page });
  }

  function fromAgent(id: string, agent: Agent, message: FromAgent): void {
    if (message.type === "to" || message.type === "drop") {
      const page = pages.get(message.socket);
      if (!page || !sees(page, id)) return;
      if (message.type === "drop") page.close(CLOSE.invalid);
      else page.send({ ...message.message, agent: id });
    } else if (message.type === "state") {
      agent.waiting = message.waiting;
      linger = message.linger;
      report();
    } else if (!isWaiting()) changed({ waiting: false, tabOpen: false, linger: 0 });
  }

  return {
    addPage(peer, id, access) {
      const [socket, page] = [++sockets, { ...peer, ...access, page: id }];
      pages.set(socket, page);
      dropped.delete(id);
      const present = [...agents.keys()].filter((agent) => sees(page, agent));
      archive.greet(page, (agent) => tokens.has(agent) && !agents.has(agent));
      tell(page, { type: "welcome", build, own: access.agent, agents: present });
      for (const [name, agent] of agents) if (sees(page, name)) introduce(socket, page, agent);
      report();
      return {
        received(message) {
          if (!Value.Check(ToAgent, message)) throw new Error("no agent named");
          if (!sees(page, message.agent)) return;
          const agent = agents.get(message.agent);
          if (agent) agent.send({ type: "from", socket, message });
          else archive.receive(page, message.agent, message, [...pages.values()]);
        },
        left(wasDropped) {
          pages.delete(socket);
          // A stalled socket can close long after its tab has dialled again.
          if (wasDropped && ![...pages.values()].some((other) => other.page === id)) dropped.add(id);
          for (const [name, agent] of agents) if (sees(page, name)) agent.send({ type: "left", socket });
          report();
        },
      };
    },

    addAgent(peer, wanted, had) {
      // Two processes can have one session open.
      let id = wanted;
      while (agents.has(id)) id += "+";
      const agent: Agent = { send: peer.send, waiting: false };
      agents.set(id, agent);
      for (const [socket, page] of pages) if (sees(page, id)) introduce(socket, page, agent);
      agent.send({ type: "welcome", tokens: tokens.issue(id, had) });
      return {
        received(message) {
          if (!Value.Check(FromAgent, message)) throw new Error("unknown message");
          fromAgent(id, agent, message);
        },
        left() {
          agents.delete(id);
          for (const page of pages.values()) if (sees(page, id)) tell(page, { type: "gone", agent: id });
          report();
        },
      };
    },
  };
}
