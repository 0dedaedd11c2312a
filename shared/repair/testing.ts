// Helpers that this folder's tests share.
import type { Question, Questionnaire } from "../ask/question.ts";
import { repairArguments } from "./index.ts";

export function first(question: unknown): Question | undefined {
  return repairArguments({ questions: [question] }).questions[0];
}

export function labels(question: unknown): string[] | undefined {
  return first(question)?.options.map((option) => option.label);
}

/** Everything that a surface puts before the user. */
export function shownText({ context, questions, replies = [] }: Questionnaire): string {
  const texts = questions.flatMap((question) => [
    [question.question, question.header, question.context, question.placeholder, question.default],
    ...question.options.map((option) => [option.label, option.description, option.preview]),
  ]);
  return [context, ...texts.flat(), ...replies.map(({ text }) => text)].join("\n");
}
