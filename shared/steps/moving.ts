import {
  blankDrafts,
  choiceOf,
  committed,
  customText,
  hasAnswer,
  isUnfinished,
  lengthProblem,
  openQuestions,
  sendProblem,
  typedText,
  withoutChoice,
  withText,
} from "../draft.ts";
import { choicesOf, kindOf } from "../kinds/index.ts";
import { pickMatch } from "./choosing.ts";
import { withOffer } from "./offers.ts";
import { hasDigits } from "./rows.ts";
import { arrive, current, lastStep, markDeliberate, onReview, restingField, type Steps, withDraft } from "./state.ts";

/** Puts back the answer that the question had when it was opened. Text that this replaces is offered. */
function putBack(steps: Steps): Steps {
  const { question, draft } = current(steps);
  const earlier = steps.earlier[steps.step] ?? draft;
  const text = earlier.state === "answered" && customText(question, earlier) ? earlier.text : draft.text;
  const restored = withDraft(markDeliberate(steps, false), { ...draft, ...choiceOf(earlier), text });
  const typed = text === draft.text ? "" : typedText(question, draft);
  const into = { step: steps.step, field: "text" } as const;
  return typed
    ? withOffer(restored, { reason: `Taken back from answer ${steps.step + 1}`, text: typed, into })
    : restored;
}

/** Leaving without Enter: browsing changes no answer, and moving on commits what was picked or typed. */
function leave(steps: Steps, forward: boolean): Steps {
  if (onReview(steps)) return steps;
  const { question, draft } = current(steps);
  if (!steps.deliberate.includes(steps.step))
    return steps.earlier[steps.step]?.state === "open" ? steps : putBack(steps);
  const commits = forward && !kindOf(question).consent && isUnfinished(question, draft);
  return commits ? withDraft(steps, committed(question, draft)) : steps;
}

export function goTo(steps: Steps, target: number): Steps {
  const step = Math.max(0, Math.min(target, lastStep(steps)));
  return step === steps.step ? steps : arrive(leave(steps, step > steps.step), step);
}

/** Opens a question from the review. */
export function change(steps: Steps, step: number): Steps {
  return step < steps.questions.length ? { ...arrive(steps, step), fromReview: steps.review } : steps;
}

/** Sends, unless that would drop a half-made answer or break a limit. */
function send(steps: Steps): Steps {
  for (const step of steps.questions.keys()) {
    const { question, draft } = current(steps, step);
    const hint = sendProblem(question, draft);
    if (hint) return { ...change(steps, step), hint };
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

/** Whether Enter belongs to the search. A single choice reached by arrows has ended it. */
export function isSearching(steps: Steps): boolean {
  if (!steps.filter.trim() || steps.field === "text" || steps.field === "note") return false;
  return steps.cursor === null || kindOf(current(steps).question).input === "several";
}

/** Enter, or Next. */
export function next(steps: Steps): Steps {
  if (onReview(steps)) return steps.cursor === null ? send(steps) : change(steps, steps.cursor);
  if (isSearching(steps)) return pickMatch(steps);
  const { question, draft: held } = current(steps);
  // What shows in a focused box counts, also after a Skip.
  const draft = steps.field === "text" && held.text.trim() ? withText(question, held, held.text) : held;
  const tooLong = lengthProblem(draft.state === "open" ? customText(question, draft) : "", draft.note);
  if (tooLong) return { ...steps, hint: tooLong };
  if (draft.state !== "open") return advance(steps);
  if (hasAnswer(question, draft)) return advance(withDraft(steps, committed(question, draft)));
  if (restingField(steps) || draft.other) return { ...steps, field: "text", hint: "Type an answer, or skip." };
  // Leaving the note or filter makes the arrows and digits choose again.
  const keys = kindOf(question).input === "several" ? "↑ ↓ and Space" : "↑ ↓";
  return {
    ...steps,
    field: null,
    hint: `Nothing is chosen yet. Choose with ${hasDigits(question) ? "a digit" : keys}, or skip.`,
  };
}

/** Skip, or You decide, which consent does not have. */
export function pass(steps: Steps, state: "skipped" | "delegated"): Steps {
  const { question, draft } = current(steps);
  if (state === "delegated" && !isDelegable(steps)) return { ...steps, hint: "Only you can answer this." };
  return advance(withDraft(steps, withoutChoice(kindOf(question).local ? { ...draft, text: "" } : draft, state)));
}

export function isDelegable(steps: Steps): boolean {
  const { consent, local } = kindOf(current(steps).question);
  return !consent && !local;
}

/** Esc: back one layer. */
export function retreat(steps: Steps): Steps {
  if (steps.prompt) return { ...steps, prompt: null };
  const field = restingField(steps);
  if (steps.field && steps.field !== field) {
    return { ...steps, field, filter: steps.field === "filter" ? "" : steps.filter };
  }
  if (steps.filter) return { ...steps, filter: "" };
  if (onReview(steps) && steps.cursor !== null) return { ...steps, cursor: null };
  if (steps.fromReview) return arrive(putBack(steps), steps.questions.length);
  return steps.step === 0 ? { ...steps, prompt: { type: "cancel", confirmed: false } } : goTo(steps, steps.step - 1);
}

/** What accepting the recommendations would choose for a question. Consent is never among it. */
export function recommendedRows(steps: Steps, step: number): number[] {
  const { question, draft } = current(steps, step);
  const { consent, input } = kindOf(question);
  if (consent || draft.state !== "open" || hasAnswer(question, draft)) return [];
  const rows = choicesOf(question).flatMap((option, row) => (option.recommended ? row : []));
  return input === "one" ? rows.slice(0, 1) : rows;
}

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

/** Throws away what was restored. */
export function startOver(steps: Steps): Steps {
  return steps.restored ? arrive({ ...steps, ...blankDrafts(steps.questions), deliberate: [] }, 0) : steps;
}
