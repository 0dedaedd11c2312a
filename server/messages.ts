// The messages that the server itself reads and writes. It forwards messages about an ask without reading them.
import { type Static, Type } from "typebox";
import { Id } from "../shared/ask/schema.ts";
import { PROTOCOL } from "../shared/protocol/constants.ts";

/** `all` lists every agent's asks; `own` opens one agent alone. */
const Tokens = Type.Object({ all: Id, own: Id });
export type Tokens = Static<typeof Tokens>;

/** The first message on a socket. A page's id stays the same across its reconnects. */
export const Hello = Type.Union([
  Type.Object({ type: Type.Literal("hello"), protocol: Type.Literal(PROTOCOL), name: Id, nonce: Id, page: Id }),
  Type.Object({ type: Type.Literal("agent"), nonce: Id }),
]);
export type Hello = Static<typeof Hello>;

export const ChallengeMessage = Type.Object({ type: Type.Literal("challenge"), nonce: Id, proof: Id });

/** A client's reply to the challenge. An agent adds its id, and any tokens from an earlier server on this port. */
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
  /** Another build wants this port. */
  Type.Object({ type: Type.Literal("yield") }),
]);
export type FromAgent = Static<typeof FromAgent>;

export type ForAgent =
  | { type: "welcome"; tokens: Tokens }
  | { type: "joined"; socket: number; page: string }
  | { type: "from"; socket: number; message: unknown }
  | { type: "left"; socket: number };

/** The server's record: the file through which agents find it. */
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
  /** The pid in the record, if the agent found a record whose server did not answer. */
  replaces?: number;
}
