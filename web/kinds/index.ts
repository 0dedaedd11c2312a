import { isLongList, type QuestionType } from "../../shared/ask/question.ts";
import type { OwnKeys } from "../../shared/steps/reduce.ts";
import { listAt } from "../../shared/steps/screens.ts";
import type { Steps } from "../../shared/steps/state.ts";
import { fetchRare, rare } from "./fetch-rare.ts";
import { multiselect } from "./multiselect.tsx";
import { select } from "./select.tsx";
import { text } from "./text.tsx";
import type { View } from "./view.ts";

/** A rare view is undefined until it has been fetched. */
export const VIEWS: Record<QuestionType, () => View | undefined> = {
  text: () => text,
  confirm: () => select,
  select: () => select,
  multiselect: () => multiselect,
  rank: () => rare.value?.rank,
  secret: () => rare.value?.secret,
};

/** Whether this question cannot be shown until `rare` has arrived. */
export function isMissing(steps: Steps, step: number = steps.step): boolean {
  const question = steps.questions[step];
  if (!question || rare.value) return false;
  return !VIEWS[question.type]() || isLongList(question) || listAt(steps, step) !== undefined;
}

/** As soon as an ask needs it at any step, so that it can be answered offline. */
export function fetchRareFor(steps: Steps): void {
  if (steps.questions.some((_, step) => isMissing(steps, step))) void fetchRare();
}

/** No key answers a question that is not on screen. */
export const ownKeys: OwnKeys = (steps, action) =>
  isMissing(steps) && ["key", "paste", "move", "next"].includes(action.type)
    ? steps
    : rare.value?.ownKeys(steps, action);
