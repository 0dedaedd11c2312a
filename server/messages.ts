import { Type } from "typebox";
import { Value } from "typebox/value";
import type { Hello, PageMessage } from "../shared/protocol.ts";
import { LIMITS } from "../shared/question.ts";

const Id = Type.String({ minLength: 1, maxLength: 64 });

const Draft = Type.Object({
  state: Type.Enum(["open", "answered", "skipped", "delegated"]),
  selected: Type.Array(Type.Integer(), { maxItems: LIMITS.options }),
  other: Type.Boolean(),
  text: Type.String(),
  note: Type.String(),
  images: Type.Array(Type.Object({ id: Id, name: Type.String() }), { maxItems: LIMITS.images }),
});

const HelloSchema = Type.Object({ type: Type.Literal("hello"), token: Type.String(), page: Id });

const PageMessageSchema = Type.Union([
  Type.Object({ type: Type.Literal("edit"), ask: Id, index: Type.Integer(), draft: Draft, seq: Type.Integer() }),
  Type.Object({ type: Type.Literal("send"), ask: Id, drafts: Type.Array(Draft, { maxItems: LIMITS.questions }) }),
  Type.Object({ type: Type.Literal("cancel"), ask: Id, message: Type.Optional(Type.String()) }),
  Type.Object({ type: Type.Literal("active"), ask: Id }),
  Type.Object({ type: Type.Literal("attach"), ask: Id, id: Id, data: Type.String() }),
  Type.Object({ type: Type.Literal("fetch"), ask: Id, kind: Type.Enum(["file", "attachment"]), source: Type.String() }),
]);

const PingSchema = Type.Object({ type: Type.Literal("ping") });

export function asHello(value: unknown): Hello | undefined {
  return Value.Check(HelloSchema, value) ? value : undefined;
}

export function asPageMessage(value: unknown): PageMessage | undefined {
  return Value.Check(PageMessageSchema, value) ? value : undefined;
}

export function isPing(value: unknown): boolean {
  return Value.Check(PingSchema, value);
}
