import { choicesOf, LIMITS, offersOther, otherRow, type Question } from "./question.ts";
import { cleanText, excerpt } from "./text.ts";

/** `open` until the user moves on from the question. `delegated` is You decide. */
export type DraftState = "open" | "answered" | "skipped" | "delegated";

/** Names an image. Its bytes travel once, apart from the draft. */
export interface Attachment {
  id: string;
  name: string;
}

/** What the user has done to one question so far. */
export interface Draft {
  state: DraftState;
  /** Indexes into `choicesOf(question)`, ascending. */
  selected: number[];
  /** Whether Other is chosen. Its text outlives the choice, so that browsing loses nothing. */
  other: boolean;
  /** The answer to a text question, or the text of Other. */
  text: string;
  note: string;
  images: Attachment[];
}

/** Reply instead is drafted like one more text question, in the slot after the last real one. */
export const REPLY: Question = { question: "Reply instead", type: "text", options: [] };

/** The question that owns each draft. */
export function slotsOf(questions: Question[]): Question[] {
  return [...questions, REPLY];
}

export function blankDraft(question: Question): Draft {
  const text = question.type === "text" ? (question.default ?? "") : "";
  return { state: "open", selected: [], other: false, text, note: "", images: [] };
}

/** The user's own words, where they count toward the answer. */
export function customText(question: Question, draft: Draft): string {
  return (question.type === "text" || draft.other) && draft.text.trim() ? draft.text : "";
}

/** Text that the user wrote, chosen or not. An untouched prefill is the model's. */
export function typedText(question: Question, draft: Draft): string {
  return draft.text.trim() && draft.text !== blankDraft(question).text ? draft.text : "";
}

export function hasAnswer(question: Question, draft: Draft): boolean {
  if (draft.selected.length > 0 || customText(question, draft)) return true;
  return draft.images.length > 0 && (question.type === "text" || draft.other);
}

/** An answer of the user's own making that they have not yet moved on from. */
export function isUnfinished(question: Question, draft: Draft): boolean {
  if (draft.state !== "open" || !hasAnswer(question, draft)) return false;
  return question.type !== "text" || draft.images.length > 0 || typedText(question, draft) !== "";
}

/** Whether cancelling would throw away anything that the user did. */
export function hasDrafts(questions: Question[], drafts: Draft[]): boolean {
  return slotsOf(questions).some((question, index) => {
    const draft = drafts[index] ?? blankDraft(question);
    const chosen = draft.state !== "open" || draft.selected.length > 0 || draft.images.length > 0;
    return chosen || draft.note.trim() !== "" || typedText(question, draft) !== "";
  });
}

/** Indexes of the questions that the user has not moved on from. */
export function openQuestions(questions: Question[], drafts: Draft[]): number[] {
  return questions.flatMap((_, index) => (drafts[index]?.state === "open" ? index : []));
}

export function isChosen(question: Question, draft: Draft, row: number): boolean {
  return row === otherRow(question) ? draft.other : draft.selected.includes(row);
}

/** Chooses a row, or toggles it in a multiselect. */
export function withRow(question: Question, draft: Draft, row: number): Draft {
  const isOther = row === otherRow(question);
  if (question.type !== "multiselect")
    return { ...draft, state: "open", selected: isOther ? [] : [row], other: isOther };
  if (isOther) return { ...draft, state: "open", other: !draft.other };
  const rest = draft.selected.filter((chosen) => chosen !== row);
  const selected = rest.length < draft.selected.length ? rest : [...rest, row].sort((a, b) => a - b);
  return { ...draft, state: "open", selected };
}

/** Writing in Other chooses it. */
export function withText(question: Question, draft: Draft, text: string): Draft {
  const selected = question.type === "multiselect" ? draft.selected : [];
  return { ...draft, state: "open", selected, other: question.type !== "text", text };
}

/** Skip and You decide drop the choice and keep the words. */
export function withoutChoice(draft: Draft, state: Exclude<DraftState, "answered">): Draft {
  return { ...draft, state, selected: [], other: false };
}

/** Over-long text stays in the draft, so that the user can cut it down; it only cannot be sent. */
export function lengthProblem(question: Question, draft: Draft): string | undefined {
  const text = draft.state === "skipped" || draft.state === "delegated" ? "" : customText(question, draft);
  const excess = Math.max(text.length, draft.note.length) - LIMITS.answerChars;
  return excess > 0 ? `Too long by ${excess} characters: the limit is 100,000.` : undefined;
}

/** Checks a draft from outside against its question. Returns it cleaned, or nothing if no user could have made it. */
export function acceptDraft(question: Question, draft: Draft): Draft | undefined {
  const selected = [...new Set(draft.selected)].sort((a, b) => a - b);
  const choices = choicesOf(question).length;
  if (!selected.every((row) => Number.isInteger(row) && row >= 0 && row < choices)) return undefined;
  if (question.type !== "multiselect" && selected.length + Number(draft.other) > 1) return undefined;
  if (draft.other && !offersOther(question)) return undefined;
  if (draft.state === "delegated" && question.type === "confirm") return undefined;
  const accepted: Draft = {
    state: draft.state,
    selected,
    other: draft.other,
    text: cleanText(draft.text),
    note: cleanText(draft.note),
    images: draft.images.map(({ id, name }) => ({ id, name: excerpt(name, 120) })),
  };
  return accepted.state === "answered" && !hasAnswer(question, accepted) ? { ...accepted, state: "open" } : accepted;
}

/** What a send carries: one draft a question, with those left open as skipped. */
export function sealDrafts(questions: Question[], drafts: Draft[]): Draft[] {
  return drafts
    .slice(0, questions.length)
    .map((draft) => (draft.state === "open" ? withoutChoice(draft, "skipped") : draft));
}
