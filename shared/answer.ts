import { blankDraft, customText, type Draft, typedText } from "./draft.ts";
import { choicesOf, type Question, type QuestionType, titleOf } from "./question.ts";
import { count } from "./text.ts";

export type Status = "answered" | "cancelled" | "timed_out" | "aborted" | "unavailable";

/** One question and what came of it. Stored in sessions and returned by the public API. */
export interface Answer {
  /** The question's own id, or its position from 1. */
  id: string;
  question: string;
  type: QuestionType;
  /** `delegated` is You decide. `unconfirmed` is a draft at a timeout, which the user never sent. */
  state: "answered" | "skipped" | "delegated" | "unconfirmed" | "unanswered";
  /** The chosen options' values, or their labels where they have none. A confirm gives `yes` or `no`. */
  values: string[];
  labels: string[];
  /** The answer to a text question, or the text of Other. */
  custom?: string;
  note?: string;
  /** How many images are attached. */
  images?: number;
}

export function toAnswer(question: Question, index: number, draft: Draft = blankDraft(question)): Answer {
  const answered = draft.state === "answered";
  const choices = choicesOf(question);
  const chosen = answered ? draft.selected.flatMap((row) => choices[row] ?? []) : [];
  const custom = answered ? customText(question, draft) : "";
  return {
    id: question.id ?? String(index + 1),
    question: question.question,
    type: question.type,
    state: draft.state === "open" ? "unanswered" : draft.state,
    values: chosen.map((option) => option.value ?? option.label),
    labels: chosen.map((option) => option.label),
    ...(custom && { custom }),
    ...(draft.note.trim() && { note: draft.note }),
    ...(draft.images.length > 0 && { images: draft.images.length }),
  };
}

const NO_ANSWER = { skipped: "Skipped", delegated: "You decide", unanswered: "Not answered" } as const;

/** The answer for a person to read, without its note. */
export function describeAnswer(answer: Answer): string {
  const given = [...answer.labels, ...(answer.custom ? [answer.custom] : [])].join(", ");
  const text = answer.state === "answered" || answer.state === "unconfirmed" ? given : NO_ANSWER[answer.state];
  const images = answer.images ? `(${count(answer.images, "image")})` : "";
  return [text, images, answer.state === "unconfirmed" ? "(unconfirmed)" : ""].filter(Boolean).join(" ");
}

/** Everything that the user chose or wrote, as plain text to copy when it could not be sent. */
export function describeDrafts(slots: Question[], drafts: Draft[]): string {
  const blocks = slots.flatMap((question, index) => {
    const draft = drafts[index] ?? blankDraft(question);
    const { labels } = toAnswer(question, index, { ...draft, state: "answered" });
    const lines = [labels.join(", "), typedText(question, draft), draft.note.trim() && `Note: ${draft.note}`];
    return lines.some(Boolean) ? [titleOf(question), ...lines].filter(Boolean).join("\n") : [];
  });
  return blocks.join("\n\n");
}
