import { saysGoAhead } from "../ask/approval.ts";
import { isChosen, withoutChoice, withText } from "../ask/draft.ts";
import { isLongList } from "../ask/question.ts";
import { kindOf, otherRow } from "../kinds/index.ts";
import { cleanText } from "../text/text.ts";
import { isTextSelected, keepForUndo } from "./replacing.ts";
import { hasNumberLabels, matchingRows, visibleRows } from "./rows.ts";
import { current, type Field, isDeliberate, listAt, markDeliberate, type Steps, withDraft } from "./state.ts";

const NO_NOTE = "A secret has no note, since a note is not hidden.";
const NOTE_STAYS = "Your note stays, and goes with this answer. Alt+C or F2 edits it.";

/** A note that was written for one choice may contradict the next, so the user is told that it is still there. */
function tellOfNote(before: Steps, after: Steps): Steps {
  const { question, draft } = current(before);
  const chosen = current(after).draft;
  const changes = String(chosen.selected) !== String(draft.selected);
  return kindOf(question).input === "one" && changes && draft.note.trim() ? { ...after, hint: NOTE_STAYS } : after;
}

/** Leaves the question with no choice. It counts as the user's doing, so moving on does not put the earlier one back. */
export function takeBackChoice(steps: Steps): Steps {
  const unchosen = withDraft(steps, withoutChoice(current(steps).draft, "open"));
  return { ...markDeliberate(unchosen, true), cursor: null };
}

/** Whether typing would take the choice back because it lets the agent go ahead. */
export function isOnGoAhead(steps: Steps): boolean {
  const { question, draft } = current(steps);
  return saysGoAhead(question, draft);
}

/** A digit, Space or a click: chooses or toggles a row. Choosing Other opens its text box. */
export function pick(steps: Steps, row: number): Steps {
  const { question, draft } = current(steps);
  const { input, pick: pickRow } = kindOf(question);
  // Choosing the same again changes nothing, so a finished answer stays finished, and keeps its follow-ups.
  const next = input === "one" && isChosen(question, draft, row) ? draft : pickRow(question, draft, row);
  const opensOther = row === otherRow(question) && next.other;
  const picked = tellOfNote(steps, { ...withDraft(steps, next), cursor: row, field: opensOther ? "text" : null });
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

/** Handles ↑ and ↓. In a single choice the highlighted option is also chosen, but that is not yet an answer. */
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
  if (field === "note") {
    const noteByTyping = steps.field === "note" && steps.noteByTyping;
    // Another surface can pick Yes while the user types on here.
    const ready = noteByTyping && isOnGoAhead(steps) ? takeBackChoice(steps) : steps;
    return { ...withDraft(ready, { ...current(ready).draft, note: text }), field, noteByTyping };
  }
  const written = withDraft(isTextSelected(steps) ? keepForUndo(steps) : steps, withText(question, draft, text));
  return tellOfNote(steps, { ...markDeliberate(written, true), field, cursor: otherRow(question) ?? null });
}

/** Text in a focused box counts, so entering a filled Other chooses it. */
export function focus(steps: Steps, field: Field | null): Steps {
  const { question, draft } = current(steps);
  if (field === "note" && kindOf(question).local) return { ...steps, hint: NO_NOTE };
  const choosesOther = field === "text" && otherRow(question) !== undefined && !draft.other && draft.text.trim();
  return choosesOther ? edit(steps, field, draft.text) : { ...steps, field, noteByTyping: false };
}

export function isOnOther(steps: Steps): boolean {
  return steps.cursor === otherRow(current(steps).question);
}

/** Whether typing adds a note to the choice. The user must have picked it in this visit, and it must not say "go ahead". */
function takesTypedNote(steps: Steps): boolean {
  const { question, draft } = current(steps);
  return kindOf(question).input === "one" && draft.selected.length > 0 && isDeliberate(steps) && !isOnGoAhead(steps);
}

/** Where typing goes when no box is open. In a list only the external editor opens the note this way. */
export function typingField(steps: Steps): Field {
  const { question, draft } = current(steps);
  if (kindOf(question).input === "typed") return "text";
  if (isOnOther(steps) && (draft.other || !steps.filter)) return "text";
  if (listAt(steps)) return "note";
  if (isLongList(question)) return "filter";
  return otherRow(question) === undefined || (takesTypedNote(steps) && !hasNumberLabels(question)) ? "note" : "text";
}

/** A note must not go out under an approval, or under a choice or an order that the user did not make in this visit. */
function readyForNote(steps: Steps): Steps {
  const { question, draft } = current(steps);
  if (kindOf(question).input === "one" && draft.selected.length > 0 && !takesTypedNote(steps))
    return takeBackChoice(steps);
  const restarted = startOrder(steps);
  return restarted === steps ? steps : markDeliberate(restarted, true);
}

/** Text outside a box starts a new answer. It is added to a note, a filter, and a text answer that is not selected. */
export function write(steps: Steps, text: string): Steps {
  const field = typingField(steps);
  if (field === "text" && kindOf(current(steps).question).input !== "typed")
    return edit(keepForUndo(isOnOther(steps) ? steps : startOrder(steps)), field, text);
  const held = isTextSelected(steps) ? "" : fieldText(steps, field);
  if (field !== "note") return edit(steps, field, held + text);
  const space = /\S/.test(held.slice(-1)) && /^\S/.test(text) ? " " : "";
  return { ...edit(readyForNote(steps), field, held + space + text), noteByTyping: true };
}

/** Handles a Space that is not part of a run. */
export function pickHighlighted(steps: Steps): Steps {
  return steps.cursor === null
    ? { ...steps, hint: "Move to an option first, with ↑ or ↓." }
    : pick(steps, steps.cursor);
}
