// The entries in which 0.1 and 0.2 saved drafts in Pi's session file. They are only read, and every release must read them.
import { createHash } from "node:crypto";
import { type Static, Type } from "typebox";
import type { Question, Questionnaire } from "../../../shared/ask/question.ts";
import { Change, Index } from "../../../shared/ask/schema.ts";
import { Draft } from "../../../shared/kinds/draft.ts";

export const DRAFTS_ENTRY = "ask-web-drafts";

/** Replaces `removed` characters from `at`, so that a long text is not stored again at each save. */
const Splice = Type.Tuple([
  Type.Enum(["text", "note", "reply", "comment"]),
  Type.Union([Index, Type.String()]),
  Type.Integer(),
  Type.Integer(),
  Type.String(),
]);
export type Splice = Static<typeof Splice>;

/** An ask's entries follow each other, since asks run one at a time. Its first has `ask`. */
export const EntryV2 = Type.Object({
  version: Type.Literal(2),
  ask: Type.Optional(
    Type.Object({
      key: Type.String(),
      questions: Type.Array(Type.Object({ key: Type.String(), prefill: Type.String() })),
      document: Type.String(),
    }),
  ),
  /** Texts start empty, also where the question has a prefill. */
  changes: Type.Optional(Type.Array(Type.Union([Change, Splice]))),
  step: Type.Optional(Index),
  /** None after a timeout, an abort or a crash. */
  ended: Type.Optional(Type.Enum(["answered", "cancelled", "replied"])),
});
export type EntryV2 = Static<typeof EntryV2>;

export const EntryV1 = Type.Object({
  version: Type.Literal(1),
  key: Type.String(),
  /** By question index, the fields that changed. The index after the last is Reply instead. */
  changes: Type.Optional(Type.Record(Type.String(), Type.Partial(Draft))),
  /** The user answered or cancelled: earlier entries with this key are spent. */
  closed: Type.Optional(Type.Boolean()),
});

export function hashOf(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 16);
}

/** Only what a draft refers to, so that a model that rewords a description still finds it. */
function shapeOf({ question, type, options }: Question): unknown {
  return [question, type, options.map(({ label }) => label)];
}

export function keyV1(questions: Question[]): string {
  return hashOf(questions.map(shapeOf));
}

export type AskKeys = NonNullable<EntryV2["ask"]>;

export function keysOf({ questions, context = "", fileText = "" }: Questionnaire): AskKeys {
  const seen = new Map<string, number>();
  return {
    key: hashOf([questions, context, fileText]),
    questions: questions.map((question) => {
      // Equal questions in one ask are told apart by their order.
      const shape = hashOf(shapeOf(question));
      const earlier = seen.get(shape) ?? 0;
      seen.set(shape, earlier + 1);
      return {
        key: earlier ? `${shape}-${earlier}` : shape,
        prefill: question.default ? hashOf(question.default) : "",
      };
    }),
    document: hashOf([context, fileText]),
  };
}
