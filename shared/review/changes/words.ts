// The words that differ between two versions of a line or a block.
import { commonItems } from "./sequences.ts";

export interface Piece {
  text: string;
  /** Absent if both versions have this text. */
  mark?: "added" | "removed";
}

/** A number such as 5,000 is one word, and so is the mark of a hidden character. Scripts that have no spaces are compared by character. */
const WORD =
  /‹[\w+]{4,8}›|\d+(?:[.,]\d+)+|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]\p{M}*|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{N}\p{M}_])+|\s+|\p{Extended_Pictographic}(?:\u200d.|[\p{M}\p{Emoji_Modifier}])*|./gsu;

/** Words, runs of spaces and single other characters. Joined, they give the text again. */
export function wordsOf(text: string): string[] {
  return text.match(WORD) ?? [];
}

/** For each item of each list, whether the other list lacks it in that place. */
export function differing(old: string[], next: string[]): [old: boolean[], next: boolean[]] {
  const removed = old.map(() => true);
  const added = next.map(() => true);
  for (const [oldAt, nextAt] of commonItems(old, next)) {
    removed[oldAt] = false;
    added[nextAt] = false;
  }
  return [removed, added];
}

/** From 0 to 1: how much of two texts is words that they share, in any order. */
export function likeness(a: string[], b: string[]): number {
  const left = new Map<string, number>();
  let shared = 0;
  let all = 0;
  for (const word of a) left.set(word, (left.get(word) ?? 0) + 1);
  for (const word of b) {
    const times = left.get(word) ?? 0;
    left.set(word, times - 1);
    if (times > 0) shared += 2 * word.trim().length;
  }
  for (const word of [...a, ...b]) all += word.trim().length;
  return all === 0 ? 1 : shared / all;
}

/** Spaces between two marked words are marked too, so that a changed phrase reads as one. */
function joinedUp(words: string[], marked: boolean[]): boolean[] {
  return marked.map((is, at) => is || (!words[at]?.trim() && marked[at - 1] === true && marked[at + 1] === true));
}

function piecesOf(words: string[], marked: boolean[], mark: Piece["mark"]): Piece[] {
  const pieces: Piece[] = [];
  joinedUp(words, marked).forEach((is, at) => {
    const last = pieces.at(-1);
    if (last && Boolean(last.mark) === is) last.text += words[at];
    else pieces.push({ text: words[at] ?? "", mark: is ? mark : undefined });
  });
  return pieces;
}

/** Each version in pieces, with the words marked that the other lacks. */
export function compareWords(old: string, next: string): [old: Piece[], next: Piece[]] {
  const oldWords = wordsOf(old);
  const nextWords = wordsOf(next);
  const [removed, added] = differing(oldWords, nextWords);
  return [piecesOf(oldWords, removed, "removed"), piecesOf(nextWords, added, "added")];
}
