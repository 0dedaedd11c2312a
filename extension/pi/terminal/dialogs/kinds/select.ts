import { isChosen } from "../../../../../shared/ask/draft.ts";
import { otherRow } from "../../../../../shared/kinds/index.ts";
import { current } from "../../../../../shared/steps/state.ts";
import { optionRows } from "./options.ts";
import type { View } from "./view.ts";

export const select: View = {
  rows(steps, paging) {
    const { question, draft } = current(steps);
    return optionRows(steps, paging, (row, words) => [
      isChosen(question, draft, row) ? `${words} ✓` : words,
      row === otherRow(question) ? [{ type: "focus", field: "text" }] : [{ type: "pick", row }, { type: "next" }],
    ]);
  },
};
