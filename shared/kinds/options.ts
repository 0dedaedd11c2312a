// What the kinds with options have in common.

import type { Draft } from "./draft.ts";
import { BLANK, type Kind } from "./kind.ts";
import type { Question } from "./question.ts";

export const WITH_OPTIONS = {
  choices: (question) => question.options,
  offersOther: (question) => !question.optionsOnly,
  blank: () => BLANK,
  isComplete: ({ selected, other, text, images }) =>
    selected.length > 0 || (other && (text.trim() !== "" || images.length > 0)),
} satisfies Partial<Kind>;

/** The row of the option whose label the user typed into Other, if exactly one option has that label. */
export function rowTypedOut(question: Question, draft: Draft): number | undefined {
  const rows = question.options.flatMap(({ label }, row) => (draft.other && label === draft.text.trim() ? row : []));
  return rows.length === 1 ? rows[0] : undefined;
}

/** The labels of the chosen options. A label that several options share gets its option's number. */
export function chosenLabels({ options }: Question, draft: Draft): string[] {
  return draft.selected.map((row) => {
    const label = options[row]?.label ?? "";
    return options.some((twin, at) => at !== row && twin.label === label) ? `${label} (option ${row + 1})` : label;
  });
}

export function withCustom(chosen: string, draft: Draft): string {
  const custom = draft.other && draft.text.trim() ? draft.text : "";
  return custom || !chosen ? `${chosen} (custom) ${JSON.stringify(custom)}`.trimStart() : chosen;
}

export function pickOne(draft: Draft, row: number, choices: number): Draft {
  return { ...draft, state: "open", selected: row < choices ? [row] : [], other: row >= choices };
}

/** Toggles a row. A newly chosen row goes to the end of the selection. */
export function pickSeveral(question: Question, draft: Draft, row: number): Draft {
  if (row >= question.options.length) return { ...draft, state: "open", other: !draft.other };
  const { selected } = draft;
  const toggled = selected.includes(row) ? selected.filter((chosen) => chosen !== row) : [...selected, row];
  return { ...draft, state: "open", selected: toggled };
}

export function settleSeveral(question: Question, draft: Draft): Draft {
  const row = rowTypedOut(question, draft);
  return row === undefined
    ? draft
    : { ...draft, selected: [...new Set([...draft.selected, row])], other: false, text: "" };
}
