// Finds a comment's quote in a document's source. A quote is rendered text, so it lacks the source's markup.
import { GAP } from "../comments.ts";
import { byPlace, type Word } from "./reading.ts";

const withoutTargets = (text: string): string => text.replace(/\]\([^)\s]*\)/g, "").replace(/^[\s>]*\d+[.)] /, "");
const lettersOf = (text: string): string => withoutTargets(text).replace(/[^\p{L}\p{N}]+/gu, "");

/** The indexes of the first and the last line of a quote. */
type Found = [first: number, last: number];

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

const hasLetters = ({ text }: Word): boolean => /[\p{L}\p{N}]/u.test(text);

/** Leaves out what a reader of markdown does not see: the signs of emphasis and links, and the targets of links. */
function renderedWords(words: Word[]): Word[] {
  let isInTarget = false;
  return words.filter(({ text }, at) => {
    const wasInTarget = isInTarget;
    isInTarget = isInTarget ? text !== ")" : text === "(" && words[at - 1]?.text === "]";
    return !wasInTarget && !isInTarget && !/^[*_`~[\]\\|#]+$/.test(text);
  });
}

/** The words in which `wanted` stands, if their spaces are left out. `30` is rather the word 30 than a part of 300. */
function wordsHolding(words: Word[], wanted: string): Word[] {
  const whole = words.map(({ text }) => text).join("");
  const wordAt = words.flatMap(({ text }, index) => Array<number>(text.length).fill(index));
  const starts: number[] = [];
  for (let at = wanted ? whole.indexOf(wanted) : -1; at >= 0; at = whole.indexOf(wanted, at + 1)) starts.push(at);
  const isEdge = (at: number): boolean => wordAt[at - 1] !== wordAt[at];
  const start = starts.find((at) => isEdge(at) && isEdge(at + wanted.length)) ?? starts[0];
  return start === undefined ? [] : words.slice(wordAt[start], (wordAt[start + wanted.length - 1] ?? 0) + 1);
}

/** The first and last of the words that a quote selects. Undefined if it quotes all of them, or is not found in them. */
export function selectedIn(words: Word[], quote: string): [first: Word, last: Word] | undefined {
  if (quote.includes(GAP)) return undefined;
  const rendered = renderedWords(words);
  const [found] = [
    wordsHolding(words, quote.replace(/\s+/g, "")),
    wordsHolding(rendered, quote.replace(/[\s*`~[\]\\|#]+/g, "")),
    wordsHolding(rendered.filter(hasLetters), quote.replace(/[^\p{L}\p{N}\p{M}_]+/gu, "")),
  ].filter((held) => held.length > 0);
  const first = found?.[0];
  const last = found?.at(-1);
  if (!first || !last) return undefined;
  // No quote has the number or the box of its list item.
  const before = rendered.filter((word) => byPlace(word, first) < 0);
  const beforeText = before
    .map(({ text }) => text)
    .join("")
    .replace(/^(?:1\.|-)[xX]?/, "");
  const after = rendered.filter((word) => hasLetters(word) && byPlace(word, last) > 0);
  return lettersOf(beforeText) || after.length > 0 ? [first, last] : undefined;
}
