// The messages that a page sends. The agent checks each against this schema, and the page takes only the types.
import { type Static, Type } from "typebox";
import { LIMITS } from "../ask/limits.ts";
import { Draft, Edit, EndRequest, Id, Index } from "../ask/schema.ts";

const about = <Name extends string, Fields extends Type.TProperties>(type: Name, fields: Fields) =>
  Type.Object({ type: Type.Literal(type), ask: Id, ...fields });

const Attach = about("attach", { id: Id, data: Type.String() });
const Fetch = about("fetch", { kind: Type.Enum(["file", "attachment"]), source: Type.String() });

/** What a page says to an agent. */
export const PageMessage = Type.Union([
  about("edit", { edits: Type.Array(Edit) }),
  about("ticket", { request: Id }),
  about("end", { ticket: Id, endRequest: EndRequest }),
  about("active", { step: Index }),
  about("focus", {}),
  Attach,
  Fetch,
]);
export type PageMessage = Static<typeof PageMessage>;

/** The same in version 1 of the protocol, where Reply instead is the draft after the last question's. */
export const PageMessageV1 = Type.Union([
  about("edit", { index: Type.Integer(), draft: Draft, seq: Type.Integer() }),
  about("send", { drafts: Type.Array(Draft, { maxItems: LIMITS.questions }) }),
  about("cancel", { message: Type.Optional(Type.String()) }),
  about("active", {}),
  Attach,
  Fetch,
]);
export type PageMessageV1 = Static<typeof PageMessageV1>;
