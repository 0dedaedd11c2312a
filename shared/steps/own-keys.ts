// Lists, rankings and searches have keys of their own.
import { kindOf } from "../kinds/index.ts";
import type { OwnAction } from "./actions.ts";
import { inList } from "./list.ts";
import { inSearch } from "./search.ts";
import { current, markDeliberate, onRecap, type Steps, withDraft } from "./state.ts";

/** Puts an option at a place in the ranking, counted from 0, or as near as there is one. */
function place(steps: Steps, row: number, to: number): Steps {
  const { question, draft } = current(steps);
  if (!kindOf(question).ordered || !question.options[row]) return steps;
  const selected = draft.selected.filter((ranked) => ranked !== row).toSpliced(Math.max(0, to), 0, row);
  return { ...markDeliberate(withDraft(steps, { ...draft, state: "open", selected }), true), cursor: row, field: null };
}

/** Moves the highlighted option by one place. One that is not ranked joins at the end. */
function shift(steps: Steps, by: 1 | -1): Steps {
  if (steps.cursor === null) return steps;
  const { selected } = current(steps).draft;
  const at = selected.indexOf(steps.cursor);
  return place(steps, steps.cursor, at < 0 ? selected.length : at + by);
}

function inRanking(steps: Steps, action: OwnAction): Steps | undefined {
  if (onRecap(steps)) return undefined;
  if (action.type === "place") return place(steps, action.row, action.to);
  return action.type === "shift" ? shift(steps, action.by) : undefined;
}

/** What an action does in a list, a ranking or a search. Undefined where it does the same as on any other screen. */
export function ownKeys(steps: Steps, action: OwnAction): Steps | undefined {
  return inList(steps, action) ?? inRanking(steps, action) ?? inSearch(steps, action);
}
