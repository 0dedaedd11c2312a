// The messages that the server itself reads and writes. It forwards messages about an ask without reading them.

import { type Static, Type } from "typebox";
import { Id } from "../shared/kinds/draft.ts";
import { Build, PROCESS, type ServerRecord } from "./record.ts";

/** The first message on a socket. A page's id stays the same across its reconnects. */
export const Hello = Type.Union([
  Type.Object({ type: Type.Literal("hello"), protocol: Type.Integer(), name: Id, nonce: Id, page: Id }),
  Type.Object({ type: Type.Literal("agent"), nonce: Id }),
]);
export type Hello = Static<typeof Hello>;

export const ChallengeMessage = Type.Object({ type: Type.Literal("challenge"), nonce: Id, proof: Id });

/** Who an agent is. `build` is the one that it would start a server from. */
const Identity = Type.Object({ session: Id, ...PROCESS, ask: Type.Optional(Id), build: Build });
export type Identity = Static<typeof Identity>;

/** A client's reply to the challenge. An agent's socket that names no agent gets the `Status`, and is closed. */
export const Proof = Type.Object({ type: Type.Literal("proof"), proof: Id, agent: Type.Optional(Identity) });
export type Proof = Static<typeof Proof>;

export const Status = Type.Object({ type: Type.Literal("status"), tabs: Type.Integer() });
export type Status = Static<typeof Status>;

export const Ping = Type.Object({ type: Type.Literal("ping") });

export const ToAgent = Type.Object({ agent: Id });

/** A notification's link. Its token opens one of the agent's asks, until a time by `Date.now()`. */
const OneAskLink = Type.Object({ token: Id, ask: Id, until: Type.Number() });
export type OneAskLink = Static<typeof OneAskLink>;

/** `socket` is the server's number for one connection of a page. */
export const FromAgent = Type.Union([
  Type.Object({ type: Type.Literal("to"), socket: Type.Integer(), message: Type.Object({}) }),
  Type.Object({ type: Type.Literal("drop"), socket: Type.Integer() }),
  /** `waiting` keeps the server up. `linger` and `url` are the settings. */
  Type.Object({
    type: Type.Literal("state"),
    waiting: Type.Boolean(),
    ask: Type.Optional(Id),
    linger: Type.Number({ minimum: 0 }),
    url: Type.Optional(Type.String()),
  }),
  /** Whether the agent has an ask that the tab counts as waiting. */
  Type.Object({ type: Type.Literal("needsUser"), needsUser: Type.Boolean() }),
  /** A one-use code for one of this agent's two tokens. */
  Type.Object({ type: Type.Literal("code"), code: Id, all: Type.Boolean() }),
  Type.Object({ type: Type.Literal("allow"), link: OneAskLink }),
  /** The user has asked for a link, so the server stays until a tab opens it. */
  Type.Object({ type: Type.Literal("invite") }),
]);
export type FromAgent = Static<typeof FromAgent>;

export interface Welcome {
  type: "welcome";
  id: string;
  record: ServerRecord;
  /** The previous server's port, if another program had taken it. */
  lostPort?: number;
  /** A tab of the previous server has yet to reconnect. */
  tabReturns: boolean;
  /** For how many more milliseconds a tab that lost its connection is expected back. 0 if none is. */
  tabDueMs: number;
}

export type ForAgent =
  /** `all`: the page's link opens every agent. `only`: it opens that ask alone. */
  | { type: "joined"; socket: number; page: string; all: boolean; only?: string }
  | { type: "from"; socket: number; message: unknown }
  | { type: "left"; socket: number; tabDueMs: number }
  /** A newer copy of the record, with the token of a tab that has joined. */
  | { type: "record"; record: ServerRecord }
  /** The reply to each `state`. While the agent waits, the server will not exit. */
  | { type: "heard"; waiting: boolean }
  /** How many other sessions need the user. It is sent when that number changes. */
  | { type: "others"; count: number }
  /** The server exits, so that this agent can start its newer build. */
  | { type: "takeOver" };

/** What the server's process is started with. It holds no secret, since other users can read arguments. */
export interface Launch {
  protocol: number;
  file: string;
  build: Build;
  /** The setting: 0 for any. */
  port: number;
  /** The pid in the record, if that server is gone or has failed its proof. */
  replaces?: number;
}
