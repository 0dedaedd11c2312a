import { isLongList } from "../../shared/ask/question.ts";
import { isTextSelected } from "../../shared/steps/replacing.ts";
import { current, onRecap, type Steps } from "../../shared/steps/state.ts";

/** Whether the keys are for the list and not for an ask: its search box has the focus, or it covers the ask. */
export function isInList(): boolean {
  // This runs several times for each key, and a selector would search all of a long document.
  const panes = [...(document.getElementById("app")?.children ?? [])];
  return document.activeElement?.id === "search" || panes.some((pane) => pane.hasAttribute("inert"));
}

/**
 * Focuses the element, unless the page is in a frame without the focus. That would take the keyboard from the page
 * around it. Nor does it take the focus from the list, since the rest of a search would become an answer.
 */
export function takeFocus(element: HTMLElement | null, preventScroll = false): void {
  if (!element || element === document.activeElement || isInList() || (self !== top && !document.hasFocus())) return;
  element.focus({ preventScroll });
  if (element instanceof HTMLTextAreaElement) element.setSelectionRange(element.value.length, element.value.length);
}

/** Whether the user is in a document: the focus is there, or is nowhere and the last click was there. */
export function isInDocument(): boolean {
  const { activeElement, body } = document;
  const place = activeElement === body ? getSelection()?.anchorNode?.parentElement : activeElement;
  return Boolean(place?.closest(".document"));
}

/** A button that opens a dialog or unfolds something must not move the keys from a document to the answer. */
export function keepFocusInDocument(event: MouseEvent): void {
  const control = (event.target as Element).closest("button, summary");
  const takesFocus = control?.closest(".document, .question, .ways-on, .unsent-list, dialog");
  if (control && !takesFocus && isInDocument()) event.preventDefault();
}

/** Shows as selected the text that typing would replace. */
export function showSelection(steps: Steps): void {
  const box = document.activeElement;
  if (isTextSelected(steps) && box?.id === "text") (box as HTMLTextAreaElement).select();
}

/** Leaves a document for the question. */
export function toQuestion(steps: Steps): void {
  const heading = document.getElementById("heading");
  getSelection()?.removeAllRanges();
  takeFocus((steps.field && document.getElementById(steps.field)) || heading, true);
  showSelection(steps);
  heading?.scrollIntoView({ block: "start" });
}

/** Puts the browser's focus where the step logic says the user is. A new step is announced by its heading. */
export function followSteps(steps: Steps, arrived: boolean, opening: boolean): void {
  // A change from elsewhere must not take the keys from a document, or from a comment in it.
  if (!arrived && isInDocument()) return;
  const row = arrived || steps.cursor === null ? "heading" : `row-${steps.cursor}`;
  const element = document.getElementById(steps.field ?? row);
  const reading = document.querySelector(".reading") !== null;
  // The rows of a list arrive on a screen that stays, and one that was clicked must stay under the pointer.
  const clicked = element?.closest(".item:hover:has(input:focus)");
  if (arrived && !reading && !document.activeElement?.closest(".list")) scrollTo(0, 0);
  takeFocus((opening && document.querySelector("[data-leads]")) || element, true);
  showSelection(steps);
  // A document starts at its top.
  if (opening && reading) return;
  if (!clicked) (element?.closest(".option, .item") ?? element)?.scrollIntoView({ block: "nearest" });
  // Scroll to the chosen option, or on the recap to the answer that was just changed.
  const place = onRecap(steps) ? steps.cameFrom : steps.cursor;
  if (arrived && !steps.field && (onRecap(steps) || isLongList(current(steps).question)))
    document.getElementById(`row-${place}`)?.scrollIntoView({ block: onRecap(steps) ? "center" : "nearest" });
}
