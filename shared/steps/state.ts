import { blankDraft, type Draft, openQuestions, REPLY } from "../draft.ts";
import { otherRow, type Question } from "../question.ts";

export type Field = "text" | "note" | "filter";

/** One surface's copy of the drafts, and where its user is. Only the drafts are shared with other surfaces. */
export interface Steps {
  questions: Question[];
  /** One a question, then the draft of Reply instead. */
  drafts: Draft[];
  /** Whether the last question leads to a review. */
  review: boolean;
  /** A question's index, or `questions.length` for the review. */
  step: number;
  /** The highlighted option, or on the review the highlighted question. None at first, so Enter picks nothing. */
  cursor: number | null;
  /** The text box that takes typing. */
  field: Field | null;
  filter: string;
  /** The digits just typed and the draft before them, in case they turn out to start a sentence. */
  digits: { typed: string; before: Draft } | null;
  /** The question was opened from the review, and leads straight back. */
  fromReview: boolean;
  prompt: "cancel" | "reply" | null;
  /** Why the last action did nothing. */
  hint: string;
  /** Set by the one action that ends the ask, for the surface to carry out. */
  ending: "send" | "cancel" | "reply" | null;
}

export function onReview(steps: Steps): boolean {
  return steps.step === steps.questions.length;
}

/** The review if there is one, else the last question. */
export function lastStep({ questions, review }: Pick<Steps, "questions" | "review">): number {
  return questions.length - (review ? 0 : 1);
}

/** The question on screen and its draft. The review's slot holds Reply instead. */
export function current(steps: Steps, step: number = steps.step): { question: Question; draft: Draft } {
  const question = steps.questions[step] ?? REPLY;
  return { question, draft: steps.drafts[step] ?? blankDraft(question) };
}

export function replyOf(steps: Steps): Draft {
  return current(steps, steps.questions.length).draft;
}

export function withDraft(steps: Steps, draft: Draft, index: number = steps.step): Steps {
  return { ...steps, drafts: steps.drafts.with(index, draft) };
}

/** Where a single choice puts the cursor. */
export function chosenRow(question: Question, draft: Draft): number | null {
  if (question.type === "multiselect") return null;
  return draft.other ? otherRow(question) : (draft.selected[0] ?? null);
}

export function arrive(steps: Steps, step: number): Steps {
  const { question, draft } = current(steps, step);
  const field = step < steps.questions.length && question.type === "text" ? "text" : null;
  return { ...steps, step, cursor: chosenRow(question, draft), field, filter: "", fromReview: false, prompt: null };
}

/** Opens at the first unanswered question. */
export function startSteps(questions: Question[], drafts: Draft[], review: boolean): Steps {
  const step = openQuestions(questions, drafts)[0] ?? lastStep({ questions, review });
  const view = { cursor: null, field: null, filter: "", digits: null, fromReview: false, prompt: null };
  return arrive({ questions, drafts, review, step, ...view, hint: "", ending: null }, step);
}
