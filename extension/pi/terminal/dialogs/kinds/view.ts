import type { Review } from "../../../../../shared/review/review.ts";
import type { Action } from "../../../../../shared/steps/actions.ts";
import type { Steps } from "../../../../../shared/steps/state.ts";

/** What choosing a row does: it dispatches actions, or names a step that only stock dialogs have. */
export type RowValue = Action[] | "more" | "previews" | "unsent" | "unmasked" | "threads" | { read: Review };

export type Row<T = RowValue> = readonly [label: string, value: T];

/** `page` counts the times that More was chosen. */
export interface Paging {
  page: number;
  size: number;
}

/** How a kind of question looks in stock dialogs. */
export interface View {
  /** The rows that answer it. */
  rows(steps: Steps, paging: Paging): Row[];
  /** A line under the question. */
  guide?: string;
}

export function paged<T>(rows: Row<T>[], { page, size }: Paging): Row<T | "more">[] {
  const pages = Math.ceil(rows.length / size);
  if (pages <= 1) return rows;
  return [...rows.slice((page % pages) * size).slice(0, size), [`More… (${(page % pages) + 1}/${pages})`, "more"]];
}

/** Done clears the search first, because Enter would otherwise act on the search. */
export const DONE: Row = ["Done", [{ type: "edit", field: "filter", text: "", at: 0 }, { type: "next" }]];
