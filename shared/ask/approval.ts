// An approval is a choice that lets the agent go ahead. Only the user's own pick, in this ask, may give one.

import { choicesOf, kindOf } from "../kinds/index.ts";
import { BLANK } from "../kinds/kind.ts";
import { hasDocument } from "./documents.ts";
import type { Question, Questionnaire } from "./question.ts";
import type { Draft } from "./schema.ts";

/** The word alone or before punctuation, so "No, keep it" is a No and "No cache" is not. */
const YES = /^\W*yes\s*(?:$|[^\s\p{L}\p{N}])/iu;
const NO = /^\W*no\s*(?:$|[^\s\p{L}\p{N}-]|- )/iu;

/** The rows whose choice is an approval. */
export function approvingRows(question: Question): number[] {
  const labels = choicesOf(question).map(({ label }) => label);
  const rowsWhere = (holds: (label: string) => boolean): number[] =>
    labels.flatMap((label, row) => (holds(label) ? row : []));
  if (question.verdict) return rowsWhere((label) => !NO.test(label));
  const isYesOrNo = kindOf(question).input === "one" && labels.some((label) => NO.test(label));
  return isYesOrNo ? rowsWhere((label) => YES.test(label)) : [];
}

export function asksForApproval(question: Question): boolean {
  return approvingRows(question).length > 0;
}

export function isApproval(question: Question, draft: Draft): boolean {
  return draft.selected.length > 0 && approvingRows(question).some((row) => draft.selected.includes(row));
}

/** What a timeout may report: the questions that the user completed, but never an approval. The rest are blank. */
export function completedDrafts(questions: Question[], drafts: Draft[]): Draft[] {
  return questions.map((question, step) => {
    const draft = drafts[step] ?? BLANK;
    return draft.state === "open" || isApproval(question, draft) ? BLANK : { ...draft, images: [] };
  });
}

/** Marks the question of a one-question ask with a document. Call it once the file has been read. */
export function withVerdict(questionnaire: Questionnaire): Questionnaire {
  const [question, ...others] = questionnaire.questions;
  if (!question || others.length > 0 || !hasDocument(questionnaire)) return questionnaire;
  return { ...questionnaire, questions: [{ ...question, verdict: true }] };
}
