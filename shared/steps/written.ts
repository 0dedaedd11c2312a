// A text together with the field that it belongs in, so that writing can go on outside the box in which it began.

import type { Change } from "../ask/schema.ts";
import { textsIn } from "../ask/unsent.ts";
import { writeComment } from "./commenting.ts";
import type { Controller } from "./controller.ts";

export type Written = Extract<Change, { field: "text" | "note" | "reply" | "comment" }>;

export function isWritten(change: Change): change is Written {
  return ["text", "note", "reply", "comment"].includes(change.field);
}

export function textOf(written: Written): string {
  return written.field === "comment" ? (written.value?.text ?? "") : written.value;
}

export function withText(written: Written, text: string): Written {
  if (written.field !== "comment") return { ...written, value: text };
  return { ...written, value: written.value && { ...written.value, text } };
}

/**
 * Puts the text into its field. The box of an answer, a note or the reply is then open, with the caret at its end. False
 * if its question is not being asked.
 */
export function write(controller: Pick<Controller, "steps" | "dispatch">, written: Written): boolean {
  if (written.field === "comment") {
    if (written.value)
      controller.dispatch(writeComment({ id: written.of, comment: written.value }, written.value.text));
  } else if (written.field === "reply") {
    controller.dispatch({ type: "reply" });
    controller.dispatch({ type: "editReply", text: written.value });
  } else {
    controller.dispatch({ type: "go", step: written.of });
    if (controller.steps.step !== written.of) return false;
    controller.dispatch({ type: "edit", field: written.field, text: written.value, at: 0 });
  }
  return true;
}

/**
 * Goes on writing in an ask that has taken over an earlier ask's drafts. `carried` is what the earlier ask's box held
 * when it ended, and `text` is what it has become since. False if the new ask has no box with that text.
 */
export function continueWriting(
  controller: Pick<Controller, "steps" | "dispatch">,
  carried: Written,
  text: string,
): boolean {
  // Only the reader can open a comment's box.
  if (carried.field === "comment") return false;
  const { steps } = controller;
  const places = textsIn(steps.questions, steps)
    .filter(isWritten)
    .filter((place) => place.field === carried.field && textOf(place).trim() === carried.value.trim());
  const place = places.find(({ of }) => of === carried.of) ?? places[0];
  return place !== undefined && write(controller, withText(place, text));
}
