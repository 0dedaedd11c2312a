// What Enter does while a long list is filtered.
import { isChosen } from "../ask/draft.ts";
import { kindOf, otherRow } from "../kinds/index.ts";
import type { OwnAction } from "./actions.ts";
import { pick } from "./choosing.ts";
import { matchingRows } from "./rows.ts";
import { current, markDeliberate, type Steps } from "./state.ts";

/** Whether Enter belongs to the search. A single choice reached by arrows has ended it. */
export function isSearching(steps: Steps): boolean {
  if (!steps.filter.trim() || steps.field === "text" || steps.field === "note") return false;
  return steps.cursor === null || kindOf(current(steps).question).input === "several";
}

/** Chooses the match that is meant, and neither advances nor sends. */
function pickMatch(steps: Steps): Steps {
  const { question, draft } = current(steps);
  const matches = matchingRows(question, steps.filter);
  const exact = matches.filter((row) => question.options[row]?.label === steps.filter.trim());
  const meant = steps.cursor === null ? (exact.length === 1 ? exact : matches) : [steps.cursor];
  const [row] = meant;
  if (row === undefined) {
    const other = otherRow(question) === undefined ? "" : " ↓ makes it your own answer.";
    return { ...steps, hint: `No option matches.${other}` };
  }
  if (meant.length > 1) return { ...steps, hint: `${meant.length} options match. Type more, or move with ↓.` };
  const picked = isChosen(question, draft, row) ? { ...steps, cursor: row, field: null } : pick(steps, row);
  return { ...markDeliberate(picked, true), filter: "" };
}

export function inSearch(steps: Steps, action: OwnAction): Steps | undefined {
  return action.type === "next" && isSearching(steps) ? pickMatch(steps) : undefined;
}
