import { asksForApproval, isApproval } from "../ask/approval.ts";
import { askedSteps, positionOf } from "../ask/asked.ts";
import {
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
} from "../ask/draft.ts";
import type { Draft } from "../kinds/draft.ts";
import { kindOf } from "../kinds/index.ts";
import { writtenComments } from "../review/comments.ts";
import { hasDigits } from "./rows.ts";
import { screenAt, screensOf, stepsOf } from "./screens.ts";
import {
  arrive,
  chosenRow,
  current,
  isDeliberate,
  lastStep,
  markDeliberate,
  onRecap,
  restingField,
  type Steps,
  withDraft,
} from "./state.ts";
import { withUnsent } from "./unsent.ts";

/** Puts back the answer that the question had when it was opened. Text that this replaces goes to Unsent. */
function putBack(steps: Steps): Steps {
  const { question, draft } = current(steps);
  const earlier = steps.earlier[steps.step] ?? draft;
  const text = earlier.state === "answered" && customText(question, earlier) ? earlier.text : draft.text;
  // A note that was written in place of the earlier choice may contradict that choice.
  const keepsNote = earlier.state === "open" || String(earlier.selected) === String(draft.selected);
  const note = keepsNote ? draft.note : earlier.note;
  const restored = withDraft(markDeliberate(steps, false), { ...draft, ...choiceOf(earlier), text, note });
  const reason = `Taken back from answer ${positionOf(steps, steps.step)}`;
  const takenBack = [
    ["text", text === draft.text ? "" : typedText(question, draft)],
    ["note", note === draft.note ? "" : draft.note.trim()],
  ] as const;
  return takenBack.reduce(
    (all, [field, typed]) =>
      typed ? withUnsent(all, { reason, text: typed, into: { step: steps.step, field } }) : all,
    restored,
  );
}

/**
 * Leaves the question without Enter. Moving forward commits what the user picked or typed, but not an option that they
 * only reached with the arrows.
 */
export function leave(steps: Steps, forward: boolean): Steps {
  if (onRecap(steps)) return steps;
  const { question, draft } = current(steps);
  if (!isDeliberate(steps)) {
    // An option that the arrows reached stays for the recap to ask about, but never an approval.
    const stays = steps.earlier[steps.step]?.state === "open" && !isApproval(question, draft);
    return stays ? steps : putBack(steps);
  }
  const commits = forward && !kindOf(question).consent && isUnfinished(question, draft);
  return commits ? withDraft(steps, committed(question, draft)) : steps;
}

/** Leaves this question, and goes to `target`. If `target` is not asked, it goes to the next question that is. */
export function goTo(steps: Steps, target: number): Steps {
  if (target === steps.step) return steps;
  const left = leave(steps, target > steps.step);
  const step = askedSteps(left).find((asked) => asked >= target) ?? lastStep(left);
  return step === steps.step ? steps : arrive(left, step);
}

/** Goes to the next screen, or to the one before. */
export function turn(steps: Steps, by: 1 | -1): Steps {
  const { first, last } = screenAt(steps);
  if (by > 0) return goTo(steps, last + 1);
  return goTo(steps, screensOf(steps).findLast((screen) => screen.first < first)?.first ?? steps.step);
}

/** Opens a question from the recap. */
export function change(steps: Steps, step: number): Steps {
  if (askedSteps(steps).includes(step)) return { ...arrive(steps, step), fromRecap: steps.hasRecap };
  return onRecap(steps) ? { ...steps, cursor: null } : steps;
}

/** Sends, unless that would drop a half-made answer or break a limit. */
function send(steps: Steps): Steps {
  for (const step of askedSteps(steps)) {
    const { question, draft } = current(steps, step);
    const problem = sendProblem(question, draft);
    if (problem)
      return {
        ...change(steps, step),
        hint: isUnfinished(question, draft) ? `${problem} Enter confirms it.` : problem,
      };
  }
  return { ...steps, endRequest: "send" };
}

/** Whether finishing this step sends the answers. It does not if its answer opens a follow-up. */
export function sendsNext(steps: Steps): boolean {
  if (steps.hasRecap) return onRecap(steps);
  const { question, draft } = current(steps);
  const done = withDraft(steps, committed(question, draft));
  return lastStep(done) <= screenAt(steps).last && openQuestions(done.questions, done.drafts).length === 0;
}

/** Leaves a screen that is finished. */
export function advance(steps: Steps): Steps {
  if (sendsNext(steps)) return send(steps);
  const open = openQuestions(steps.questions, steps.drafts);
  if (steps.fromRecap) {
    // A change can open follow-ups, which come before the recap.
    const followUp = open.find((step) => step > screenAt(steps).last && steps.questions[step]?.when);
    return followUp === undefined ? arrive(steps, steps.questions.length) : change(steps, followUp);
  }
  const following = askedSteps(steps).find((step) => step > screenAt(steps).last);
  if (following !== undefined || steps.hasRecap) return arrive(steps, following ?? steps.questions.length);
  return { ...arrive(steps, open[0] ?? 0), hint: "This question is still open." };
}

/** The draft that Enter would commit. What shows in a focused box counts, also after a Skip. */
export function shownDraft(steps: Steps): Draft {
  const { question, draft } = current(steps);
  return steps.field === "text" && draft.text.trim() ? withText(question, draft, draft.text) : draft;
}

/** Handles Enter on the empty text of a question that has no Skip. */
function sendEmpty(steps: Steps): Steps {
  const { question, draft } = current(steps);
  const hasWords = draft.note.trim() !== "" || Object.keys(writtenComments(steps.comments)).length > 0;
  if (question.sendsEmpty === "always" || hasWords) return pass(steps, "skipped");
  return { ...steps, field: "text", hint: "Type a reply first." };
}

/** Handles Enter and the Next button. */
export function next(steps: Steps): Steps {
  if (onRecap(steps)) return steps.cursor === null ? send(steps) : change(steps, steps.cursor);
  const { question } = current(steps);
  const draft = shownDraft(steps);
  const tooLong = lengthProblem(draft.state === "open" ? customText(question, draft) : "", draft.note);
  if (tooLong) return { ...steps, hint: tooLong };
  if (draft.state !== "open") return advance(steps);
  if (hasAnswer(question, draft)) return advance(withDraft(steps, committed(question, draft)));
  if (question.sendsEmpty) return sendEmpty(steps);
  if (restingField(steps) || draft.other) return { ...steps, field: "text", hint: "Type an answer, or skip." };
  // Leaving the note or filter makes the arrows and digits choose again.
  const keys = kindOf(question).input === "several" ? "↑ ↓ and Space" : "↑ ↓";
  const orSkip = question.optionsOnly ? "" : ", or skip";
  return {
    ...steps,
    field: null,
    hint: `Nothing is chosen yet. Choose with ${hasDigits(question) ? "a digit" : keys}${orSkip}.`,
  };
}

/** Handles Skip and You decide. An approval and a secret cannot be left to the agent. */
export function pass(steps: Steps, state: "skipped" | "delegated"): Steps {
  const { question, draft } = current(steps);
  if (state === "delegated" && !isDelegable(steps)) return { ...steps, hint: "Only you can answer this." };
  return advance(withDraft(steps, withoutChoice(kindOf(question).local ? { ...draft, text: "" } : draft, state)));
}

export function isDelegable(steps: Steps): boolean {
  const { question } = current(steps);
  return !asksForApproval(question) && !kindOf(question).local;
}

/** Handles Esc, which closes the innermost thing that is open, or else goes back a screen. */
export function retreat(steps: Steps): Steps {
  if (steps.prompt) return { ...steps, prompt: null };
  const field = restingField(steps);
  if (steps.field && steps.field !== field) {
    return { ...steps, field, filter: steps.field === "filter" ? "" : steps.filter };
  }
  if (steps.filter) return { ...steps, filter: "" };
  if (onRecap(steps) && steps.cursor !== null) return { ...steps, cursor: null };
  const screen = screenAt(steps);
  if (steps.fromRecap) {
    let restored = steps;
    for (const step of stepsOf(screen)) restored = putBack({ ...restored, step });
    return arrive({ ...restored, step: steps.step }, steps.questions.length);
  }
  if (screen.first > 0) return turn(steps, -1);
  const left = leave(steps, false);
  return { ...left, cursor: chosenRow(left), prompt: { type: "cancel", confirmed: false } };
}
