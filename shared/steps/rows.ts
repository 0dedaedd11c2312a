// Which of a question's options show, and which digits name them.

import { isLongList, type Question } from "../ask/question.ts";
import type { Draft } from "../kinds/draft.ts";
import { choicesOf, kindOf, otherRow } from "../kinds/index.ts";

const LEADING_NUMBER = /^\d+(?:[.,]\d+)*/;

export function hasNumberLabels(question: Question): boolean {
  return question.options.some(({ label }) => LEADING_NUMBER.test(label));
}

/**
 * The rows that their digit chooses. A typed number must not pass for another option's digit, so a long list has none,
 * and among labels such as `2 replicas` only those that start with their own digit have one.
 */
export function digitRows(question: Question): number[] {
  if (isLongList(question)) return [];
  const numbers = choicesOf(question).map(({ label }) => LEADING_NUMBER.exec(label)?.[0]);
  const numbered = numbers.flatMap((number, row) => (number ? row : []));
  if (numbered.length === 0) return [...numbers.keys()].filter((row) => !question.options[row]?.noDigit);
  return numbered.every((row) => numbers[row] === String(row + 1)) ? numbered : [];
}

export function hasDigits(question: Question): boolean {
  return digitRows(question).length > 0;
}

/**
 * The rows that a run of keys chooses, or undefined if any of it is text. With `several`, the run can hold many digits,
 * with spaces or commas between them.
 */
export function rowsNamed(question: Question, keys: string, several: boolean): number[] | undefined {
  const word = keys.trimEnd().toLowerCase();
  const byWord = kindOf(question).words?.findIndex((words) => words.includes(word)) ?? -1;
  if (byWord >= 0) return [byWord];
  const digits = several && /^\d/.test(word) ? [...word.replace(/[ ,]/g, "")] : [word];
  const known = digitRows(question);
  const rows = digits.flatMap((digit) => known.find((row) => String(row + 1) === digit) ?? []);
  return rows.length === digits.length ? rows : undefined;
}

/** Whether a further key may yet make this run name an option. */
export function mayName(question: Question, keys: string): boolean {
  const words = kindOf(question).words?.flat() ?? [];
  return /^\d+$/.test(keys) || words.some((word) => word.startsWith(keys.toLowerCase()));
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

/**
 * The rows to show, in order: the ranked options, those that match the filter, those that are chosen, and Other. A
 * filter never hides a chosen option or Other.
 */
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
