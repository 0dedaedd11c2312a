import { isChosen } from "../../../../../shared/ask/draft.ts";
import { current } from "../../../../../shared/steps/state.ts";
import { optionRows } from "./options.ts";
import { DONE, type View } from "./view.ts";

export const rank: View = {
  rows(steps, paging) {
    const { question, draft } = current(steps);
    const mark = (row: number): string =>
      isChosen(question, draft, row) ? `[${draft.selected.indexOf(row) + 1 || "x"}]` : "[ ]";
    return [...optionRows(steps, paging, (row, words) => [`${mark(row)} ${words}`, [{ type: "pick", row }]]), DONE];
  },
  guide: "Pick some or all, in order. Picking one again takes it out.",
};
