import { isKeyRelease, type TUI } from "@mariozechner/pi-tui";
import { TERMINAL } from "../../../../shared/ask/ask.ts";
import { createGuard, releaseHeld } from "../../../../shared/steps/guard.ts";
import { quietly } from "../../../core/quietly.ts";
import { isTui } from "../../lines.ts";
import { focusedIn } from "../input-area.ts";
import { guardedKey, REPEAT_GAP_MS, readInput } from "../kit/keys.ts";
import type { Showing } from "../showing.ts";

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

export function guardDialogs(showing: Showing): DialogGuard {
  const { ask, controller, ctx, typedAt, closed } = showing;
  let screen: TUI | undefined;
  let dialog: { kind: "rows" | "text"; component: unknown } | undefined;
  let enterAt = 0;
  const guard = createGuard(typedAt ?? 0, (held) => {
    if (held) controller.dispatch(releaseHeld(held, true));
    screen?.requestRender();
  });

  if (typedAt === undefined) guard.open();
  const isCovered = (): boolean => Boolean(screen && dialog?.component && focusedIn(screen) !== dialog.component);
  showing.isAway = isCovered;

  function filter(data: string): { consume: true } | undefined {
    const input = readInput(data);
    const { name } = input;
    // `other` includes the terminal's replies to Pi's own queries, which must get through.
    if (name === "other" || isKeyRelease(data) || isCovered()) return undefined;
    if (name === "interrupt") {
      if (ask.hasCall) return undefined;
      // Pi's dialogs would take it for Esc, which only folds an ask without a call.
      ask.dismiss(TERMINAL);
      return { consume: true };
    }
    showing.touch();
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
