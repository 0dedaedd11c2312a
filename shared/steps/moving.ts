import { hasAnswer, isUnfinished, lengthProblem, openQuestions, withoutChoice } from "../draft.ts";
import { choicesOf } from "../question.ts";
import { arrive, current, lastStep, onReview, type Steps, withDraft } from "./state.ts";

/** Jumps to a step. Moving on makes an answer of what was chosen or typed; going back leaves it open. */
export function goTo(steps: Steps, target: number): Steps {
  const step = Math.max(0, Math.min(target, lastStep(steps)));
  if (step === steps.step) return steps;
  const { question, draft } = current(steps);
  const finishes = step > steps.step && isUnfinished(question, draft);
  return arrive(finishes ? withDraft(steps, { ...draft, state: "answered" }) : steps, step);
}

/** Opens a question from the review. */
export function change(steps: Steps, step: number): Steps {
  return step < steps.questions.length ? { ...arrive(steps, step), fromReview: true } : steps;
}

/** Sends, unless that would drop a half-made answer or break a limit. */
function send(steps: Steps): Steps {
  for (const step of steps.questions.keys()) {
    const { question, draft } = current(steps, step);
    const hint = isUnfinished(question, draft) ? "Finish or skip this answer first." : lengthProblem(question, draft);
    if (hint) return { ...arrive(steps, step), fromReview: steps.review, hint };
  }
  return { ...steps, ending: "send" };
}

/** Whether finishing this step sends the answers. */
export function sendsNext(steps: Steps): boolean {
  if (steps.review) return onReview(steps);
  const last = steps.questions.length - 1;
  return steps.step === last && openQuestions(steps.questions, steps.drafts).every((step) => step === last);
}

function advance(steps: Steps): Steps {
  if (sendsNext(steps)) return send(steps);
  if (steps.fromReview) return arrive(steps, steps.questions.length);
  if (steps.review || steps.step < steps.questions.length - 1) return arrive(steps, steps.step + 1);
  const step = openQuestions(steps.questions, steps.drafts)[0] ?? 0;
  return { ...arrive(steps, step), hint: "This question is still open." };
}

export function next(steps: Steps): Steps {
  if (onReview(steps)) return steps.cursor === null ? send(steps) : change(steps, steps.cursor);
  const { question, draft } = current(steps);
  const tooLong = lengthProblem(question, draft);
  if (tooLong) return { ...steps, hint: tooLong };
  if (draft.state !== "open") return advance(steps);
  if (hasAnswer(question, draft)) return advance(withDraft(steps, { ...draft, state: "answered" }));
  if (question.type === "text" || draft.other) return { ...steps, field: "text", hint: "Type an answer, or skip." };
  // Leaving the note or filter makes the arrows and digits choose again.
  return { ...steps, field: null, hint: "Nothing is chosen yet. Choose with ↑ ↓ or a digit." };
}

/** Skip, or You decide, which a confirm does not have. */
export function pass(steps: Steps, state: "skipped" | "delegated"): Steps {
  const { question, draft } = current(steps);
  if (onReview(steps)) return steps;
  if (state === "delegated" && question.type === "confirm") return { ...steps, hint: "Only you can confirm this." };
  return advance(withDraft(steps, withoutChoice(draft, state)));
}

/** Esc: back one layer. */
export function retreat(steps: Steps): Steps {
  if (steps.prompt) return { ...steps, prompt: null };
  const base = !onReview(steps) && current(steps).question.type === "text" ? "text" : null;
  if (steps.field && steps.field !== base) {
    return { ...steps, field: base, filter: steps.field === "filter" ? "" : steps.filter };
  }
  if (steps.filter) return { ...steps, filter: "" };
  if (steps.fromReview) return goTo(steps, steps.questions.length);
  return steps.step === 0 ? { ...steps, prompt: "cancel" } : goTo(steps, steps.step - 1);
}

function recommendedRows(steps: Steps, step: number): number[] {
  const { question, draft } = current(steps, step);
  if (question.type === "confirm" || draft.state !== "open" || hasAnswer(question, draft)) return [];
  const rows = choicesOf(question).flatMap((option, row) => (option.recommended ? row : []));
  return question.type === "select" ? rows.slice(0, 1) : rows;
}

/** How many unanswered choices have a recommendation. A confirm never counts. */
export function countRecommended(steps: Steps): number {
  return steps.questions.filter((_, step) => recommendedRows(steps, step).length > 0).length;
}

export function acceptRecommended(steps: Steps): Steps {
  const drafts = steps.drafts.map((draft, step) => {
    const selected = recommendedRows(steps, step);
    return selected.length > 0 ? { ...draft, state: "answered" as const, selected, other: false } : draft;
  });
  return { ...steps, drafts };
}
