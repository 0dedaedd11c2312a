import type { Kind } from "./kind.ts";
import { pickOne, WITH_OPTIONS, withCustom } from "./options.ts";

const LABELS = ["Yes", "No"];

export const confirm: Kind = {
  ...WITH_OPTIONS,
  input: "one",
  consent: true,
  words: [
    ["y", "yes"],
    ["n", "no"],
  ],
  choices: (question) =>
    LABELS.map((label, row) => {
      const value = label.toLowerCase();
      return { ...question.options[row], label, value, recommended: question.default === value };
    }),
  offersOther: (question) => question.allow_custom === true,
  pick: (_, draft, row) => pickOne(draft, row, LABELS.length),
  // A "Yes" that is written in Other or pasted stays the user's own words.
  settle: (_, draft) => draft,
  accepts: ({ state, selected, other }) => selected.length + Number(other) <= 1 && state !== "delegated",
  resultText: (_, draft) => withCustom(LABELS[draft.selected[0] ?? -1]?.toLowerCase() ?? "", draft),
};
