import type { Action } from "../../shared/steps/actions.ts";
import { isErasingText } from "../../shared/steps/backspace.ts";
import { canUndo } from "../../shared/steps/replacing.ts";
import { isInRun } from "../../shared/steps/run.ts";
import { listAt, type Steps } from "../../shared/steps/state.ts";

/**
 * What a key means: an action, the list of keys, the way from a document to the question, a scroll by a line, a press
 * of the document's button that has this key, `swallow` for nothing at all, or `undefined` for its usual job.
 */
export type Meaning = Action | "keys" | "question" | "lineUp" | "lineDown" | "press" | "swallow" | undefined;

export const TEXT_BOX = "textarea, input[type=search], input[type=password]";

/** In these elements the arrows and Space scroll, and choose nothing. */
const SCROLLS = ".scroller";

const RECAP: Action = { type: "recap" };
const FILL: Action = { type: "fill", with: "same" };
const NOTE: Action = { type: "focus", field: "note" };
/** The same shortcuts as in the wizard. The function keys are for keyboards on which Option types a character. */
const CHORDS: Record<string, Action> = {
  "Alt+g": RECAP,
  F9: RECAP,
  "Alt+l": FILL,
  F10: FILL,
  "Alt+c": NOTE,
  F2: NOTE,
};
const IN_DOCUMENT: Record<string, Meaning> = { " ": undefined, j: "lineDown", k: "lineUp", "?": "keys" };
const CONTROLS = "button, summary, a, [readonly]";

/** Safari ends composition before this event, and marks it only by the key code. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}

/**
 * Whether the key types a character. Option and AltGr type characters too, and Windows may report AltGr as Ctrl+Alt.
 * Only a plain letter, digit or space makes a shortcut with them.
 */
export function isText(event: KeyboardEvent): boolean {
  if ([...event.key].length !== 1 || event.metaKey) return false;
  if (event.getModifierState("AltGraph")) return true;
  return event.altKey ? !/^[a-z\d ]$/i.test(event.key) : !event.ctrlKey;
}

/**
 * The name of a shortcut, such as `Alt+m` or `F2`. It uses the key's character and not its position, so it suits any
 * layout.
 */
export function chordOf(event: KeyboardEvent): string {
  return event.altKey && !event.ctrlKey && !isText(event) ? `Alt+${event.key.toLowerCase()}` : event.key;
}

function isUndo({ key, code, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): boolean {
  // On a layout without Latin letters, browsers go by the key's position.
  const isZ = /^[ -~]$/.test(key) ? key.toLowerCase() === "z" : code === "KeyZ";
  return isZ && (ctrlKey || metaKey) && !altKey && !shiftKey;
}

/** A document's button names its key in `data-key`. */
export function buttonFor({ key, target }: KeyboardEvent): HTMLElement | undefined {
  const buttons = (target as Element).closest(".document")?.querySelectorAll<HTMLElement>("[data-key]") ?? [];
  return [...buttons].find(({ dataset }) => dataset.key === key);
}

/** A key in a document, or in one of its comments. Nothing that it means reaches the answer. */
export function meaningInDocument(event: KeyboardEvent, steps: Steps): Meaning {
  const { key, timeStamp: at } = event;
  const target = event.target as Element;
  if (target.matches(TEXT_BOX) || isComposing(event)) return undefined;
  if (key === "Enter") return event.repeat ? "swallow" : target.matches(CONTROLS) ? undefined : "question";
  if (key === "Backspace") return { type: "backspace", at, inDocument: true };
  if (!isText(event)) return undefined;
  const inRun = isInRun(steps.run, at, true);
  if (key in IN_DOCUMENT && !inRun) return IN_DOCUMENT[key];
  if (buttonFor(event) && !inRun) return "press";
  return { type: "key", text: key, at, inDocument: true };
}

function enterMeans(event: KeyboardEvent, target: Element): Meaning {
  // A touch keyboard has no other way to add a line, and the button is at hand.
  if (target.matches("textarea") && (event.shiftKey || matchMedia("(pointer: coarse)").matches)) return undefined;
  if (event.repeat) return "swallow";
  return target.matches(CONTROLS) || event.shiftKey ? undefined : { type: "next" };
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
  if (steps.prompt) return undefined;
  if (isUndo(event)) return canUndo(steps) ? { type: "undo" } : undefined;
  const chord = CHORDS[chordOf(event)];
  if (chord) return chord;
  if ((event.metaKey || event.ctrlKey || event.altKey) && !isText(event)) return undefined;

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
  const isInOpenBox = target.id === steps.field;
  if (key === "Backspace" && (!typing || (isInOpenBox && !isErasingText(steps)))) return { type: "backspace", at };
  if (typing || !isText(event)) return undefined;
  const inRun = isInRun(steps.run, at);
  if (key === "?" && !inRun) return "keys";
  // Space presses the control that Tab reached, unless it is the one in `1 more thing`.
  if (key === " " && !inRun && (target.matches("button, summary") || target.closest(SCROLLS))) return undefined;
  return { type: "key", text: key, at };
}
