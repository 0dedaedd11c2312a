// What the server itself reads and says. All that is about an ask passes through it unread.
import { type Static, Type } from "typebox";
import { Id } from "../shared/ask/schema.ts";

/** `all` lists every agent's asks; `own` opens one agent alone. */
const Tokens = Type.Object({ all: Id, own: Id });
export type Tokens = Static<typeof Tokens>;

/** The first message on a socket. A page's id stays the same across its reconnects. */
export const Hello = Type.Union([
  Type.Object({
    type: Type.Literal("hello"),
    protocol: Type.Optional(Type.Literal(1)),
    token: Type.String(),
    page: Id,
  }),
  Type.Object({ type: Type.Literal("hello"), protocol: Type.Literal(2), name: Id, nonce: Id, page: Id }),
  Type.Object({ type: Type.Literal("agent"), nonce: Id }),
]);
export type Hello = Static<typeof Hello>;

export const ChallengeMessage = Type.Object({ type: Type.Literal("challenge"), nonce: Id, proof: Id });

/** An agent adds who it is, and the tokens that its waiting ask had from a server on this port. */
export const Proof = Type.Object({
  type: Type.Literal("proof"),
  proof: Id,
  agent: Type.Optional(Id),
  tokens: Type.Optional(Tokens),
});
export type Proof = Static<typeof Proof>;

export const Ping = Type.Object({ type: Type.Literal("ping") });

export const ToAgent = Type.Object({ agent: Id });

/** `socket` is the server's number for one connection of a page. */
export const FromAgent = Type.Union([
  Type.Object({ type: Type.Literal("to"), socket: Type.Integer(), message: Type.Object({}) }),
  Type.Object({ type: Type.Literal("drop"), socket: Type.Integer() }),
  /** `linger` is in seconds. */
  Type.Object({ type: Type.Literal("state"), waiting: Type.Boolean(), linger: Type.Number({ minimum: 0 }) }),
  /** For the pages that come after this agent has gone. */
  Type.Object({ type: Type.Literal("leave"), messages: Type.Array(Type.Object({})) }),
  /** Another build wants this port. */
  Type.Object({ type: Type.Literal("yield") }),
]);
export type FromAgent = Static<typeof FromAgent>;

export type ForAgent =
  | { type: "welcome"; tokens: Tokens }
  | { type: "joined"; socket: number; page: string; protocol: 1 | 2 }
  | { type: "from"; socket: number; message: unknown }
  | { type: "left"; socket: number };

/** The file through which agents find the server. */
export const ServerRecord = Type.Object({
  pid: Type.Integer({ minimum: 1 }),
  port: Type.Integer({ minimum: 1, maximum: 65_535 }),
  secret: Id,
  /** By agent, so that the next server on this port can let the same tabs in. */
  tokens: Type.Record(Type.String(), Tokens),
});
export type ServerRecord = Static<typeof ServerRecord>;

/** What the server's process is started with. It holds no secret, since other users can read arguments. */
export interface Launch {
  file: string;
  build: string;
  /** The setting: 0 for any. */
  port: number;
  /** Where this agent last found the server, in case its file is gone too. */
  lastPort?: number;
  /** The process that the agent found dead in the file. */
  replaces?: number;
}
