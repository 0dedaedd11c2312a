import { Options, optionKeys } from "./options.tsx";
import type { View } from "./view.ts";

export const multiselect: View = {
  Answer: ({ ask }) => <Options ask={ask} control="checkbox" />,
  guide: "Choose one or more.",
  keys: (steps) => optionKeys(steps, "Digits toggle."),
};
