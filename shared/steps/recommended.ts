import { asksForApproval, mayApprove } from "../ask/approval.ts";
import { askedSteps } from "../ask/asked.ts";
import { hasAnswer } from "../ask/draft.ts";
import { choicesOf, kindOf } from "../kinds/index.ts";
import { current, type Steps } from "./state.ts";

/** What accepting the recommendations would choose for a question. It gives no ranking, and nothing that may approve. */
export function recommendedRows(steps: Steps, step: number): number[] {
  const { question, draft } = current(steps, step);
  const { ordered, input } = kindOf(question);
  if (asksForApproval(question) || ordered || draft.state !== "open" || hasAnswer(question, draft)) return [];
  const rows = choicesOf(question).flatMap((option, row) => (option.recommended ? row : []));
  const selected = input === "one" ? rows.slice(0, 1) : rows;
  return mayApprove(steps.questions, step, { ...draft, selected }) ? [] : selected;
}

export function countRecommended(steps: Steps): number {
  return askedSteps(steps).filter((step) => recommendedRows(steps, step).length > 0).length;
}

/** A follow-up that this opens stays open, since the recap did not show it. */
export function acceptRecommended(steps: Steps): Steps {
  const asked = askedSteps(steps);
  const drafts = steps.drafts.map((draft, step) => {
    const selected = asked.includes(step) ? recommendedRows(steps, step) : [];
    return selected.length > 0 ? { ...draft, state: "answered" as const, selected, other: false } : draft;
  });
  return { ...steps, drafts };
}
