import { pairLabel } from "../../kit/bindings.ts";
import { digitsHint, drawOptions, typingHint } from "./options.ts";
import type { View } from "./view.ts";

export const select: View = {
  draw: (...args) => drawOptions((place) => (place < 0 ? "○" : "●"), ...args),
  hints: (steps) => [[digitsHint(steps, pairLabel("up", "down")), "choose"], typingHint(steps)],
};
