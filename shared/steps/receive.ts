// What an edit from elsewhere does to a surface.
import { positionOf } from "../ask/asked.ts";
import type { Offer } from "../ask/draft.ts";
import { withChange } from "../ask/edits.ts";
import type { Change } from "../ask/schema.ts";
import { chosenRow, current, listAt, markDeliberate, restingField, type Steps } from "./state.ts";

/** Takes in a change, also where Esc or the next key of a run would otherwise undo it. */
export function withReceived(before: Steps, change: Change): Steps {
  const earlier = withChange({ ...before, drafts: before.earlier }, change).drafts;
  const run = before.run && { ...before.run, before: withReceived(before.run.before, change) };
  const steps = { ...withChange(before, change), earlier, run };
  if (change.field !== "choice") return steps;
  const received = markDeliberate(steps, false, change.of);
  if (change.of !== steps.step) return received;
  const { draft } = current(steps);
  // An open Other box would count at the next Enter, over the choice that now shows.
  const field = steps.field === "text" && !draft.other ? restingField(steps) : steps.field;
  return { ...received, field, hint: "", cursor: listAt(steps) ? null : (chosenRow(steps) ?? steps.cursor) };
}

/** What to tell the user about an edit of theirs that lost. */
export function offerOfLost(steps: Steps, { field, of, value }: Change): Offer {
  const subject =
    field === "reply" ? "The reply" : field === "comment" ? "A comment" : `Answer ${positionOf(steps, of)}`;
  const text = typeof value === "string" ? value : field === "comment" ? (value?.text ?? "") : "";
  const reason = `${subject} was changed elsewhere first, so that stands`;
  if (!text.trim()) return { reason, text: "" };
  return { reason, text, ...((field === "text" || field === "note") && { into: { step: of, field } }) };
}
