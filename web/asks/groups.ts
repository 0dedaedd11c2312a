// The open asks as the list shows them: by agent, with the agents that need the user first.
import { isStartedByUser } from "../../shared/ask/started.ts";
import { isIdle } from "../../shared/ask/wait.ts";
import { sessionOf } from "../../shared/protocol/session.ts";
import type { PageAsk } from "./page-ask.ts";

/** The asks of one session, oldest first. Several processes can serve one session, as Claude Code's hooks do. */
export interface Group {
  session: string;
  asks: PageAsk[];
}

/** False for an agent that has only stopped, and for a review that the user started. */
export const isAskedOfUser = (ask: PageAsk): boolean => !isIdle(ask.snapshot) && !isStartedByUser(ask.wentOn.value);

/** `asks` are oldest first. */
export function groupsOf(asks: PageAsk[]): Group[] {
  const groups = new Map<string, Group>();
  for (const { agent } of [...asks.filter(isAskedOfUser), ...asks]) {
    const session = sessionOf(agent);
    if (!groups.has(session)) groups.set(session, { session, asks: [] });
  }
  for (const ask of asks) groups.get(sessionOf(ask.agent))?.asks.push(ask);
  return [...groups.values()];
}
