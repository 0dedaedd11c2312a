// Turns text that has lost its place into entries of Unsent.

import { isWritten, sortedComments, wordsIn } from "../review/comments.ts";
import type { Comment } from "../review/schema.ts";
import { excerpt } from "../text/excerpt.ts";
import { type AskDrafts, blankDraft, typedText } from "./draft.ts";
import { keyOf } from "./edits.ts";
import { type Question, titleOf } from "./question.ts";
import type { Change, Unsent } from "./schema.ts";

export function unsentComment(reason: string, id: string, comment: Comment): Unsent {
  const { text, replacement, ...passage } = comment;
  const suggestion = replacement !== undefined && { suggestion: { text, replacement } };
  return { reason, text: wordsIn(comment), into: { field: "comment", passage, id, ...suggestion } };
}

/** The entry that keeps a change's text. Undefined if the change holds no text of the user's. */
export function unsentChange(reason: string, change: Change): Unsent | undefined {
  if (change.field === "comment")
    return change.value && isWritten(change.value) ? unsentComment(reason, change.of, change.value) : undefined;
  if (typeof change.value !== "string" || !change.value.trim()) return undefined;
  if (change.field === "reply") return { reason, text: change.value, into: { field: "reply" } };
  return change.field === "text" || change.field === "note"
    ? { reason, text: change.value, into: { field: change.field, step: change.of } }
    : undefined;
}

/** How a reason names the field of a change. With `questions` it quotes the question, for text that outlasts its ask. */
export function subjectOf({ field, of }: Change, questions: Question[] = []): string {
  if (field === "reply") return "Your reply";
  if (typeof of !== "number") return "Your comment";
  const question = questions[of] ? `“${excerpt(titleOf(questions[of]), 60)}”` : `question ${of + 1}`;
  return field === "note" ? `Your note on ${question}` : `Your answer to ${question}`;
}

/** Every text in the drafts, as the change that would write it. */
export function textsIn(questions: Question[], { drafts, reply, comments }: AskDrafts): Change[] {
  const answers = questions.flatMap((question, of): Change[] => {
    const draft = drafts[of] ?? blankDraft(question);
    return [
      { field: "text", of, value: typedText(question, draft) },
      { field: "note", of, value: draft.note },
    ];
  });
  const remarks = sortedComments(comments).map(([of, value]): Change => ({ field: "comment", of, value }));
  return [...answers, ...remarks, { field: "reply", of: 0, value: reply } as const].filter((text) =>
    unsentChange("", text),
  );
}

/** The id of the entry that keeps what a field held when its ask ended. */
export function leftoverId(askId: string, change: Change): string {
  return `u${askId} ${keyOf(change)}`;
}
