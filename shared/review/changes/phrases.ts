// How much two whole texts have in common, whatever their wrapping and their order.
import { wordsOf } from "./words.ts";

/** Two texts are compared by this much of their start and of their end. */
const SAMPLE_CHARS = 30_000;

export function sampledWords(text: string): string[] {
  const sample = text.length > 2 * SAMPLE_CHARS ? `${text.slice(0, SAMPLE_CHARS)} ${text.slice(-SAMPLE_CHARS)}` : text;
  return wordsOf(sample).filter((word) => /[\p{L}\p{N}]/u.test(word));
}

/** Any two texts in one language share many words, so runs of three are compared. */
export function phrasesOf(words: string[]): string[] {
  return words.map((_, at) => words.slice(at, at + 3).join(" "));
}

/** How much of the smaller set the larger one has too. A text that has only grown or shrunk thus scores 1. */
export function sharedPart(a: Set<string>, b: Set<string>): number {
  const [smaller, larger] = a.size < b.size ? [a, b] : [b, a];
  return [...smaller].filter((item) => larger.has(item)).length / Math.max(1, smaller.size);
}
