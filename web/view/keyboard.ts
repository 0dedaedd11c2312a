import type { Action } from "../../shared/steps/reduce.ts";
import { onReview, type Steps } from "../../shared/steps/state.ts";

/** What a key means: an action, the list of keys, `swallow` for nothing at all, or `undefined` for its usual job. */
export type Meaning = Action | "keys" | "swallow" | undefined;

/** Safari ends composition before this event, and marks it only by the key code. */
function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}

function enterMeans(event: KeyboardEvent, target: Element): Meaning {
  if (event.shiftKey && target.matches("textarea")) return undefined;
  if (event.repeat) return "swallow";
  return target.matches("button, summary, a, [readonly]") || event.shiftKey ? undefined : { type: "next" };
}

export function meaningOf(event: KeyboardEvent, steps: Steps): Meaning {
  const { key } = event;
  const target = event.target as Element;
  const typing = target.matches("textarea, #filter");
  if (isComposing(event) || key === "Dead") {
    // Opens the box, so that the composition lands in it.
    return typing || steps.prompt ? undefined : { type: "paste", text: "" };
  }
  if (key === "Enter") return enterMeans(event, target);
  if (key === "Escape") return event.repeat ? "swallow" : { type: "escape" };
  const altGraph = event.getModifierState("AltGraph");
  if (steps.prompt || event.metaKey || ((event.ctrlKey || event.altKey) && !altGraph)) return undefined;

  if (key === "ArrowDown" || key === "ArrowUp") {
    const scrolls = onReview(steps) || target.matches("textarea, .capped");
    return scrolls ? undefined : { type: "move", by: key === "ArrowDown" ? 1 : -1 };
  }
  if (typing || [...key].length > 1) return undefined;
  if (key === "?") return "keys";
  // Space presses the control that Tab reached, unless it is the one in `1 more thing`.
  if (key === " " && !steps.digits && (onReview(steps) || target.matches("button, summary, input"))) return undefined;
  return { type: "key", key };
}
