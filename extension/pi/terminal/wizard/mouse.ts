import type { InViewport } from "../viewport.ts";

const DOUBLE_CLICK_MS = 500;

/** Each function returns whether it handled the event. If it did not, Pi handles it. */
export interface MouseActions {
  wheel(lines: number): boolean;
  click(x: number, y: number): boolean;
}

/**
 * Passes on the wheel and single clicks. It times a double click itself, since Pi counts clicks on one word, and the
 * first click may have moved another word there.
 */
export function createMouse({ wheel, click }: MouseActions): InViewport["handleMouse"] {
  let last = { cell: "", at: 0 };

  return ({ type, button, x, y, screenX, screenY, wheelDelta = 0 }) => {
    if (type === "wheel") return wheel(wheelDelta) ? { handled: true } : undefined;
    if (button !== "left" || (type !== "press" && type !== "click")) return undefined;
    const cell = `${screenX} ${screenY}`;
    const repeats = cell === last.cell && performance.now() - last.at < DOUBLE_CLICK_MS;
    // A first press is left to Pi, so that dragging still selects text.
    if (!repeats && (type === "press" || !click(x, y))) return undefined;
    last = { cell, at: performance.now() };
    return { handled: true };
  };
}
