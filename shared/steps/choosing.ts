import { isChosen, withoutChoice, withText } from "../ask/draft.ts";
import { isLongList } from "../ask/question.ts";
import { kindOf, otherRow } from "../kinds/index.ts";
import { cleanText } from "../text/text.ts";
import { isTextSelected, keepForUndo } from "./replacing.ts";
import { hasNumberLabels, matchingRows, visibleRows } from "./rows.ts";
import { current, type Field, isDeliberate, listAt, markDeliberate, type Steps, withDraft } from "./state.ts";

const NO_NOTE = "A secret has no note, since a note is not hidden.";

/** A digit, Space or a click: chooses or toggles a row. Choosing Other opens its text box. */
export function pick(steps: Steps, row: number): Steps {
  const { question, draft } = current(steps);
  const { input, pick: pickRow } = kindOf(question);
  // Choosing the same again changes nothing, so a finished answer stays finished, and keeps its follow-ups.
  const next = input === "one" && isChosen(question, draft, row) ? draft : pickRow(question, draft, row);
  const opensOther = row === otherRow(question) && next.other;
  const picked: Steps = { ...withDraft(steps, next), cursor: row, field: opensOther ? "text" : null };
  // A search that found nothing is most likely the answer itself.
  if (opensOther && steps.filter.trim() && matchingRows(question, steps.filter).length === 0)
    return { ...edit(keepForUndo(picked), "text", steps.filter), filter: "" };
  return opensOther && next === draft ? picked : markDeliberate(picked, true);
}

/** The first keys of a visit answer a ranking as they would a blank one. Undo brings the earlier order back. */
export function startOrder(steps: Steps): Steps {
  const { question, draft } = current(steps);
  if (!kindOf(question).ordered || isDeliberate(steps)) return steps;
  return withDraft(keepForUndo(steps), { ...withoutChoice(draft, "open"), text: "" });
}

/** An arrow. Where there is one choice it follows the cursor, without being committed. */
export function move(steps: Steps, by: 1 | -1): Steps {
  const { question, draft } = current(steps);
  const { input } = kindOf(question);
  const matches = matchingRows(question, steps.filter);
  // A chosen row that does not match is only there to be seen, unless it can be unticked.
  const rows = visibleRows(question, draft, steps.filter).filter(
    (row) => input === "several" || row === otherRow(question) || matches.includes(row),
  );
  const at = steps.cursor === null ? -1 : rows.indexOf(steps.cursor);
  const row = rows.at(at < 0 ? Math.min(by, 0) : (at + by) % rows.length);
  if (row === undefined) return steps;
  return { ...(input === "one" ? markDeliberate(pick(steps, row), false) : steps), cursor: row, field: null };
}

export function fieldText(steps: Steps, field: Field): string {
  return field === "filter" ? steps.filter : current(steps).draft[field];
}

/** Whether the box that takes typing holds a secret. */
export function isMasked(steps: Steps): boolean {
  return steps.field === "text" && !steps.prompt && kindOf(current(steps).question).local === true;
}

/** Replaces the contents of a text box. Searching never changes the answer. */
export function edit(steps: Steps, field: Field, given: string): Steps {
  const { question, draft } = current(steps);
  const text = cleanText(given);
  if (field === "filter") return { ...steps, field, filter: text, cursor: null };
  if (field === "note" && kindOf(question).local) return { ...steps, hint: NO_NOTE };
  if (field === "note") return { ...withDraft(steps, { ...draft, note: text }), field };
  const written = withDraft(isTextSelected(steps) ? keepForUndo(steps) : steps, withText(question, draft, text));
  return { ...markDeliberate(written, true), field, cursor: otherRow(question) ?? null };
}

/** Text in a focused box counts, so entering a filled Other chooses it. */
export function focus(steps: Steps, field: Field | null): Steps {
  const { question, draft } = current(steps);
  if (field === "note" && kindOf(question).local) return { ...steps, hint: NO_NOTE };
  const choosesOther = field === "text" && otherRow(question) !== undefined && !draft.other && draft.text.trim();
  return choosesOther ? edit(steps, field, draft.text) : { ...steps, field };
}

export function isOnOther(steps: Steps): boolean {
  return steps.cursor === otherRow(current(steps).question);
}

function isPicked(steps: Steps): boolean {
  const { question, draft } = current(steps);
  return kindOf(question).input === "one" && draft.selected.length > 0 && isDeliberate(steps);
}

/** Where typing goes when no box is open. In a list only the external editor opens the note this way. */
export function typingField(steps: Steps): Field {
  const { question, draft } = current(steps);
  if (kindOf(question).input === "typed") return "text";
  if (isOnOther(steps) && (draft.other || !steps.filter)) return "text";
  if (listAt(steps)) return "note";
  if (isLongList(question)) return "filter";
  return otherRow(question) === undefined || (isPicked(steps) && !hasNumberLabels(question)) ? "note" : "text";
}

/** Text outside a box starts a new answer. It is added to a note, a filter, and a text answer that is not selected. */
export function write(steps: Steps, text: string): Steps {
  const { question, draft } = current(steps);
  const { input } = kindOf(question);
  const field = typingField(steps);
  if (field === "text" && input !== "typed")
    return edit(keepForUndo(isOnOther(steps) ? steps : startOrder(steps)), field, text);
  // A remark must not go out under a choice or an order that the user did not make in this visit.
  const unchooses = input === "one" && draft.selected.length > 0 && !isPicked(steps);
  const unchosen = unchooses ? { ...withDraft(steps, withoutChoice(draft, "open")), cursor: null } : startOrder(steps);
  // Marked, so that moving on leaves the question open and does not put the earlier answer back under the remark.
  const ready = field !== "note" || unchosen === steps ? steps : markDeliberate(unchosen, true);
  const held = isTextSelected(steps) ? "" : fieldText(steps, field);
  const space = field === "note" && /\S$/.test(held.slice(-1)) && /^\S/.test(text) ? " " : "";
  return edit(ready, field, held + space + text);
}

/** Space alone. */
export function pickHighlighted(steps: Steps): Steps {
  return steps.cursor === null
    ? { ...steps, hint: "Move to an option first, with ↑ or ↓." }
    : pick(steps, steps.cursor);
}
