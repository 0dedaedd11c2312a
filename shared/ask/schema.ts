// The shapes that arrive from outside, on a socket or from a stored file. The page takes only their types.
import { type Static, Type } from "typebox";
import { Attachments, Choice, Draft } from "../kinds/draft.ts";
import { LIMITS } from "../limits.ts";
import { Comment, Place, Source } from "../review/schema.ts";

export const Index = Type.Integer({ minimum: 0, maximum: LIMITS.questions });

const CommentId = Type.String({ pattern: "^c[\\w-]{1,60}$" });

/** Text of the user's that has no place in the answer. It is never sent unless the user puts it back. */
export const Unsent = Type.Object({
  /** Why it is here, as a sentence without its full stop. */
  reason: Type.String(),
  text: Type.String(),
  /** Where Use puts it. Without this, it goes into the question on screen. */
  into: Type.Optional(
    Type.Union([
      Type.Object({ field: Type.Enum(["text", "note"]), step: Index }),
      Type.Object({ field: Type.Literal("reply") }),
      Type.Object({
        field: Type.Literal("comment"),
        passage: Place,
        /** The id that it had, which ties an answer to its thread. */
        id: Type.Optional(CommentId),
        /** The two parts of a suggestion, which the entry's own text joins. */
        suggestion: Type.Optional(Type.Object({ text: Type.String(), replacement: Type.String() })),
      }),
    ]),
  ),
  /** It was meant for the agent's prompt, and returns there when the ask ends. */
  forPrompt: Type.Optional(Type.Literal(true)),
});
export type Unsent = Static<typeof Unsent>;

export const UnsentId = Type.String({ pattern: "^u", maxLength: 500 });

/** The new value of one field. `of` is a question's index, or the id of a comment, file, thread or entry in Unsent. */
export const Change = Type.Union([
  Type.Object({ field: Type.Literal("choice"), of: Index, value: Choice }),
  Type.Object({ field: Type.Enum(["text", "note"]), of: Index, value: Type.String() }),
  Type.Object({ field: Type.Literal("images"), of: Index, value: Attachments }),
  Type.Object({ field: Type.Literal("reply"), of: Type.Literal(0), value: Type.String() }),
  Type.Object({
    field: Type.Literal("comment"),
    of: CommentId,
    value: Type.Union([Comment, Type.Null()]),
  }),
  Type.Object({
    field: Type.Literal("viewed"),
    of: Type.String({ pattern: `^(${Source.enum.join("|")}):` }),
    value: Type.Union([Type.Literal(true), Type.Null()]),
  }),
  Type.Object({ field: Type.Literal("resolved"), of: CommentId, value: Type.Union([Type.Literal(true), Type.Null()]) }),
  Type.Object({ field: Type.Literal("unsent"), of: UnsentId, value: Type.Union([Unsent, Type.Null()]) }),
]);
export type Change = Static<typeof Change>;

/** `author/count`, chosen by the surface that edits. A field that nobody has edited has the empty one. */
const Revision = Type.String({ maxLength: 160 });
export const Revisions = Type.Record(Type.String(), Revision);
export type Revisions = Static<typeof Revisions>;

export const Edit = Type.Object({ change: Change, revision: Revision, seen: Revision });
export type Edit = Static<typeof Edit>;

/** How a surface asks to end the ask. `seen` holds the revisions of what its user had before them. */
export const EndRequest = Type.Union([
  /** `local` holds the drafts that are never shared, by question index. */
  Type.Object({
    type: Type.Literal("send"),
    seen: Revisions,
    local: Type.Array(Type.Object({ index: Index, draft: Draft })),
  }),
  Type.Object({
    type: Type.Literal("reply"),
    seen: Revisions,
    message: Type.String(),
    at: Type.Optional(Type.Object({ step: Index, row: Type.Optional(Type.Integer({ minimum: 0 })) })),
  }),
  Type.Object({ type: Type.Literal("cancel") }),
]);
export type EndRequest = Static<typeof EndRequest>;

/** The ask is open although no call waits on it, usually because the agent has gone on without the answer. */
export const WentOn = Type.Object({
  /**
   * `timed_out`: the call's time ran out. `pending`: the model chose not to wait. `left`: the call ended otherwise.
   * `started`: there never was a call, because the user started this review.
   */
  why: Type.Enum(["timed_out", "pending", "left", "started"]),
  /** An approval has come back unsent, because its file has changed or is gone. */
  returned: Type.Optional(Type.Enum(["changed", "gone"])),
  /** What the agent has said since. */
  said: Type.Optional(Type.String()),
});
export type WentOn = Static<typeof WentOn>;

/** What an ask stands for, if it is not a question that the agent asked. */
export const Wait = Type.Object({
  /** `permission`: the host asks whether a tool may run. `dialog`: another extension asks. `idle`: the agent has stopped. */
  kind: Type.Enum(["permission", "dialog", "idle"]),
  /** The name of the tool that needs permission. */
  tool: Type.Optional(Type.String()),
  /** Only the agent's terminal can answer it. */
  terminalOnly: Type.Optional(Type.Literal(true)),
});
export type Wait = Static<typeof Wait>;

/** How an answer reaches the model if no call waits for it. An ask without this can be sent only while its call waits. */
export const LateRoute = Type.Object({
  /** Completes "It waits for …" while no process holds the ask, such as "you to resume the session". */
  waitsFor: Type.String(),
  /** An approval counts only while the call waits. Any other answer can be late. */
  noApproval: Type.Optional(Type.Literal(true)),
  /** The process that holds the ask takes its answer at once, so the answer waits only if that process has gone. */
  atOnce: Type.Optional(Type.Literal(true)),
});
export type LateRoute = Static<typeof LateRoute>;

/** How far a result has got on its way to the model. */
export const Progress = Type.Object({
  /**
   * `sent`: we still have the result, and the user can take it back. `confirming`: the host has it, and will say
   * whether it used it. `delivered`: it is in the conversation. `handed_over`: the host has it, and cannot confirm.
   */
  stage: Type.Enum(["sent", "confirming", "delivered", "handed_over"]),
  /** Completes "It waits for …". */
  waitsFor: Type.Optional(Type.String()),
  /** `waitsFor` stays true after the process that wrote it has gone. */
  lasts: Type.Optional(Type.Literal(true)),
});
export type Progress = Static<typeof Progress>;
