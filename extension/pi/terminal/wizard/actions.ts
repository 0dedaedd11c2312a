import type { Action } from "../../../../shared/steps/actions.ts";
import { isErasingText } from "../../../../shared/steps/backspace.ts";
import { canUndo } from "../../../../shared/steps/replacing.ts";
import { listAt, onRecap, type Steps } from "../../../../shared/steps/state.ts";
import type { Input } from "../kit/keys.ts";

/** What a key does to the steps, unless it belongs to the text box. */
export function actionOf(input: Input, steps: Steps): Action | undefined {
  if (input.name === "escape") return { type: "escape" };
  if (steps.prompt?.type === "reply") return undefined;
  const typing = steps.field !== null && !steps.prompt;
  if (steps.prompt && input.name !== "up" && input.name !== "down") return undefined;
  const at = performance.now();
  switch (input.name) {
    case "tab":
    case "backTab":
      return { type: "turn", by: input.name === "tab" ? 1 : -1 };
    case "left":
    case "right":
      return typing ? undefined : { type: listAt(steps) ? "across" : "turn", by: input.name === "right" ? 1 : -1 };
    case "shiftUp":
    case "shiftDown":
      return typing ? undefined : { type: "shift", by: input.name === "shiftDown" ? 1 : -1 };
    case "fill":
      return { type: "fill", with: "same" };
    case "up":
    case "down":
      return typing && steps.field !== "filter" ? undefined : { type: "move", by: input.name === "down" ? 1 : -1 };
    case "char":
    case "paste":
      return typing ? undefined : { type: input.name === "char" ? "key" : "paste", text: input.text, at };
    case "backspace":
      return isErasingText(steps) ? undefined : { type: "backspace", at };
    case "undo":
      return canUndo(steps) ? { type: "undo" } : undefined;
    case "startOver":
      return { type: "startOver" };
    case "note":
      return { type: "focus", field: "note" };
    case "delegate":
      return { type: onRecap(steps) ? "acceptRecommended" : "delegate" };
    case "skip":
    case "recap":
    case "reply":
      return { type: input.name };
    default:
      return undefined;
  }
}
