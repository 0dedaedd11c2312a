import { type AskDrafts, blankDraft, customText, typedText } from "../ask/draft.ts";
import { numberOf, type Question, titleOf } from "../ask/question.ts";
import type { Draft } from "../kinds/draft.ts";
import { choicesOf, kindOf } from "../kinds/index.ts";
import { sortedComments } from "../review/comments.ts";
import type { Answer } from "./answer.ts";

export function toAnswer(question: Question, index: number, draft: Draft = blankDraft(question)): Answer {
  const answered = draft.state === "answered";
  const choices = choicesOf(question);
  const chosen = answered ? draft.selected.flatMap((row) => choices[row] ?? []) : [];
  const { local, ordered } = kindOf(question);
  const custom = answered && !local ? customText(question, draft) : "";
  return {
    id: question.id ?? String(numberOf(question, index)),
    question: question.question,
    type: question.type,
    state: draft.state === "open" ? "unanswered" : draft.state,
    values: chosen.map((option) => option.value ?? option.label),
    labels: chosen.map((option) => option.label),
    ...(custom && { custom }),
    ...(answered && ordered && { ranked: true }),
    ...(answered && local && { secret: true }),
    ...(draft.note.trim() && { note: draft.note }),
    ...(draft.images.length > 0 && { images: draft.images.length }),
  };
}

export function notAsked(question: Question, index: number): Answer {
  return { ...toAnswer(question, index), state: "skipped", asked: false };
}

/**
 * Unsent drafts as plain text that the user can copy. It holds what they wrote, and with `choices` also what they
 * chose.
 */
export function describeDrafts(questions: Question[], { drafts, reply, comments }: AskDrafts, choices = true): string {
  const answers = questions.flatMap((question, index) => {
    const draft = drafts[index] ?? blankDraft(question);
    const { labels } = toAnswer(question, index, { ...draft, state: "answered" });
    const lines = [
      choices && labels.join(", "),
      typedText(question, draft),
      draft.note.trim() && `Note: ${draft.note}`,
    ];
    return lines.some(Boolean) ? [titleOf(question), ...lines].filter(Boolean).join("\n") : [];
  });
  const remarks = sortedComments(comments).map(([, { quote, text }]) => `> ${quote}\n${text}`);
  return [...answers, ...remarks, ...(reply.trim() ? [`Reply instead\n${reply}`] : [])].join("\n\n");
}
