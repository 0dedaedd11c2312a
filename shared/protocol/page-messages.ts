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
  /** These three are for an ask that has ended. */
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
