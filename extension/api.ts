// The package root: for other extensions that need to ask on the same surfaces.
import type { ExtensionContext } from "@mariozechner/pi-coding-agent";
import { askedSteps } from "../shared/ask/asked.ts";
import type { Outcome } from "../shared/ask/ending.ts";
import type { Questionnaire } from "../shared/ask/question.ts";
import { kindOf } from "../shared/kinds/index.ts";
import type { Option, Question, QuestionType } from "../shared/kinds/question.ts";
import { repairArguments } from "../shared/repair/index.ts";
import type { Answer } from "../shared/result/answer.ts";
import { notAsked, toAnswer } from "../shared/result/to-answer.ts";
import type { ReportedComment } from "../shared/review/reported.ts";
import { describeError } from "../shared/text/excerpt.ts";
import type { PiAgent } from "./pi/agent.ts";
import type { ProcessState } from "./pi/process-state.ts";

export type { Answer, Option, QuestionType };

/** A comment that the user has sent. `id` is the number of its thread. */
export type Comment = ReportedComment & { id: number };

/** The tool's statuses, and `error` for invalid input or a dialog that failed. */
export type AskStatus = "answered" | "cancelled" | "timed_out" | "aborted" | "unavailable" | "error";

/** The `ctx` that Pi hands to a tool, command or event handler, on either Pi line. */
export interface AskContext {
  hasUI: boolean;
  cwd: string;
  ui: object;
}

export interface QuestionInput extends Omit<Question, "type" | "options" | "when" | "listedAs" | "verdict"> {
  /** Absent: `select` with options, else `text`. */
  type?: QuestionType;
  options?: readonly (string | Option)[];
  /** Ask only if that earlier question, by position from 1 or by id, was answered with one of these labels. */
  when?: { question: number | string; is: string | readonly string[] };
}

export interface QuestionRequest extends QuestionInput {
  /** Milliseconds. */
  timeout?: number;
}

/** A document to show with the questions, as the tool's arguments of the same names give it. */
export interface ReviewInput {
  context?: string;
  file?: string;
  changes?: string;
  /** Answers to the comments of an earlier call, by their `id`. */
  replies?: readonly { id: number; text: string }[];
}

export interface QuestionsResult {
  status: AskStatus;
  /** The user cancelled, or the signal fired. */
  cancelled: boolean;
  /** When answered, one a question. Otherwise those completed before the end, which the user never sent. */
  answers: Answer[];
  /** What the user replied instead. */
  message?: string;
  /** The comments that the user has sent on the document. */
  comments?: Comment[];
  /** The file or the changes differ from what the user saw, so their answer is about the earlier text. */
  outdated?: true;
  error?: string;
}

export interface QuestionResult extends Omit<QuestionsResult, "answers" | "comments" | "outdated"> {
  /**
   * The chosen option's value or label, `yes` or `no`, or the user's text; for a multiselect or rank, a list of those.
   * Null unless the user sent an answer, and so for Skip and You decide too.
   */
  answer: string | string[] | null;
  /** The sent answer in full, with its state and note. */
  details?: Answer;
}

function agent(): Promise<PiAgent> {
  const globals = globalThis as Record<symbol, ProcessState | undefined>;
  const state: ProcessState = globals[Symbol.for("pi-ask-web")] ?? {};
  globals[Symbol.for("pi-ask-web")] = state;
  if (state.extension) return state.extension();
  state.standalone ??= import("./pi/agent.ts").then((module) => module.createPiAgent());
  return state.standalone;
}

/** Unlike the model, a caller gets a secret itself. */
function answersOf(questions: Question[], { status, drafts }: Outcome): Answer[] {
  const asked = askedSteps({ questions, drafts });
  return questions.flatMap((question, index) => {
    if (!asked.includes(index)) return status === "answered" ? notAsked(question, index) : [];
    const answer = toAnswer(question, index, drafts[index]);
    if (answer.state === "unanswered") return [];
    return answer.secret ? { ...answer, custom: drafts[index]?.text } : answer;
  });
}

async function run(validate: () => Questionnaire, ctx: AskContext, signal?: AbortSignal): Promise<QuestionsResult> {
  try {
    const questionnaire = validate();
    const outcome = await (await agent()).ask(questionnaire, ctx as ExtensionContext, signal);
    if (outcome.status === "unavailable") {
      return { status: "unavailable", cancelled: false, answers: [], error: "No user available: there is no UI." };
    }
    const { status, message, comments = [], fileChanged } = outcome;
    const answers = answersOf(questionnaire.questions, outcome);
    return {
      status,
      cancelled: status === "cancelled" || status === "aborted",
      answers,
      ...(message && { message }),
      ...(comments.length > 0 && { comments: comments.map(({ id = 0, ...comment }) => ({ id, ...comment })) }),
      ...(fileChanged && { outdated: true }),
    };
  } catch (error) {
    return { status: "error", cancelled: false, answers: [], error: describeError(error) };
  }
}

/** Asks a batch. Never throws. */
export function askQuestions(
  questions: readonly QuestionInput[],
  ctx: AskContext,
  signal?: AbortSignal,
  review?: ReviewInput,
): Promise<QuestionsResult> {
  const { context, file, changes, replies } = review ?? {};
  return run(() => repairArguments({ questions, context, file, changes, replies }), ctx, signal);
}

function preferFirst(question: Question): Question {
  const [first, ...rest] = question.options;
  const { consent, ordered } = kindOf(question);
  if (!first || consent || ordered || question.options.some((option) => option.recommended)) return question;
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
