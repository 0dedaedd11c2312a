import { kindOf } from "../../shared/kinds/index.ts";
import { current } from "../../shared/steps/state.ts";
import { Options, optionKeys } from "./options.tsx";
import type { View } from "./view.ts";

export const select: View = {
  Answer: ({ ask }) => <Options ask={ask} control="radio" />,
  keys: (steps) =>
    optionKeys(steps, kindOf(current(steps).question).words ? "A digit, y or n chooses." : "One digit chooses."),
};
