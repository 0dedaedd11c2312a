// What the user has done to one question. Drafts arrive on sockets and from files, so each type has a schema.
import { type Static, Type } from "typebox";
import { LIMITS } from "../limits.ts";

export const Id = Type.String({ minLength: 1, maxLength: 128 });

/** Merged as one field, so that one surface's Enter can never commit another's choice. */
export const Choice = Type.Object({
  /** `open` until the user commits the question. `delegated` is You decide. */
  state: Type.Enum(["open", "answered", "skipped", "delegated"]),
  /** Indexes into the question's choices. */
  selected: Type.Array(Type.Integer(), { maxItems: LIMITS.options }),
  /** Whether Other is chosen. Its text outlives the choice, so that browsing loses nothing. */
  other: Type.Boolean(),
});
export type Choice = Static<typeof Choice>;

/** They only name images, whose bytes travel once, apart from the draft. */
export const Attachments = Type.Array(Type.Object({ id: Id, name: Type.String() }), { maxItems: LIMITS.images });
export type Attachment = Static<typeof Attachments>[number];

/** What the user has done to one question so far. */
export const Draft = Type.Object({
  ...Choice.properties,
  /** A typed answer, or the text of Other. */
  text: Type.String(),
  note: Type.String(),
  images: Attachments,
});
export type Draft = Static<typeof Draft>;
