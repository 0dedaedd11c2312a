// What the review says, on every surface.

import { isUnfinished, openQuestions } from "../ask/draft.ts";
import type { Draft } from "../ask/schema.ts";
import { choicesOf, kindOf } from "../kinds/index.ts";
import { describeAnswer } from "../result/answer.ts";
import { toAnswer } from "../result/to-answer.ts";
import { count } from "../text/text.ts";
import { recommendedRows } from "./recommended.ts";
import { current, type Steps } from "./state.ts";

/** A question's answer, without its note. */
export function reviewLine(steps: Steps, step: number): { state: Draft["state"]; text: string } {
  const { question, draft } = current(steps, step);
  const { state } = draft;
  if (isUnfinished(question, draft)) {
    const picked = kindOf(question).input === "one" && choicesOf(question)[draft.selected[0] ?? -1]?.label;
    return { state, text: `Still open: ${picked ? `open it, and Enter confirms ${picked}` : "finish or skip it"}` };
  }
  const text = describeAnswer(toAnswer(question, step, draft));
  const recommended = recommendedRows(steps, step).map((row) => choicesOf(question)[row]?.label);
  return { state, text: recommended.length > 0 ? `${text} (recommended: ${recommended.join(", ")})` : text };
}

/** What sending now would do with the open questions. */
export function reviewWarning(steps: Steps): string {
  const open = openQuestions(steps.questions, steps.drafts).map((step) => current(steps, step));
  const unfinished = open.filter(({ question, draft }) => isUnfinished(question, draft)).length;
  const blank = open.length - unfinished;
  const sentences = [
    unfinished > 0 && `${count(unfinished, "answer")} ${unfinished === 1 ? "is" : "are"} still open.`,
    blank > 0 && `${count(blank, "unanswered question")} will be sent as skipped.`,
  ];
  return sentences.filter(Boolean).join(" ");
}
