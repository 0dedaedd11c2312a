import { type Static, Type } from "typebox";
import { Value } from "typebox/value";
import { Id } from "../shared/schema.ts";

/** The first message on a socket. `page` stays the same across reconnects. No `protocol` is version 1. */
const Hello = Type.Object({
  type: Type.Literal("hello"),
  token: Type.String(),
  page: Id,
  protocol: Type.Optional(Type.Literal(2)),
});

export function asHello(value: unknown): Static<typeof Hello> | undefined {
  return Value.Check(Hello, value) ? value : undefined;
}

export function isPing(value: unknown): boolean {
  return Value.Check(Type.Object({ type: Type.Literal("ping") }), value);
}
