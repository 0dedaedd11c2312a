// What Claude Code writes to a hook's stdin, and what it reads from the hook's stdout.
import { type Static, Type } from "typebox";
import { Value } from "typebox/value";
import type { Outcome } from "../../shared/ask/ending.ts";
import type { Questionnaire } from "../../shared/ask/question.ts";

export const ClaudeQuestion = Type.Object({
  question: Type.String(),
  header: Type.Optional(Type.String()),
  multiSelect: Type.Optional(Type.Boolean()),
  options: Type.Array(
    Type.Object({
      label: Type.String(),
      description: Type.Optional(Type.String()),
      preview: Type.Optional(Type.String()),
    }),
    { minItems: 1 },
  ),
});
export type ClaudeQuestion = Static<typeof ClaudeQuestion>;

export const QuestionsInput = Type.Object({ questions: Type.Array(ClaudeQuestion, { minItems: 1 }) });
export type QuestionsInput = Static<typeof QuestionsInput>;

export const PlanInput = Type.Object({
  plan: Type.Optional(Type.String()),
  planFilePath: Type.Optional(Type.String()),
});
export type PlanInput = Static<typeof PlanInput>;

/** The tools whose permission prompt is a question to the user. */
export const DIALOG_TOOLS = ["AskUserQuestion", "ExitPlanMode"];

export const HookEvent = Type.Object({
  hook_event_name: Type.String(),
  session_id: Type.String(),
  transcript_path: Type.String(),
  cwd: Type.String(),
  /** Set if the call is a subagent's. */
  agent_id: Type.Optional(Type.String()),
  /** A permission request has none. */
  tool_use_id: Type.Optional(Type.String()),
  tool_name: Type.String(),
  tool_input: Type.Record(Type.String(), Type.Unknown()),
  /** The rules that the user could add with their Yes. */
  permission_suggestions: Type.Optional(Type.Array(Type.Unknown())),
});
export type HookEvent = Static<typeof HookEvent>;

/** A hook's answer to a permission request. Claude Code takes it only while its own dialog is still open. */
export type Decision =
  | {
      behavior: "allow";
      updatedInput?: object;
      updatedPermissions?: object[];
    }
  /** The model gets `message` as the tool's error. `interrupt` also ends its turn, as Esc does. */
  | { behavior: "deny"; message: string; interrupt?: boolean };

/**
 * Claude Code drops any message that comes with an approval. So a plan's feedback travels in this key of the tool's
 * input, and the hook that runs after the tool gives it to the model. Every approval from the page has the key.
 */
export const FEEDBACK = "piAskWebFeedback";

/** What the user's answer adds to the input of a call that is allowed. */
export const Allowed = Type.Partial(
  Type.Object({
    answers: Type.Record(Type.String(), Type.String()),
    annotations: Type.Record(Type.String(), Type.Object({ notes: Type.Optional(Type.String()) })),
    [FEEDBACK]: Type.String(),
    /** Claude Code sets one of these if it has closed its dialog because the user was away. */
    afkTimeoutMs: Type.Unknown(),
    unanswered: Type.Unknown(),
  }),
);
export type Allowed = Static<typeof Allowed>;

/** The answer in a call's input or result, without the rest. */
export function answerIn(value: unknown): Allowed {
  if (!Value.Check(Allowed, value)) return {};
  const { answers, annotations, afkTimeoutMs, unanswered } = value;
  return { answers, annotations, afkTimeoutMs, unanswered, [FEEDBACK]: value[FEEDBACK] };
}

/** One of Claude Code's tool calls, as an ask. */
export interface Request {
  questionnaire: Questionnaire;
  /** Only the call itself can carry an approval, so a late answer cannot be one. */
  noApproval?: true;
  /** The decision for the answers that the user sent. */
  decide(sent: Outcome): Decision;
}
