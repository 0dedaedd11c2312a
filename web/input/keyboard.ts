import type { Action } from "../../shared/steps/actions.ts";
import { PAUSE_MS } from "../../shared/steps/run.ts";
import type { Steps } from "../../shared/steps/state.ts";
import { listAt } from "../../shared/steps/state.ts";

/** What a key means: an action, the list of keys, `swallow` for nothing at all, or `undefined` for its usual job. */
export type Meaning = Action | "keys" | "swallow" | undefined;

export const TEXT_BOX = "textarea, input[type=search], input[type=password]";

/** Where the arrows and Space read on, and choose nothing. */
const SCROLLS = ".document, .scroller";

const REVIEW: Action = { type: "review" };
const FILL: Action = { type: "fill", with: "same" };
/** The wizard's keys. Where Option types a character, the function keys serve. */
const CHORDS: Record<string, Action> = { "Alt+g": REVIEW, F9: REVIEW, "Alt+l": FILL, F10: FILL };

/** Safari ends composition before this event, and marks it only by the key code. */
function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}

function enterMeans(event: KeyboardEvent, target: Element): Meaning {
  // A touch keyboard has no other way to add a line, and the button is at hand.
  if (target.matches("textarea") && (event.shiftKey || matchMedia("(pointer: coarse)").matches)) return undefined;
  if (event.repeat) return "swallow";
  return target.matches("button, summary, a, [readonly]") || event.shiftKey ? undefined : { type: "next" };
}

export function meaningOf(event: KeyboardEvent, steps: Steps): Meaning {
  const { key, timeStamp: at } = event;
  const target = event.target as Element;
  const typing = target.matches(TEXT_BOX);
  if (isComposing(event) || key === "Dead") {
    // Opens the box, so that the composition lands in it.
    return typing || steps.prompt ? undefined : { type: "paste", text: "", at };
  }
  if (key === "Enter") return enterMeans(event, target);
  if (key === "Escape") return event.repeat ? "swallow" : { type: "escape" };
  const altGraph = event.getModifierState("AltGraph");
  const chord = CHORDS[event.altKey && !event.ctrlKey && !altGraph ? `Alt+${key}` : key];
  if (chord && !steps.prompt) return chord;
  if (steps.prompt || event.metaKey || ((event.ctrlKey || event.altKey) && !altGraph)) return undefined;

  if (key === "ArrowDown" || key === "ArrowUp") {
    return target.matches("textarea") || target.closest(SCROLLS)
      ? undefined
      : { type: event.shiftKey && !typing ? "shift" : "move", by: key === "ArrowDown" ? 1 : -1 };
  }
  if (/^Arrow/.test(key)) {
    const by = key === "ArrowRight" ? 1 : -1;
    if (listAt(steps) && !typing && !target.closest(`nav, ${SCROLLS}`)) return { type: "across", by };
    // The browser would take these for a click on the next radio.
    if (target.matches("[type=radio]")) return { type: "move", by };
  }
  if (!typing && key === "Backspace") return { type: "backspace", at };
  if (typing || [...key].length > 1) return undefined;
  const inRun = steps.run !== null && at - steps.run.at < PAUSE_MS;
  if (key === "?" && !inRun) return "keys";
  // Space presses the control that Tab reached, unless it is the one in `1 more thing`.
  if (key === " " && !inRun && (target.matches("button, summary") || target.closest(SCROLLS))) return undefined;
  return { type: "key", text: key, at };
}
