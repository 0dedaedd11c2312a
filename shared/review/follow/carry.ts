// Takes a passage, which is a run of words, from the old version of a text to the new one.
import { DOUBTFUL } from "../changes/align/pairing.ts";
import { type Comparison, weightOfWords } from "./comparison.ts";
import { byPlace, edgeOf, type Reading, runsSpelled, type Step, type Word, wordsBetween } from "./reading.ts";
import type { Passage } from "./schema.ts";

/** With less of it left, a passage is gone: what remains is a closing brace, or a line that any passage could have. */
const LEAST_SHARE = 0.2;
/** If more units of other passages now stand between two of its units, a passage has been torn apart. */
const MAX_FOREIGN_UNITS = 2;
/** A longer passage is slow to look for. It keeps its ends through an edit in any case. */
const MAX_RESTORED_WORDS = 2000;

type Pair = [old: Word, next: Word];

const newWordsOf = (pairs: Pair[]): Word[] => pairs.map(([, word]) => word);

/** The largest piece of the passage that is still together, in the new text's order. */
function largestPiece({ oldOf }: Comparison, words: Word[], pairs: Pair[]): Pair[] {
  const isForeign = (old: number): boolean => old >= 0 && (old < edgeOf(words, -1).unit || old > edgeOf(words, 1).unit);
  const pieces: Pair[][] = [];
  let last: Word | undefined;
  for (const pair of pairs.toSorted(([, a], [, b]) => byPlace(a, b))) {
    const foreign = last ? oldOf.subarray(last.unit + 1, pair[1].unit).filter(isForeign).length : Infinity;
    if (foreign > MAX_FOREIGN_UNITS) pieces.push([]);
    pieces.at(-1)?.push(pair);
    last = pair[1];
  }
  const weights = pieces.map((piece) => weightOfWords(newWordsOf(piece)));
  return pieces[weights.indexOf(Math.max(...weights))] ?? [];
}

/** Gives the test of whether a word near the passage's new place is one that the old text did not have. */
function newWordTest({ oldOf, keptOf }: Comparison, words: Word[]): (word: Word) => boolean {
  const taken = new Set<Word>();
  const seen = new Set<number>();
  function take(unit: number): void {
    if (unit < 0 || seen.has(unit)) return;
    seen.add(unit);
    for (const word of keptOf(unit).values()) taken.add(word);
  }
  for (let unit = edgeOf(words, -1).unit - 2; unit <= edgeOf(words, 1).unit + 2; unit++) take(unit);
  return (word) => {
    take(oldOf[word.unit] ?? DOUBTFUL);
    return oldOf[word.unit] !== DOUBTFUL && !taken.has(word);
  };
}

/** Whether a word and the one beside it are in one paragraph, or on one line of code. */
export function areInOneParagraph({ units }: Reading, a: Word, b: Word): boolean {
  return units.slice(Math.min(a.unit, b.unit) + 1, Math.max(a.unit, b.unit) + 1).every(({ flows }) => flows);
}

interface Carrying extends Comparison {
  words: Word[];
  passage: Passage;
  isNew(word: Word): boolean;
}

/** The new words beside one end of what is left of a passage that belong to the passage. */
function grownAt({ old, next, keptOf, words, passage, isNew }: Carrying, end: Word, step: Step): Word[] {
  const isKept = (word: Word): boolean => keptOf(word.unit).has(word);
  const edge = edgeOf(words, step);
  const outside = old.beside(edge, step);
  const replaced = isKept(edge)
    ? 0
    : 1 + old.walk(edge, step > 0 ? -1 : 1, words.length, (word) => !isKept(word)).length;
  const added = next.walk(end, step, Infinity, (word) => isNew(word) && areInOneParagraph(next, end, word));
  const inUnit = added.filter(({ unit }) => unit === end.unit);
  if (passage.isParagraph && !(outside && areInOneParagraph(old, edge, outside))) return added;
  // If the word beside the passage was edited too, the new words may have replaced that one.
  if (outside && !isKept(outside) && areInOneParagraph(old, edge, outside)) return added.slice(0, replaced);
  if (passage.selected !== undefined) return replaced > 0 ? inUnit : [];
  const onLine = added.filter(({ row }) => row === end.row);
  if (replaced > 0) return onLine.length > inUnit.length ? onLine : inUnit;
  // Words that were only added belong to a passage of whole lines if they complete its line.
  const completesLine = next.beside(onLine.at(-1) ?? end, step)?.row !== end.row;
  return outside?.row !== edge.row && completesLine ? onLine : [];
}

/** For a passage with none of its words left: those that stand in its place, if its sentence or line is still there. */
function replacementOf({ old, next, nextOf, keptOf, words }: Carrying): Word[] {
  const first = edgeOf(words, -1);
  const kept = keptOf(first.unit);
  if (kept.size === 0 || edgeOf(words, 1).unit !== first.unit) return [];
  const keptBeside = (step: Step): Word | undefined =>
    old
      .walk(edgeOf(words, step), step, Infinity, ({ unit }) => unit === first.unit)
      .flatMap((word) => kept.get(word) ?? [])[0];
  const before = keptBeside(-1);
  const after = keptBeside(1);
  return next
    .wordsIn(nextOf[first.unit] ?? DOUBTFUL)
    .filter((word) => (!before || byPlace(before, word) < 0) && (!after || byPlace(word, after) < 0));
}

/** If an edit was undone, the words of the comment's time are the passage again, whatever it had grown or shrunk to. */
function restored({ next, passage, isNew }: Carrying, found: Word[]): Word[] {
  const length = passage.words.split(" ").length;
  if (length > MAX_RESTORED_WORDS || next.spell(found) === passage.words) return found;
  const newAt = (step: Step): Word[] => next.walk(edgeOf(found, step), step, length, isNew);
  const near = [...newAt(-1).reverse(), ...found, ...newAt(1)];
  const inFound = new Set(found);
  // A passage of whole lines that has grown still holds its old words, and has changed all the same.
  const hasGrown = (run: Word[]): boolean => passage.selected === undefined && run.every((word) => inFound.has(word));
  const overlaps = (run: Word[]): boolean => run.some((word) => inFound.has(word));
  return runsSpelled(next, near, passage.words).find((run) => overlaps(run) && !hasGrown(run)) ?? found;
}

/** The passage's words in the new text. Empty if it is gone, or if it is not certain where it is. */
export function carry(comparison: Comparison, words: Word[], passage: Passage): Word[] {
  const { next, nextOf, keptOf } = comparison;
  const pairs = words.flatMap((word): Pair[] => {
    const kept = keptOf(word.unit).get(word);
    return kept ? [[word, kept]] : [];
  });
  // A part of it may be unchanged at either of two places, so neither its place nor its state is known.
  if (words.some(({ unit }) => nextOf[unit] === DOUBTFUL)) return [];
  const carrying = { ...comparison, words, passage, isNew: newWordTest(comparison, words) };
  const piece = largestPiece(comparison, words, pairs);
  const left = newWordsOf(piece);
  const isInOneUnit = edgeOf(words, -1).unit === edgeOf(words, 1).unit;
  if (!isInOneUnit && weightOfWords(left) < LEAST_SHARE * weightOfWords(words)) return [];
  if (left.length === 0) {
    const replacement = replacementOf(carrying);
    return replacement.length > 0 ? restored(carrying, replacement) : [];
  }
  const endAt = (step: Step): Word => grownAt(carrying, edgeOf(left, step), step).at(-1) ?? edgeOf(left, step);
  return restored(carrying, wordsBetween(next, endAt(-1), endAt(1)));
}
