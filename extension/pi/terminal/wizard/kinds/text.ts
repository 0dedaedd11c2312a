import { current } from "../../../../../shared/steps/state.ts";
import { excerpt } from "../../../../../shared/text/excerpt.ts";
import { wrap } from "../../kit/text-layout.ts";
import type { View } from "./view.ts";

export const text: View = {
  draw(steps, width, _height, { theme }) {
    const held = steps.field === "text" ? "" : excerpt(current(steps).draft.text, 200);
    return { lines: held ? wrap(theme.fg("muted", held), width) : [] };
  },
  hints: () => [],
};
