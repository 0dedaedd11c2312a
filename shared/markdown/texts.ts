import { bodyOf, type Question } from "../kinds/question.ts";

/** Every text of an ask that is shown as markdown. */
export function markdownTexts({ questions, context }: { questions: Question[]; context?: string }): string[] {
  const texts = questions.flatMap((question) => [
    bodyOf(question),
    question.context,
    ...question.options.flatMap((option) => [option.description, option.preview]),
  ]);
  return [context, ...texts].flatMap((text) => text || []);
}
