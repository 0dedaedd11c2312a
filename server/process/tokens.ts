import { timingSafeEqual } from "node:crypto";
import { ONE_ASK_MS } from "../../shared/protocol/constants.ts";
import { tokenName } from "../../shared/protocol/proof.ts";
import { isRunning } from "../liveness.ts";
import type { Identity, OneAskLink } from "../messages.ts";
import { newToken } from "../new-token.ts";
import type { AgentEntry, ServerRecord } from "../record.ts";

/** What a token opens. */
export interface Access {
  token: string;
  agent: string;
  session: string;
  all: boolean;
  /** Set for a notification's link. */
  only?: Omit<OneAskLink, "token">;
}

/** What a page may prove that it knows: a token, or a one-use code for one. */
export interface Pass {
  secret: string;
  access: Access;
  /** Call once the page has proved it. False if another page has used the code. */
  use(page: string): boolean;
}

/** Every agent that has had a link, with its tokens. They outlast the agent, so that a tab does. */
export interface TokenStore {
  readonly entries: ReadonlyMap<string, AgentEntry>;
  /** Gives the agent's id. It is the same whichever agent reaches a new server first. */
  enrol(identity: Identity, isConnected: (agent: string) => boolean): string;
  update(agent: string, changes: Pick<AgentEntry, "pid" | "beacon" | "ask" | "waiting">): void;
  addCode(code: string, agent: string, all: boolean): void;
  addOneAskLink(link: OneAskLink, agent: string): void;
  /** Finds a token or code by its `tokenName`. */
  byName(name: string): Promise<Pass | undefined>;
}

const CODE_MS = 60_000;
const AWAY_CHECK_MS = 1000;

export function matches(given: string, secret: string): boolean {
  const a = Buffer.from(given);
  const b = Buffer.from(secret);
  return a.length === b.length && timingSafeEqual(a, b);
}

const runs = ({ pid, beacon }: AgentEntry): boolean => pid !== undefined && isRunning({ pid, beacon });

function accessOf(agent: string, entry: AgentEntry, all: boolean): Access {
  return { token: all ? entry.all : entry.own, agent, session: entry.session, all };
}

export function createTokenStore(
  known: ServerRecord["tokens"],
  save: (all: ServerRecord["tokens"]) => void,
): TokenStore {
  const entries = new Map<string, AgentEntry>();
  const passes = new Map<Pass, Promise<string>>();

  function add(agent: string, entry: AgentEntry): void {
    entries.set(agent, entry);
    for (const access of [accessOf(agent, entry, true), accessOf(agent, entry, false)])
      passes.set({ secret: access.token, access, use: () => true }, tokenName(access.token));
  }
  for (const [agent, entry] of Object.entries(known)) add(agent, entry);

  const update: TokenStore["update"] = (agent, changes) => {
    const entry = entries.get(agent);
    if (!entry || JSON.stringify({ ...entry, ...changes }) === JSON.stringify(entry)) return;
    entries.set(agent, { ...entry, ...changes });
    save(Object.fromEntries(entries));
  };

  return {
    entries,
    update,
    enrol({ session, pid, beacon, ask }, isConnected) {
      // Two processes can have one session open. A process keeps its id, and a resumed one inherits a dead one's.
      const ofSession = [...entries].filter(([id, entry]) => entry.session === session && !isConnected(id));
      const free = ofSession.filter(([, entry]) => !runs(entry));
      const known =
        ofSession.find(([, entry]) => entry.pid === pid) ??
        free.find(([, entry]) => ask && entry.ask === ask) ??
        free[0];
      let agent = known?.[0] ?? session;
      if (!known) {
        while (entries.has(agent)) agent += "+";
        add(agent, { all: newToken(), own: newToken(), session });
      }
      update(agent, { pid, beacon });
      return agent;
    },
    addCode(code, agent, all) {
      const entry = entries.get(agent);
      if (!entry) return;
      let usedBy: string | undefined;
      function use(page: string): boolean {
        // The same page may try again, in case its socket dropped before the token arrived.
        usedBy ??= page;
        return usedBy === page && passes.has(pass);
      }
      const pass = { secret: code, access: accessOf(agent, entry, all), use };
      passes.set(pass, tokenName(code));
      setTimeout(() => passes.delete(pass), CODE_MS);
    },
    addOneAskLink({ token, ask, until }, agent) {
      const entry = entries.get(agent);
      if (!entry || [...passes.keys()].some(({ secret }) => secret === token)) return;
      const only = { ask, until: Math.min(until, Date.now() + ONE_ASK_MS) };
      const access = { token, agent, session: entry.session, all: false, only };
      // A timer stands still while the machine sleeps, so the clock decides, and the timer only frees the memory.
      const pass = { secret: token, access, use: () => Date.now() < only.until };
      passes.set(pass, tokenName(token));
      setTimeout(() => passes.delete(pass), ONE_ASK_MS).unref();
    },
    async byName(name) {
      const all = [...passes.keys()];
      const names = await Promise.all(passes.values());
      return all[names.findIndex((own) => matches(name, own))];
    },
  };
}

/**
 * The agents that wait for an answer and still run, but are not connected: they have yet to return from the previous
 * server, or have been cut off. Tabs keep listing their asks. The caller adds and removes those that leave and join.
 */
export function trackAwayAgents({ entries }: TokenStore, died: (agent: string) => void): Set<string> {
  function lives(agent: string): boolean {
    const entry = entries.get(agent);
    return entry?.waiting === true && runs(entry);
  }
  const away = new Set([...entries.keys()].filter(lives));
  setInterval(() => {
    for (const agent of away) if (!lives(agent) && away.delete(agent)) died(agent);
  }, AWAY_CHECK_MS).unref();
  return away;
}
