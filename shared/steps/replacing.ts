// Text that typing replaces.
import { kindOf } from "../kinds/index.ts";
import { current, type Steps } from "./state.ts";

/** Whether the open box shows its text as selected, so that typing replaces it. */
export function isTextSelected(steps: Steps): boolean {
  if (steps.field !== "text" || steps.prompt || steps.deliberate.includes(steps.step)) return false;
  const { question, draft } = current(steps);
  return draft.text !== "" && kindOf(question).local === true;
}
