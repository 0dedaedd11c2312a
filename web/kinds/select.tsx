import { Options, optionKeys } from "./options.tsx";
import type { View } from "./view.ts";

export const select: View = {
  Answer: ({ ask }) => <Options ask={ask} control="radio" />,
  keys: (steps) => optionKeys(steps, "One digit chooses."),
};
