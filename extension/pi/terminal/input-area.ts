// The old Pi's input area holds one dialog. Another extension's pushes ours out without a word, and when that one
// closes, Pi's editor comes back instead of ours. The current Pi stacks them.
import type { ExtensionContext } from "@mariozechner/pi-coding-agent";
import type { Component, Container, TUI } from "@mariozechner/pi-tui";
import { isOldPi } from "../lines.ts";

const CHECK_MS = 200;

function holds(tui: TUI, matches: (component: Component) => boolean): boolean {
  return tui.children.some((area) => (area as Partial<Container>).children?.some(matches));
}

function isEditor(component: Component): boolean {
  return "getText" in component && "focused" in component && component.focused === true;
}

/** Calls `reopen` whenever Pi's editor has taken the place of our dialog. Returns the function that stops it. */
export function watchForEditor(ctx: ExtensionContext, tui: TUI, reopen: () => void): () => void {
  const timer = isOldPi(ctx) ? setInterval(() => holds(tui, isEditor) && reopen(), CHECK_MS).unref() : undefined;
  return () => clearInterval(timer);
}

/** Whether another dialog has taken the place of `ours`. Closing ours then would close that one, unanswered. */
export function isPushedOut(ctx: ExtensionContext, tui: TUI, ours: Component): boolean {
  return isOldPi(ctx) && !holds(tui, (component) => component === ours || isEditor(component));
}

/** The component that takes keys. The old Pi has it only as a private field. */
export function focusedIn(tui: TUI): unknown {
  return (tui as unknown as { focusedComponent: unknown }).focusedComponent;
}
