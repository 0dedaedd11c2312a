// Puts a dialog of ours in the place of Pi's prompt. The old Pi's input area holds one dialog. Another extension's pushes
// ours out without a word, and when that one closes, Pi's editor comes back instead of ours. The current Pi stacks them.
import type { ExtensionContext, Theme } from "@mariozechner/pi-coding-agent";
import type { Component, Container, Focusable, TUI } from "@mariozechner/pi-tui";
import { quietly } from "../../core/quietly.ts";
import { blockedOn, isOldPi } from "../lines.ts";
import type { InViewport } from "./viewport.ts";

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
function isPushedOut(ctx: ExtensionContext, tui: TUI, ours: Component): boolean {
  return isOldPi(ctx) && !holds(tui, (component) => component === ours || isEditor(component));
}

/** The component that takes keys. The old Pi has it only as a private field. */
export function focusedIn(tui: TUI): Component | null {
  return (tui as unknown as { focusedComponent: Component | null }).focusedComponent;
}

export interface Dialog extends Component, Partial<Focusable>, Partial<InViewport> {
  /** Called once, when the dialog closes for good. */
  dispose?(): void;
}

export interface DialogOptions {
  closed: AbortSignal;
  /** What Pi reports that it is blocked on, if it is. This may change while the dialog is open. */
  blocked?(): string | undefined;
  /** The dialog is back on screen, after another one had pushed it out. */
  returned?(): void;
}

/** An exception in a component would kill Pi, so Pi gets this one, which passes exceptions to `failed`. */
function guarded(dialog: Dialog, drawing: () => void, failed: (error: unknown) => void): Dialog {
  function attempt<T>(call: () => T): T | undefined {
    try {
      return call();
    } catch (error) {
      queueMicrotask(() => failed(error));
      return undefined;
    }
  }
  return {
    get focused(): boolean {
      return dialog.focused === true;
    },
    set focused(value) {
      dialog.focused = value;
    },
    get capturesViewportInput(): boolean {
      return dialog.capturesViewportInput === true;
    },
    render(width) {
      drawing();
      return attempt(() => dialog.render(width)) ?? [];
    },
    handleInput: (data) => attempt(() => dialog.handleInput?.(data)),
    handleMouse: (event) => attempt(() => dialog.handleMouse?.(event)),
    invalidate: () => dialog.invalidate(),
  };
}

/** Shows a dialog until `closed`. Resolves early where Pi cannot show it, and rejects if it breaks. */
export function showDialog(
  ctx: ExtensionContext,
  { closed, blocked, returned }: DialogOptions,
  create: (tui: TUI, theme: Theme) => Dialog,
): Promise<void> {
  return new Promise((resolve, reject) => {
    let dialog: Dialog | undefined;
    let component: Dialog | undefined;
    /** The present call of `ctx.ui.custom`. */
    let mounted: { blockedBy: string | undefined; isDrawn: boolean; remove?(): void } | undefined;

    function unmount(): void {
      const last = mounted;
      mounted = undefined;
      quietly(() => last?.remove?.());
    }

    function close(): void {
      closed.removeEventListener("abort", finish);
      quietly(() => dialog?.dispose?.());
      dialog = undefined;
      unmount();
    }

    function finish(): void {
      close();
      resolve();
    }

    function fail(error: unknown): void {
      close();
      reject(error);
    }

    /** Pi reads the status only as a dialog opens. A dialog that is being drawn covers no other, so it can open anew. */
    function drawing(): void {
      const drawn = mounted;
      if (!drawn) return;
      drawn.isDrawn = true;
      if (!isOldPi(ctx) && drawn.blockedBy !== blocked?.()) queueMicrotask(() => mounted === drawn && mount());
    }

    function mount(): void {
      unmount();
      const own: typeof mounted = { blockedBy: blocked?.(), isDrawn: false };
      mounted = own;
      const shown = ctx.ui.custom<void>((tui, theme, _keybindings, done) => {
        dialog ??= create(tui, theme);
        component ??= guarded(dialog, drawing, fail);
        const ours = component;
        const stopWatching = watchForEditor(ctx, tui, () => {
          returned?.();
          mount();
        });
        own.remove = () => {
          stopWatching();
          // Pi mounts the dialog after this function returns, and until then it would look pushed out.
          if (own.isDrawn && isPushedOut(ctx, tui, ours)) return;
          // Pi resets the prompt to what it held as the dialog opened. The old Pi also forgets the text of large pastes.
          const draft = ctx.ui.getEditorText();
          done();
          if (ctx.ui.getEditorText() !== draft) ctx.ui.setEditorText(draft);
        };
        return ours;
      }, blockedOn(own.blockedBy));
      shown.then(() => mounted === own && finish(), fail);
    }

    if (closed.aborted) return resolve();
    closed.addEventListener("abort", finish);
    mount();
  });
}
