// Finds a comment's quote in a document's source. A quote is rendered text, so it lacks the source's markup.
import { GAP } from "../comments.ts";

const withoutTargets = (text: string): string => text.replace(/\]\([^)\s]*\)/g, "").replace(/^[\s>]*\d+[.)] /, "");
export const lettersOf = (text: string): string => withoutTargets(text).replace(/[^\p{L}\p{N}]+/gu, "");

/** The indexes of the first and the last line of a quote. */
export type Found = [first: number, last: number];

/** Gives a function that lists where a quote stands. Only letters and digits are compared. */
export function searchIn(lines: string[]): (quote: string) => Found[] {
  const letters = lines.map(lettersOf);
  const whole = letters.join("");

  function placesOf(quote: string): Found[] {
    const wanted = lettersOf(quote);
    if (!wanted)
      return lines.flatMap((line, at): Found[] => (quote.trim() && line.includes(quote.trim()) ? [[at, at]] : []));
    const found: Found[] = [];
    let line = 0;
    let end = 0;
    for (let at = whole.indexOf(wanted); at >= 0; at = whole.indexOf(wanted, end)) {
      while (end <= at) end += letters[line++]?.length ?? Number.POSITIVE_INFINITY;
      let last = line;
      for (let reach = end; reach < at + wanted.length; ) reach += letters[last++]?.length ?? Number.POSITIVE_INFINITY;
      found.push([line - 1, last - 1]);
    }
    return found;
  }

  return (quote) => {
    const [head = "", tail] = quote.split(GAP);
    const tails = tail === undefined ? undefined : placesOf(tail);
    return placesOf(head).flatMap(([first, last]): Found[] => {
      const end = tails ? tails.find(([line]) => line >= last)?.[1] : last;
      return end === undefined ? [] : [[first, end]];
    });
  };
}

/** Whether the lines hold the quote as whole words, with its punctuation. `30` is not in `300`, nor `a < b` in `a <= b`. */
export function holdsExactly(lines: string[], quote: string): boolean {
  const tokens = (text: string): string =>
    ` ${(text.replace(/[*_`~[\]\\]/g, "").match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{N}]+|\S/gu) ?? []).join(" ")} `;
  return tokens(lines.map(withoutTargets).join(" ")).includes(tokens(quote));
}
