import type { ExtensionContext } from "@mariozechner/pi-coding-agent";
import { isKeyRelease, type TUI } from "@mariozechner/pi-tui";
import type { Ask } from "../../../../shared/ask/ask.ts";
import type { Controller } from "../../../../shared/steps/controller.ts";
import { createGuard, releaseHeld } from "../../../../shared/steps/guard.ts";
import { quietly } from "../../../core/quietly.ts";
import { isTui } from "../../lines.ts";
import { focusedIn } from "../input-area.ts";
import { guardedKey, REPEAT_GAP_MS, readInput } from "../kit/keys.ts";

/**
 * Stops keys that were meant for something else from reaching our stock dialogs. It leaves other extensions' dialogs
 * alone.
 */
export interface DialogGuard {
  readonly isWaiting: boolean;
  /**
   * Takes the TUI from a widget, which is the only component that Pi hands it to while stock dialogs open and close.
   */
  attach(tui: TUI): void;
  drawn(): void;
  /** A dialog of ours has just been opened. */
  opened(kind: "rows" | "text"): void;
}

export function guardDialogs(
  ask: Ask,
  controller: Controller,
  ctx: ExtensionContext,
  typedAt: number,
  closed: AbortSignal,
): DialogGuard {
  let screen: TUI | undefined;
  let dialog: { kind: "rows" | "text"; component: unknown } | undefined;
  let enterAt = 0;
  const guard = createGuard(typedAt, (held) => {
    if (held) controller.dispatch(releaseHeld(held, true));
    screen?.requestRender();
  });

  function filter(data: string): { consume: true } | undefined {
    const input = readInput(data);
    const { name } = input;
    // `other` includes the terminal's replies to Pi's own queries, which must get through.
    if (name === "other" || name === "interrupt" || isKeyRelease(data)) return undefined;
    if (screen && dialog?.component && focusedIn(screen) !== dialog.component) return undefined;
    const repeated = name === "enter" && performance.now() - enterAt < REPEAT_GAP_MS;
    enterAt = name === "enter" ? performance.now() : 0;
    ask.touch();
    // Pi takes `j` and `k` for arrows.
    const moves = dialog?.kind === "rows" && /^[jk]$/.test(data);
    return !guard.admit(guardedKey(input)) || repeated || moves ? { consume: true } : undefined;
  }

  const unsubscribe = isTui(ctx) ? ctx.ui.onTerminalInput(filter) : undefined;
  closed.addEventListener("abort", () => {
    guard.open();
    quietly(() => unsubscribe?.());
  });

  return {
    get isWaiting(): boolean {
      return guard.state === "waiting";
    },
    attach(tui) {
      screen = tui;
    },
    drawn: guard.drawn,
    opened(kind) {
      const opening: typeof dialog = { kind, component: undefined };
      dialog = opening;
      // Pi mounts a custom dialog a few microtasks later.
      setImmediate(() => Object.assign(opening, { component: screen && focusedIn(screen) }));
    },
  };
}
