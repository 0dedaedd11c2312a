import { randomInt, timingSafeEqual } from "node:crypto";
import { tokenName } from "../../shared/protocol/proof.ts";
import type { ServerRecord, Tokens } from "../messages.ts";

const ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
/** 83 bits, and the link still fits a 40-column pane. */
const TOKEN_LENGTH = 14;

/** What a token opens. */
export interface Access {
  token: string;
  agent: string;
  all: boolean;
}

/** Every token that this server has given out. They last as long as it does, so a tab outlives its agent. */
export interface TokenStore {
  /** Gives the tokens already issued to this agent, or else those it `had` from an earlier server, or else new ones. */
  issue(agent: string, had?: Tokens): Tokens;
  /** Whether this agent has been given tokens. */
  has(agent: string): boolean;
  /** Finds a token by its `tokenName`. */
  byName(name: string): Promise<Access | undefined>;
}

export function matches(given: string, secret: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(secret)];
  return a.length === b.length && timingSafeEqual(a, b);
}

function newToken(): string {
  return Array.from({ length: TOKEN_LENGTH }, () => ALPHABET[randomInt(ALPHABET.length)]).join("");
}

export function createTokenStore(
  known: ServerRecord["tokens"],
  save: (all: ServerRecord["tokens"]) => void,
): TokenStore {
  const issued = new Map<string, Tokens>();
  const accesses: (Access & { name: Promise<string> })[] = [];

  function add(agent: string, tokens: Tokens): Tokens {
    issued.set(agent, tokens);
    for (const token of [tokens.all, tokens.own])
      accesses.push({ token, agent, all: token === tokens.all, name: tokenName(token) });
    return tokens;
  }
  for (const [agent, tokens] of Object.entries(known)) add(agent, tokens);

  return {
    issue(agent, had) {
      const held = issued.get(agent);
      if (held) return held;
      const tokens = add(agent, had ?? { all: newToken(), own: newToken() });
      save(Object.fromEntries(issued));
      return tokens;
    },
    has: (agent) => issued.has(agent),
    async byName(name) {
      const names = await Promise.all(accesses.map((access) => access.name));
      return accesses[names.findIndex((own) => matches(name, own))];
    },
  };
}
