// Which questions share a screen. In a list, `step` is the row that the user is on, and each row is still a question.
import { askedSteps } from "../ask/asked.ts";
import type { Span } from "../ask/lists.ts";
import { listAt, type Steps } from "./state.ts";

export function screenAt(steps: Steps, step: number = steps.step): Span {
  return listAt(steps, step) ?? { first: step, last: step };
}

export function stepsOf({ first, last }: Span): number[] {
  return Array.from({ length: last - first + 1 }, (_, row) => first + row);
}

/** The screens whose questions are asked. The recap is not among them. */
export function screensOf(steps: Steps): Span[] {
  return askedSteps(steps).flatMap((step) => {
    const screen = screenAt(steps, step);
    return screen.first === step ? screen : [];
  });
}
