import { withChange } from "../ask/edits.ts";
import type { Change } from "../ask/schema.ts";
import { chosenRow, current, listAt, markDeliberate, restingField, type Steps } from "./state.ts";

/** Takes in a change, also where Esc, Backspace or the next key of a run would otherwise undo it. */
export function withReceived(before: Steps, change: Change): Steps {
  const earlier = withChange({ ...before, drafts: before.earlier }, change).drafts;
  const run = before.run && { ...before.run, before: withReceived(before.run.before, change) };
  // Once another surface has written in this question, erasing its text no longer undoes a key of this surface.
  const rewrites = (change.field === "text" || change.field === "note") && change.of === before.step;
  const key = rewrites ? null : before.lastKey;
  const lastKey = key && { ...key, received: [...key.received, change] };
  const steps = { ...withChange(before, change), earlier, run, lastKey };
  if (change.field !== "choice") return steps;
  const received = markDeliberate(steps, false, change.of);
  if (change.of !== steps.step) return received;
  const { draft } = current(steps);
  // An open Other box would count at the next Enter, over the choice that now shows.
  const field = steps.field === "text" && !draft.other ? restingField(steps) : steps.field;
  return { ...received, field, hint: "", cursor: listAt(steps) ? null : (chosenRow(steps) ?? steps.cursor) };
}
