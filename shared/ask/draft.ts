import type { Choice, Draft } from "../kinds/draft.ts";
import { choicesOf, kindOf, otherRow } from "../kinds/index.ts";
import type { Comments, Resolved, Viewed } from "../review/schema.ts";
import { askedSteps } from "./asked.ts";
import type { Question } from "./question.ts";
import type { Unsent } from "./schema.ts";

/** All that the user has chosen and written for one ask. */
export interface AskDrafts {
  drafts: Draft[];
  /** The draft of Reply instead. */
  reply: string;
  comments: Comments;
  viewed: Viewed;
  resolved: Resolved;
  /** By id, oldest first. */
  unsent: Record<string, Unsent>;
}

export function blankDraft(question: Question): Draft {
  return kindOf(question).blank(question);
}

export function blankDrafts(questions: Question[]): AskDrafts {
  return { drafts: questions.map(blankDraft), reply: "", comments: {}, viewed: {}, resolved: {}, unsent: {} };
}

export function choiceOf({ state, selected, other }: Choice): Choice {
  return { state, selected, other };
}

/** The user's own words, where they count toward the answer. */
export function customText(question: Question, draft: Draft): string {
  return (kindOf(question).input === "typed" || draft.other) && draft.text.trim() ? draft.text : "";
}

/**
 * Whether the text is only the model's prefill. On a text question `other` marks a prefill that the user accepted in an
 * earlier ask, and that is therefore their own answer.
 */
function isPrefill(question: Question, draft: Draft): boolean {
  return !draft.other && draft.text === blankDraft(question).text;
}

/** Text that the user wrote, chosen or not, and that may be shown again. An untouched prefill is the model's. */
export function typedText(question: Question, draft: Draft): string {
  return !kindOf(question).local && draft.text.trim() && !isPrefill(question, draft) ? draft.text : "";
}

export function hasAnswer(question: Question, draft: Draft): boolean {
  return kindOf(question).isComplete(draft);
}

/** An answer that is more than the model's prefill, and that the user has not committed. */
export function isUnfinished(question: Question, draft: Draft): boolean {
  if (draft.state !== "open" || !hasAnswer(question, draft)) return false;
  return kindOf(question).input !== "typed" || draft.images.length > 0 || !isPrefill(question, draft);
}

/** Whether the user has chosen, written or attached anything. */
export function isTouched(question: Question, draft: Draft): boolean {
  const chosen = draft.state !== "open" || draft.selected.length > 0 || draft.images.length > 0;
  if (chosen || draft.note.trim() !== "" || typedText(question, draft) !== "") return true;
  return draft.text.trim() !== blankDraft(question).text.trim();
}

/** Whether cancelling would throw away anything that the user did. */
export function hasDrafts(questions: Question[], { drafts, reply, comments }: AskDrafts): boolean {
  const touched = questions.some((question, index) => isTouched(question, drafts[index] ?? blankDraft(question)));
  return touched || reply.trim() !== "" || Object.keys(comments).length > 0;
}

/** Indexes of the questions that are asked, and that the user has not committed. */
export function openQuestions(questions: Question[], drafts: Draft[]): number[] {
  return askedSteps({ questions, drafts }).filter((index) => drafts[index]?.state === "open");
}

export function isChosen(question: Question, draft: Draft, row: number): boolean {
  return row === otherRow(question) ? draft.other : draft.selected.includes(row);
}

/** Writing in Other chooses it. */
export function withText(question: Question, draft: Draft, text: string): Draft {
  const { input } = kindOf(question);
  return {
    ...draft,
    state: "open",
    selected: input === "several" ? draft.selected : [],
    other: input !== "typed",
    text,
  };
}

/** Skip and You decide drop the choice and keep the words. */
export function withoutChoice(draft: Draft, state: Exclude<Draft["state"], "answered">): Draft {
  return { ...draft, state, selected: [], other: false };
}

export function committed(question: Question, draft: Draft): Draft {
  return { ...kindOf(question).settle(question, draft), state: "answered" };
}

const ANSWER_CHARS = 100_000;

/** Over-long text stays in the draft, so that the user can cut it down; it only cannot be sent. */
export function lengthProblem(...texts: string[]): string | undefined {
  const excess = Math.max(0, ...texts.map((text) => text.length)) - ANSWER_CHARS;
  return excess > 0 ? `Too long by ${excess} characters: the limit is 100,000.` : undefined;
}

/** Why this draft cannot be sent as it stands. */
export function sendProblem(question: Question, draft: Draft): string | undefined {
  if (isUnfinished(question, draft)) return "Finish or skip this answer first.";
  return lengthProblem(draft.state === "answered" ? customText(question, draft) : "", draft.note);
}

/** Whether a user could have made this choice. */
export function isPossible(question: Question, choice: Choice): boolean {
  const { selected, other } = choice;
  const choices = choicesOf(question).length;
  if (new Set(selected).size < selected.length || selected.some((row) => row < 0 || row >= choices)) return false;
  const takesOwnWords = otherRow(question) !== undefined || kindOf(question).input === "typed";
  return (!other || takesOwnWords) && kindOf(question).accepts(choice);
}

/** The drafts as they are sent: every question that is still open becomes skipped. */
export function sealDrafts(drafts: Draft[]): Draft[] {
  return drafts.map((draft) => (draft.state === "open" ? withoutChoice(draft, "skipped") : draft));
}
