import { current } from "../../../../../shared/steps/state.ts";
import { wrap } from "../../kit/text-layout.ts";
import type { View } from "./view.ts";

export const secret: View = {
  draw(steps, width, _height, { theme }) {
    const held = steps.field !== "text" && current(steps).draft.text ? ["••••••••"] : [];
    return { lines: [...wrap(theme.fg("muted", "Hidden, and kept out of the conversation."), width), ...held] };
  },
  hints: () => [["ctrl+u", "clear"]],
};
