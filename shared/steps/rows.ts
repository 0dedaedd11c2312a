// Which of a question's options show, and which digits name them.

import { isLongList, type Option, type Question } from "../ask/question.ts";
import type { Draft } from "../ask/schema.ts";
import { choicesOf, kindOf, otherRow } from "../kinds/index.ts";

const LEADING_NUMBER = /^\d+(?:[.,]\d+)*/;

export function hasNumberLabels(question: Question): boolean {
  return question.options.some(({ label }) => LEADING_NUMBER.test(label));
}

/** Not where typing a number could mean a label: in a long list, or among labels such as `8080`. */
export function hasDigits(question: Question): boolean {
  const isOwn = ({ label }: Option, row: number): boolean =>
    (LEADING_NUMBER.exec(label)?.[0] ?? String(row + 1)) === String(row + 1);
  return !isLongList(question) && question.options.every(isOwn);
}

/** The row that one key names. */
export function rowOfDigit(question: Question, key: string): number | undefined {
  const row = /^[1-9]$/.test(key) && hasDigits(question) ? Number(key) - 1 : Number.NaN;
  return row < choicesOf(question).length ? row : undefined;
}

/** The rows that a run wholly names. `several` digits may have spaces or commas between them. */
export function rowsOfDigits(question: Question, keys: string, several: boolean): number[] | undefined {
  const digits = several && /^\d/.test(keys) ? [...keys.replace(/[ ,]/g, "")] : [keys];
  const rows = digits.flatMap((digit) => rowOfDigit(question, digit) ?? []);
  return rows.length === digits.length ? rows : undefined;
}

function searchable(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .replace(/[‘’]/g, "'")
    .toLowerCase();
}

const searchTexts = new WeakMap<Question, string[]>();

/** The options that hold every word of the filter, whatever their case and accents. */
export function matchingRows(question: Question, filter: string): number[] {
  const words = searchable(filter).split(/\s+/).filter(Boolean);
  const choices = choicesOf(question);
  if (words.length === 0) return [...choices.keys()];
  const texts = searchTexts.get(question) ?? choices.map((row) => searchable(`${row.label} ${row.description ?? ""}`));
  searchTexts.set(question, texts);
  return texts.flatMap((text, row) => (words.every((word) => text.includes(word)) ? row : []));
}

/** The matches, then what is chosen, then Other: no filter hides those two. A ranking comes first. */
export function visibleRows(question: Question, draft: Draft, filter: string): number[] {
  const other = otherRow(question);
  const ranked = kindOf(question).ordered ? draft.selected : [];
  return [
    ...new Set([
      ...ranked,
      ...matchingRows(question, filter),
      ...draft.selected,
      ...(other === undefined ? [] : [other]),
    ]),
  ];
}
