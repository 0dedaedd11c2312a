// The package root: for other extensions that need to ask on the same surfaces.
import type { ExtensionContext } from "@mariozechner/pi-coding-agent";
import type { Answer, Status } from "../shared/answer.ts";
import { kindOf } from "../shared/kinds/index.ts";
import type { Option, Question, Questionnaire, QuestionType } from "../shared/question.ts";
import { repairArguments } from "../shared/repair/index.ts";
import { describeError } from "../shared/text.ts";
import { toAnswer } from "../shared/to-answer.ts";
import type { ProcessState } from "./pi/process-state.ts";
import type { Runtime } from "./runtime.ts";

export type { Answer, Option, QuestionType };

/** The tool's statuses, and `error` for invalid input or a dialog that failed. */
export type AskStatus = Status | "error";

/** The `ctx` that Pi hands to a tool, command or event handler, on either Pi line. */
export interface AskContext {
  hasUI: boolean;
  cwd: string;
  ui: object;
}

export interface QuestionInput extends Omit<Question, "type" | "options" | "listedAs"> {
  /** Absent: `select` with options, else `text`. */
  type?: QuestionType;
  options?: readonly (string | Option)[];
}

export interface QuestionRequest extends QuestionInput {
  /** Milliseconds. */
  timeout?: number;
}

export interface QuestionsResult {
  status: AskStatus;
  /** The user cancelled, or the signal fired. */
  cancelled: boolean;
  /** When answered, one a question. Otherwise those completed before the end, which the user never sent. */
  answers: Answer[];
  /** What the user replied instead. */
  message?: string;
  error?: string;
}

export interface QuestionResult extends Omit<QuestionsResult, "answers"> {
  /**
   * The chosen option's value or label, `yes` or `no`, or the user's text; for a multiselect, a list of those.
   * Null unless the user sent an answer, and so for Skip and You decide too.
   */
  answer: string | string[] | null;
  /** The sent answer in full, with its state and note. */
  details?: Answer;
}

function runtime(): Promise<Runtime> {
  const globals = globalThis as Record<symbol, ProcessState | undefined>;
  const state: ProcessState = globals[Symbol.for("pi-ask-web")] ?? {};
  globals[Symbol.for("pi-ask-web")] = state;
  if (state.extension) return state.extension();
  state.standalone ??= import("./runtime.ts").then((module) => module.createRuntime());
  return state.standalone;
}

async function run(validate: () => Questionnaire, ctx: AskContext, signal?: AbortSignal): Promise<QuestionsResult> {
  try {
    const questionnaire = validate();
    const outcome = ctx.hasUI ? await (await runtime()).ask(questionnaire, ctx as ExtensionContext, signal) : undefined;
    if (!outcome || outcome.status === "unavailable") {
      return { status: "unavailable", cancelled: false, answers: [], error: "No user available: there is no UI." };
    }
    const { status, drafts, message } = outcome;
    const answers = questionnaire.questions
      .map((question, index) => toAnswer(question, index, drafts[index]))
      .filter((answer) => answer.state !== "unanswered" && !(status === "timed_out" && kindOf(answer).consent));
    return { status, cancelled: status === "cancelled" || status === "aborted", answers, ...(message && { message }) };
  } catch (error) {
    return { status: "error", cancelled: false, answers: [], error: describeError(error) };
  }
}

/** Asks a batch. Never throws. */
export function askQuestions(
  questions: readonly QuestionInput[],
  ctx: AskContext,
  signal?: AbortSignal,
): Promise<QuestionsResult> {
  return run(() => repairArguments({ questions }), ctx, signal);
}

function preferFirst(question: Question): Question {
  const [first, ...rest] = question.options;
  if (!first || kindOf(question).consent || question.options.some((option) => option.recommended)) return question;
  return { ...question, options: [{ ...first, recommended: true }, ...rest] };
}

/** Asks one question. Its options are in order of preference: the first is recommended unless another is. Never throws. */
export async function askQuestion(
  request: QuestionRequest,
  ctx: AskContext,
  signal?: AbortSignal,
): Promise<QuestionResult> {
  const validate = (): Questionnaire => {
    const repaired = repairArguments({ questions: [request], timeout: request?.timeout });
    return { ...repaired, questions: repaired.questions.map(preferFirst) };
  };
  const { answers, ...result } = await run(validate, ctx, signal);
  const details = result.status === "answered" ? answers[0] : undefined;
  if (details?.state !== "answered") return { ...result, answer: null, ...(details && { details }) };
  const given = [...details.values, ...(details.custom ? [details.custom] : [])];
  return { ...result, answer: kindOf(details).input === "several" ? given : (given[0] ?? ""), details };
}
