import type { Kind } from "./kind.ts";
import { chosenLabels, rowTypedOut, toggled, WITH_OPTIONS, withCustom } from "./options.ts";

const inOrder = (rows: number[]): number[] => [...new Set(rows)].sort((a, b) => a - b);

export const multiselect: Kind = {
  ...WITH_OPTIONS,
  input: "several",
  accepts: () => true,
  pick: (question, draft, row) =>
    row < question.options.length
      ? { ...draft, state: "open", selected: inOrder(toggled(draft.selected, row)) }
      : { ...draft, state: "open", other: !draft.other },
  settle(question, draft) {
    const row = rowTypedOut(question, draft);
    if (row === undefined) return { ...draft, selected: inOrder(draft.selected) };
    return { ...draft, selected: inOrder([...draft.selected, row]), other: false, text: "" };
  },
  resultText: (question, draft) => withCustom(JSON.stringify(chosenLabels(question, draft)), draft),
};
