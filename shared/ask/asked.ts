// Which questions are asked, given the answers so far. One that is not keeps its draft, in case it returns.

import type { Draft } from "../kinds/draft.ts";
import { choicesOf } from "../kinds/index.ts";
import { numberOf, type Question } from "./question.ts";

interface Answering {
  questions: Question[];
  drafts: Draft[];
}

/** Their indexes. Only a committed answer opens a follow-up, so browsing opens none. */
export function askedSteps({ questions, drafts }: Answering): number[] {
  const answers = new Map<number, (string | undefined)[]>();
  return questions.flatMap((question, step) => {
    const { when } = question;
    if (when && !when.is.some((label) => answers.get(when.question)?.includes(label))) return [];
    const draft = drafts[step];
    const rows = draft?.state === "answered" ? draft.selected : [];
    const labels = rows.map((row) => choicesOf(question)[row]?.label);
    answers.set(numberOf(question, step), labels);
    return step;
  });
}

/** The number that the user knows a question by: its position, from 1, among those asked. */
export function positionOf(all: Answering, step: number): number {
  return askedSteps(all).filter((asked) => asked < step).length + 1;
}
