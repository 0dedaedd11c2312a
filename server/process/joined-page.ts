// A page's socket as the router keeps it, with the limits of its link.
import { CLOSE } from "../../shared/protocol/constants.ts";
import type { ForAgent } from "../messages.ts";
import { createGate, type Gate } from "../one-ask.ts";
import type { Viewer } from "./archive.ts";
import type { Peer } from "./socket.ts";
import type { Access } from "./tokens.ts";

export interface PageSocket extends Peer, Access {
  page: string;
  /** The agents that have said anything on this socket. */
  heard: Set<string>;
  viewer: Viewer;
  /** Set if its link opens only one ask. It guards the archive, and the ask's agent has a gate of its own. */
  gate?: Gate;
}

/** Closes a page's socket if its link has run out. Says whether it did. */
export function closeIfExpired({ only, close }: PageSocket): boolean {
  const hasExpired = only !== undefined && Date.now() >= only.until;
  if (hasExpired) close(CLOSE.badToken);
  return hasExpired;
}

export function pageSocketOf(peer: Peer, id: string, access: Access): PageSocket {
  const gate = access.only && createGate(access.only.ask, id);
  const viewer: Viewer = {
    id,
    agent: access.session,
    all: access.all,
    send(message) {
      const passed = gate ? gate.outgoing(message) : message;
      if (passed && !closeIfExpired(page)) peer.send({ ...passed, agent: message.agent });
    },
  };
  const page = { ...peer, ...access, page: id, heard: new Set<string>(), viewer, gate };
  return page;
}

/** What an agent is told of a page that may see it. */
export function joined(socket: number, { page, all, only }: PageSocket): ForAgent {
  return { type: "joined", socket, page, all, only: only?.ask };
}
