// Tells a document's next version from another document that was saved under the same name.
import { wordsOf } from "../changes/words.ts";
import { filesIn } from "../diff.ts";
import type { ChangedFile, Stretch } from "../file.ts";
import type { Version } from "../version.ts";

/** Two versions of one document share at least this much of the smaller one. */
const MIN_SHARE = 0.2;
/** In a text with fewer words, one edit can break every phrase, so single words are compared. */
const FEW_WORDS = 40;

/** How much of the smaller list is in the other, by characters. An empty list has nothing that the other lacks. */
function shareOf(a: string[], b: string[]): number {
  const sizeOf = (items: Iterable<string>): number => [...items].reduce((sum, item) => sum + item.length, 0);
  const inA = new Set(a);
  const inB = new Set(b);
  const smaller = Math.min(sizeOf(inA), sizeOf(inB));
  return smaller === 0 ? 1 : sizeOf([...inA].filter((item) => inB.has(item))) / smaller;
}

/** Any two texts in one language share many words, so runs of three are compared. */
function phrasesOf(words: string[]): string[] {
  return words.slice(2).map((word, at) => `${words[at]} ${words[at + 1]} ${word}`);
}

function wordsIn(lines: string[]): string[] {
  return wordsOf(lines.join("\n")).filter((word) => /[\p{L}\p{N}]/u.test(word));
}

function areAlike(before: string[], next: string[]): boolean {
  // Most rounds keep most lines, and lines are much quicker to compare than phrases.
  if (shareOf(before, next) >= 2 * MIN_SHARE) return true;
  const oldWords = wordsIn(before);
  const nextWords = wordsIn(next);
  if (Math.min(oldWords.length, nextWords.length) < FEW_WORDS) return shareOf(oldWords, nextWords) >= 2 * MIN_SHARE;
  return shareOf(phrasesOf(oldWords), phrasesOf(nextWords)) >= MIN_SHARE;
}

const linesOf = (stretches: Stretch[]): string[] => stretches.flatMap(({ text }) => text.split("\n"));

/** The lines that a file's change adds, or those that it removes. */
function linesOnlyIn(own: Stretch[], other: Stretch[]): string[] {
  const others = new Set(linesOf(other));
  return linesOf(own).filter((line) => !others.has(line));
}

/** Git's id of the file before its change. All new files have the same id, so that one says nothing. */
function baseOf({ index }: ChangedFile): string | undefined {
  return /^(?!0+\.)[\da-f]+/.exec(index ?? "")?.[0];
}

function arePatchesAlike(olds: ChangedFile[], nexts: ChangedFile[]): boolean {
  // A commit gives each of its files a new base. So a base that both patches change is work that is still going on.
  const bases = new Set(olds.flatMap((file) => baseOf(file) ?? []));
  if (nexts.some((file) => bases.has(baseOf(file) ?? ""))) return true;
  const added = (files: ChangedFile[]): string[] => files.flatMap(({ text, oldText }) => linesOnlyIn(text, oldText));
  const removed = (files: ChangedFile[]): string[] => files.flatMap(({ text, oldText }) => linesOnlyIn(oldText, text));
  // A line that one patch adds and the next removes shows that the first was committed, so the sides are kept apart.
  const sides = [added, removed].filter((side) => side(olds).length > 0 && side(nexts).length > 0);
  if (sides.length > 0) return sides.some((side) => areAlike(side(olds), side(nexts)));
  const paths = new Set(olds.map(({ path }) => path));
  return nexts.some(({ path }) => paths.has(path));
}

/** Whether `next` is a new document, which opens without marks. For plans, source files and patches. */
export function hasLittleInCommon(before: Version, next: Version): boolean {
  const olds = filesIn(before.parts);
  const nexts = filesIn(next.parts);
  if (olds.length > 0 && nexts.length > 0) return !arePatchesAlike(olds, nexts);
  return !areAlike(before.text.split("\n"), next.text.split("\n"));
}
