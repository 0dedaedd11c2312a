import { digitsHint, drawOptions, typingHint } from "./options.ts";
import type { View } from "./view.ts";

export const multiselect: View = {
  draw: (...args) => drawOptions((place) => (place < 0 ? "[ ]" : "[x]"), ...args),
  hints: (steps) => [[digitsHint(steps, "space"), "toggle"], typingHint(steps)],
};
