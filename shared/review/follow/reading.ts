// A text as words that know their lines. A passage is a run of these words, so rewrapping does not change it.
import { wordsOf } from "../changes/words.ts";
import { digestOf } from "./digest.ts";
import type { Text } from "./texts.ts";
import { MAX_LINE_CHARS, type Syntax, type TextUnit, unitsOf } from "./units.ts";

export interface Word {
  text: string;
  /** The index of its line in the text, of its unit, and its own index in that unit. */
  row: number;
  unit: number;
  index: number;
}

export type Step = 1 | -1;

export interface Reading extends Text {
  units: TextUnit[];
  /** The same objects at each call. They are only found for the units that are asked for. */
  wordsIn(unit: number): Word[];
  /** The index of the first unit that ends on this line or below it. */
  unitAt(row: number): number;
  wordsOn(firstRow: number, lastRow: number): Word[];
  beside(word: Word, step: Step): Word | undefined;
  /** Up to `most` of the words after or before `word`, nearest first, for as long as `goesOn` agrees. */
  walk(word: Word, step: Step, most: number, goesOn?: (word: Word) => boolean): Word[];
  /** What is compared to tell whether a passage has changed. */
  spell(words: Word[]): string;
}

const wordsOfPiece = (piece: string): string[] => (piece.length > MAX_LINE_CHARS ? [digestOf(piece)] : wordsOf(piece));

export function createReading(text: Text, syntax: Syntax): Reading {
  const units = unitsOf(text.lines, syntax);
  const known = new Map<number, Word[]>();

  function wordsIn(unit: number): Word[] {
    const { row = 0, pieces = [] } = units[unit] ?? {};
    const words =
      known.get(unit) ??
      pieces
        .flatMap((piece, at) =>
          wordsOfPiece(piece).flatMap((word) => (word.trim() ? { text: word, row: row + at } : [])),
        )
        .map((word, index) => ({ ...word, unit, index }));
    known.set(unit, words);
    return words;
  }

  function unitAt(row: number): number {
    let low = 0;
    for (let high = units.length; low < high; ) {
      const middle = (low + high) >> 1;
      const { row: first = 0, pieces = [] } = units[middle] ?? {};
      if (first + pieces.length <= row) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  function wordsOn(firstRow: number, lastRow: number): Word[] {
    const words: Word[][] = [];
    for (let unit = unitAt(firstRow); unit < units.length && (units[unit]?.row ?? 0) <= lastRow; unit++)
      words.push(wordsIn(unit));
    return words.flat().filter(({ row }) => firstRow <= row && row <= lastRow);
  }

  function beside({ unit, index }: Word, step: Step): Word | undefined {
    return wordsIn(unit)[index + step] ?? wordsIn(unit + step).at(step > 0 ? 0 : -1);
  }

  function walk(start: Word, step: Step, most: number, goesOn = (_: Word): boolean => true): Word[] {
    const words: Word[] = [];
    for (let word = beside(start, step); word && words.length < most && goesOn(word); word = beside(word, step))
      words.push(word);
    return words;
  }

  function spell(words: Word[]): string {
    function spelled({ text: word, unit, index }: Word): string {
      const setting = units[unit]?.setting;
      return setting === "comment" || (setting && index === 0) ? `${setting.replace("comment", "")}\t${word}` : word;
    }
    return words.map(spelled).join(" ");
  }

  return { ...text, units, wordsIn, unitAt, wordsOn, beside, walk, spell };
}

/** The words from `first` to `last`. */
export function wordsBetween(reading: Reading, first: Word, last: Word): Word[] {
  const isInside = (word: Word): boolean => byPlace(first, word) <= 0 && byPlace(word, last) <= 0;
  return reading.wordsOn(first.row, last.row).filter(isInside);
}

/** Sorts words into the order of their text. */
export function byPlace(a: Word, b: Word): number {
  return a.unit - b.unit || a.index - b.index;
}

/** The first word for a step of -1, and the last for a step of 1. A passage is never empty. */
export function edgeOf(words: Word[], step: Step): Word {
  return words.at(step > 0 ? -1 : 0) as Word;
}

/** Each run of `words` that is spelled like `sought`. */
export function runsSpelled(reading: Reading, words: Word[], sought: string): Word[][] {
  const wanted = sought.split(" ");
  const spelled = reading.spell(words).split(" ");
  return words.flatMap((_, at) =>
    wanted.every((word, index) => spelled[at + index] === word) ? [words.slice(at, at + wanted.length)] : [],
  );
}
