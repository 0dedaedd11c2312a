import { isChosen } from "../../../../../shared/ask/draft.ts";
import { current } from "../../../../../shared/steps/state.ts";
import { optionRows } from "./options.ts";
import { DONE, type View } from "./view.ts";

export const multiselect: View = {
  rows(steps, paging) {
    const { question, draft } = current(steps);
    const box = (row: number): string => (isChosen(question, draft, row) ? "[x]" : "[ ]");
    return [...optionRows(steps, paging, (row, words) => [`${box(row)} ${words}`, [{ type: "pick", row }]]), DONE];
  },
};
