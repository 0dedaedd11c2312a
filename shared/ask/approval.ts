// An approval is a choice that lets the agent go ahead. Only the user's own pick, in this ask, may give one.

import type { Draft } from "../kinds/draft.ts";
import { choicesOf, kindOf } from "../kinds/index.ts";
import { BLANK } from "../kinds/kind.ts";
import { hasDocument } from "../review/review.ts";
import { findLists } from "./lists.ts";
import type { Question, Questionnaire } from "./question.ts";

/** What can stand before a label's first word: emoji, backticks, numbering such as `1.` or `a)`, and "(Recommended)". */
const DECORATION = /^(?:\P{L}|recommended\b|[a-z][.)]\s)+/iu;

/** These match the word alone or before punctuation, so "No, keep it" is a No and "No cache" is not. */
const YES = /^yes\s*(?:$|[^\s\p{L}\p{N}])/iu;
const NO = /^no\s*(?:$|[^\s\p{L}\p{N}-]|- )/iu;

const HOLDS_OFF = /^(?:cancel|not yet)(?!\p{L})/iu;
const ASKS_FOR_WORK = /^(?:revise|reject|request changes|needs (?:changes|work))(?!\p{L})/iu;
const STARTS_WITH_YES = /^yes(?!\p{L})/iu;
const GOES_AHEAD = /^(?:yes|approved?|proceed|accept(?:ed)?|allow(?:ed)?)(?!\p{L})/iu;

function labelSays(question: Question, row: number, words: RegExp): boolean {
  const label = choicesOf(question)[row]?.label ?? "";
  return words.test(label.replace(DECORATION, ""));
}

/** The rows whose choice is certainly an approval. */
export function approvingRows(question: Question): number[] {
  const rows = [...choicesOf(question).keys()];
  if (question.verdict) return rows.filter((row) => !labelSays(question, row, NO));
  if (kindOf(question).input !== "one") return [];
  const canRefuse = rows.some((row) => labelSays(question, row, NO) || labelSays(question, row, HOLDS_OFF));
  return canRefuse ? rows.filter((row) => labelSays(question, row, YES)) : [];
}

export function asksForApproval(question: Question): boolean {
  return approvingRows(question).length > 0;
}

export function isApproval(question: Question, draft: Draft): boolean {
  return draft.selected.length > 0 && approvingRows(question).some((row) => draft.selected.includes(row));
}

/** Whether a single choice says "go ahead" in so many words. Typing after it may well be a change of mind. */
export function saysGoAhead(question: Question, draft: Draft): boolean {
  return kindOf(question).input === "one" && draft.selected.some((row) => labelSays(question, row, GOES_AHEAD));
}

/**
 * Whether this answer to the question at `step` may be an approval. Labels come in any language and wording, so every
 * answer to a select of two options counts. The rows of a list are told only by their words.
 */
export function mayApprove(questions: Question[], step: number, draft: Draft): boolean {
  const question = questions[step];
  if (!question || (draft.selected.length === 0 && !draft.other)) return false;
  if (isApproval(question, draft)) return true;
  if (draft.selected.some((row) => labelSays(question, row, STARTS_WITH_YES))) return true;
  const isEitherOr = question.type === "select" && question.options.length === 2;
  if (!isEitherOr && !saysGoAhead(question, draft)) return false;
  return !findLists(questions).some(({ first, last }) => first <= step && step <= last);
}

/** Whether the model may take these answers as leave to go ahead. A pick such as No or Revise certainly gives none. */
export function mayGoAhead(questions: Question[], drafts: Draft[]): boolean {
  return questions.some((question, step) => {
    const draft = drafts[step] ?? BLANK;
    const refuses = (row: number): boolean =>
      [NO, HOLDS_OFF, ASKS_FOR_WORK].some((words) => labelSays(question, row, words));
    const isRefusal = draft.selected.length > 0 && !draft.other && draft.selected.every(refuses);
    return mayApprove(questions, step, draft) && !isRefusal;
  });
}

/** What a timeout may report: the questions that the user completed, but nothing that may approve. The rest are blank. */
export function completedDrafts(questions: Question[], drafts: Draft[]): Draft[] {
  return questions.map((_, step) => {
    const draft = drafts[step] ?? BLANK;
    return draft.state === "open" || mayApprove(questions, step, draft) ? BLANK : { ...draft, images: [] };
  });
}

/** Marks the question of a one-question ask with a document. Call it once the file has been read. */
export function withVerdict(questionnaire: Questionnaire): Questionnaire {
  const [question, ...others] = questionnaire.questions;
  if (!question || others.length > 0 || !hasDocument(questionnaire)) return questionnaire;
  return { ...questionnaire, questions: [{ ...question, verdict: true }] };
}
