import { choicesOf, otherRow } from "../../../../../shared/kinds/index.ts";
import { visibleRows } from "../../../../../shared/steps/rows.ts";
import { current, type Steps } from "../../../../../shared/steps/state.ts";
import { excerpt } from "../../../../../shared/text/excerpt.ts";
import { type Paging, paged, type Row } from "./view.ts";

/** The rows for one page of options, followed by Other. `toRow` gets each option's index and text. */
export function optionRows(steps: Steps, paging: Paging, toRow: (row: number, words: string) => Row): Row[] {
  const { question, draft } = current(steps);
  const choices = choicesOf(question);
  const rows = visibleRows(question, draft, steps.filter).map((row) => {
    const option = choices[row];
    const detail = option ? excerpt(option.description ?? "", 1000) : excerpt(draft.text, 120);
    const label = excerpt(option?.label ?? "Other…", 1000);
    return toRow(row, `${label}${option?.recommended ? " (Recommended)" : ""}${detail && ` — ${detail}`}`);
  });
  const other = otherRow(question) === undefined ? [] : rows.splice(-1);
  return [...paged(rows, paging), ...other];
}
