// Text that typing replaces, and the undo that brings it back. Replaced text is in this surface's memory only.
import { blankDraft } from "../ask/draft.ts";
import { kindOf, otherRow } from "../kinds/index.ts";
import { current, isDeliberate, markDeliberate, restingField, type Steps, withDraft } from "./state.ts";

/** Whether the open box shows its text as selected, so that typing replaces it. */
export function isTextSelected(steps: Steps): boolean {
  if (steps.field !== "text" || steps.prompt || isDeliberate(steps)) return false;
  const { question, draft } = current(steps);
  if (draft.text === "") return false;
  const isPrefill = draft.text === blankDraft(question).text;
  const isFinishedLine = draft.state === "answered" && !draft.text.trimEnd().includes("\n");
  return kindOf(question).local === true || isPrefill || isFinishedLine;
}

/** Keeps the draft for undo, before a key replaces its text or its order. A secret is never kept. */
export function keepForUndo(steps: Steps): Steps {
  const { question, draft } = current(steps);
  const { local, ordered } = kindOf(question);
  const holds = draft.text.trim() !== "" || (ordered && draft.selected.length > 0);
  const isKept = steps.replaced.at(-1)?.draft === draft;
  return holds && !local && !isKept ? { ...steps, replaced: [...steps.replaced, { step: steps.step, draft }] } : steps;
}

/** Whether undo is about a replaced answer. Otherwise it is left to the open text box. */
export function canUndo(steps: Steps): boolean {
  const inAnswer = !steps.prompt && (steps.field === null || steps.field === "text");
  return inAnswer && steps.replaced.some(({ step }) => step === steps.step);
}

/**
 * Brings back the text that was last replaced. The text on screen becomes the oldest entry, so repeated undos return to
 * it.
 */
export function undo(steps: Steps): Steps {
  const last = steps.replaced.findLast(({ step }) => step === steps.step);
  if (!last) return steps;
  const { question, draft } = current(steps);
  const { input, ordered } = kindOf(question);
  const { text } = last.draft;
  const other = ordered ? last.draft.other : otherRow(question) !== undefined;
  const selected = ordered ? last.draft.selected : input === "several" ? draft.selected : [];
  const displaced = keepForUndo({ ...steps, replaced: [] }).replaced;
  return {
    ...markDeliberate(withDraft(steps, { ...draft, state: "open", selected, other, text }), true),
    replaced: [...displaced, ...steps.replaced.filter((entry) => entry !== last)],
    cursor: other ? (otherRow(question) ?? null) : null,
    field: other ? "text" : restingField(steps),
  };
}
