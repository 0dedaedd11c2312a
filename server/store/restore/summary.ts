import { askedSteps } from "../../../shared/ask/asked.ts";
import { type AskDrafts, isTouched, isUnfinished } from "../../../shared/ask/draft.ts";
import type { Question } from "../../../shared/ask/question.ts";
import { BLANK } from "../../../shared/kinds/kind.ts";
import { count } from "../../../shared/text/text.ts";

/** The one line that says what came back and what must be given again. It is read off the drafts themselves. */
export function summaryOf(questions: Question[], all: AskDrafts & { earlierAnswers: Record<number, string> }): string {
  const { drafts, reply, comments, earlierAnswers } = all;
  const having = (holds: typeof isTouched): number =>
    questions.filter((question, step) => holds(question, drafts[step] ?? BLANK)).length;
  const isAnswer: typeof isTouched = (question, draft) => isTouched(question, { ...draft, note: "" });
  const isOnlyNote: typeof isTouched = (question, draft) => isTouched(question, draft) && !isAnswer(question, draft);
  const answers = having(isAnswer);
  const notes = having(isOnlyNote);
  const open = having(isUnfinished);
  const remarks = Object.keys(comments).length;
  const back = [
    answers > 0 && count(answers, "answer") + (open > 0 ? ` (${open} to confirm)` : ""),
    notes > 0 && count(notes, "note"),
    remarks > 0 && count(remarks, "comment"),
    reply.trim() && "your reply",
  ].filter(Boolean);
  const again = askedSteps({ questions, drafts }).flatMap((step, at) =>
    earlierAnswers[step] && drafts[step]?.state === "open" ? at + 1 : [],
  );
  const numbers =
    again.length > 5 ? count(again.length, "question") : `question${again.length > 1 ? "s" : ""} ${again.join(", ")}`;
  const sentences = [
    back.length > 0 && `Restored: ${back.join(", ")}.`,
    again.length > 0 && `Answer again: ${numbers}.`,
  ];
  return sentences.filter(Boolean).join(" ");
}
