import type { Kind } from "./kind.ts";
import { chosenLabels, pickOne, rowTypedOut, WITH_OPTIONS, withCustom } from "./options.ts";

/**
 * A label that looks like a marker of the result, such as `(skipped)`, is quoted so that the model can tell them apart.
 */
const MARKER = /^\((?:skipped|you decide|custom|note:|not asked|ranked|secret)/;

export const select: Kind = {
  ...WITH_OPTIONS,
  input: "one",
  listed: true,
  pick: (question, draft, row) => pickOne(draft, row, question.options.length),
  settle(question, draft) {
    const row = rowTypedOut(question, draft);
    return row === undefined ? draft : { ...draft, selected: [row], other: false, text: "" };
  },
  accepts: ({ selected, other }) => selected.length + Number(other) <= 1,
  resultText(question, draft) {
    const [label = ""] = chosenLabels(question, draft);
    return withCustom(MARKER.test(label) ? JSON.stringify(label) : label, draft);
  },
};
