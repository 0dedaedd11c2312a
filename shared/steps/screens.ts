// Which questions share a screen. In a list, `step` is the row that the user is on, and each row is still a question.
import { askedSteps } from "../ask/asked.ts";
import { hasPreviews, type Question } from "../ask/question.ts";
import { kindOf } from "../kinds/index.ts";
import type { Steps } from "./state.ts";

/** The indexes of the questions on one screen. Several are a list. */
export interface Span {
  first: number;
  last: number;
}

const MIN_ROWS = 4;
const MAX_LABELS = 5;

/** Equal for the rows of one list, which the same `when` shows and hides together. */
function listKey(question: Question): string | undefined {
  const fits = kindOf(question).listed && question.options.length <= MAX_LABELS && !hasPreviews(question);
  return fits ? JSON.stringify([question.when, question.options.map(({ label }) => label)]) : undefined;
}

export function findLists(questions: Question[]): Span[] {
  const keys = questions.map(listKey);
  let first = 0;
  return keys.flatMap((key, last) => {
    if (key !== keys[last - 1]) first = last;
    return key && key !== keys[last + 1] && last - first + 1 >= MIN_ROWS ? { first, last } : [];
  });
}

export function listAt(steps: Steps, step: number = steps.step): Span | undefined {
  return steps.lists.find(({ first, last }) => first <= step && step <= last);
}

export function screenAt(steps: Steps, step: number = steps.step): Span {
  return listAt(steps, step) ?? { first: step, last: step };
}

export function stepsOf({ first, last }: Span): number[] {
  return Array.from({ length: last - first + 1 }, (_, row) => first + row);
}

/** Those that are asked, without the review. */
export function screensOf(steps: Steps): Span[] {
  return askedSteps(steps).flatMap((step) => {
    const screen = screenAt(steps, step);
    return screen.first === step ? screen : [];
  });
}
