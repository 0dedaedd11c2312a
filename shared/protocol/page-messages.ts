// The messages that a page sends. The agent checks each against this schema, and the page takes only the types.

import { type Static, Type } from "typebox";
import { Edit, EndRequest, Index, UnsentId } from "../ask/schema.ts";
import { Id } from "../kinds/draft.ts";
import { LIMITS } from "../limits.ts";

const about = <Name extends string, Fields extends Type.TProperties>(type: Name, fields: Fields) =>
  Type.Object({ type: Type.Literal(type), ask: Id, ...fields });

/** What a page says to an agent. */
export const PageMessage = Type.Union([
  about("edit", { edits: Type.Array(Edit) }),
  about("ticket", { request: Id }),
  about("end", { ticket: Id, endRequest: EndRequest }),
  about("active", { step: Index }),
  about("focus", {}),
  /** The questions whose secret is typed in this tab. */
  about("secrets", { steps: Type.Array(Index, { maxItems: LIMITS.questions }) }),
  /** For an open ask on which no call waits. */
  about("dismiss", {}),
  /** These four are for an ask that has ended. `read` asks for its questions and documents. */
  about("read", {}),
  about("takeBack", {}),
  about("discard", { id: UnsentId }),
  about("clear", {}),
  /** Starts a review of the agent's changes. There is no ask yet, so `ask` only names the request. */
  about("review", { changes: Type.Enum(["uncommitted", "branch"]) }),
  /** For the files of a repository's changes, also after the ask has ended. */
  about("texts", {
    request: Id,
    ids: Type.Array(Type.String({ maxLength: 100 }), { maxItems: 400, uniqueItems: true }),
  }),
  about("attach", { id: Id, data: Type.String() }),
  about("fetch", { kind: Type.Enum(["file", "attachment"]), source: Type.String() }),
]);
export type PageMessage = Static<typeof PageMessage>;

/** Which earlier asks a page wants: those that have every word of `text`, and only one session's if it is named. */
export const Search = Type.Object({ text: Type.String({ maxLength: 500 }), session: Type.Optional(Id) });
export type Search = Static<typeof Search>;

/** What a page says to the server itself. */
export const ServerRequest = Type.Union([
  /** The user has pressed a key or clicked. */
  Type.Object({ type: Type.Literal("activity") }),
  /** Asks for the next stored asks that match, among those older than the ask `before`. */
  Type.Object({ type: Type.Literal("earlier"), request: Id, search: Search, before: Type.Optional(Id) }),
]);
export type ServerRequest = Static<typeof ServerRequest>;
