import { current } from "../../../../../shared/steps/state.ts";
import { pairLabel } from "../../kit/bindings.ts";
import { wrap } from "../../kit/text-layout.ts";
import { digitsHint, drawOptions, typingHint } from "./options.ts";
import { under, type View } from "./view.ts";

const ENDINGS: Record<string, string> = { one: "st", two: "nd", few: "rd" };
const ordinals = new Intl.PluralRules("en", { type: "ordinal" });

export const rank: View = {
  draw(steps, width, height, layout, detail) {
    const size = String(current(steps).question.options.length).length + 2;
    // An ordinal, so that a place cannot be taken for the digit beside it.
    const mark = (place: number): string =>
      (place < 0 ? "·" : `${place + 1}${ENDINGS[ordinals.select(place + 1)] ?? "th"}`).padEnd(size);
    const guide = wrap(layout.theme.fg("muted", "Pick some or all, in order."), width);
    return under(guide, drawOptions(mark, steps, width, height, layout, detail));
  },
  hints: (steps) => [
    [digitsHint(steps, "space"), "rank"],
    [pairLabel("shiftUp", "shiftDown"), "move"],
    typingHint(steps),
  ],
};
