// Which way a text runs, and which of its words must run left to right all the same.

export type Direction = "ltr" | "rtl";

const RTL = "\\u0590-\\u08ff\\ufb1d-\\ufdcf\\ufdf0-\\ufdff\\ufe70-\\ufefc";
const RTL_WORD = new RegExp(`[${RTL}]+`, "g");
const STARTS_RTL = new RegExp(`^\\P{L}*[${RTL}]`, "u");
/** A path counts once, and two characters of Chinese or Japanese are about a word. */
const LTR_WORD = /[a-z\u00c0-\u052f\u0900-\u1fff][!-~\u00c0-\u052f\u0900-\u1fff]*|[\u2e80-\ud7af]{1,2}/gi;
/**
 * The fewest words that count as a sentence. Fewer are a name or a term, which says nothing about the language around
 * it.
 */
const SENTENCE = 4;

export function hasRtl(text: string): boolean {
  return text.search(RTL_WORD) >= 0;
}

/** The direction of `prose`, or nothing if it should follow what is around it. */
export function directionOf(prose: string): Direction | undefined {
  const rtl = prose.match(RTL_WORD)?.length ?? 0;
  // Right-to-left prose is full of Latin terms, so its own words count double.
  const balance = 2 * rtl - (prose.match(LTR_WORD)?.length ?? 0);
  if (balance <= -SENTENCE) return "ltr";
  return balance > 0 || (rtl > 0 && STARTS_RTL.test(prose)) ? "rtl" : undefined;
}

const WORD = /[!-~\u00c0-\u024f]+/g;

function countOf(text: string, characters: string): number {
  return [...text].filter((character) => characters.includes(character)).length;
}

/** The start and end of `word` without the punctuation, brackets and quotes that belong to the sentence. */
function core(word: string, afterLetter: boolean): [number, number] {
  let from = afterLetter ? (/^[-.,:;!?)\]]*/.exec(word)?.[0].length ?? 0) : 0;
  let to = word.length;
  let open = countOf(word.slice(from), "([{") - countOf(word.slice(from), ")]}");
  let oddQuote = countOf(word.slice(from), "\"'") % 2 === 1;
  for (; from < to; to--) {
    const last = word.charAt(to - 1);
    if (open < 0 && ")]}".includes(last)) open++;
    else if (open > 0 && "([{".includes(last)) open--;
    else if (oddQuote && "\"'".includes(last)) oddQuote = false;
    else if (!".,:;!?".includes(last) || word === "..") break;
  }
  for (; from < to; from++) {
    if (open > 0 && "([{".includes(word.charAt(from))) open--;
    else if (!oddQuote || !"\"'".includes(word.charAt(from))) break;
  }
  return [from, to];
}

/**
 * Splits a text so that each odd part is a word such as `/var/log`, `--force`, `C++` or `2025-01-31`.
 * Among right-to-left words, a browser would move the marks at its ends, or reverse its numbers.
 */
export function splitLtrWords(text: string): string[] {
  const parts: string[] = [];
  let done = 0;
  for (const { 0: word, index } of text.matchAll(WORD)) {
    const [from, to] = core(word, hasRtl(text.charAt(index - 1)));
    const kept = word.slice(from, to);
    const standsAlone =
      kept.length > 1 || (/[*/~]/.test(kept) && /\w $/.test(text.slice(Math.max(0, index - 2), index)));
    if (!standsAlone || /^\p{L}(?:.*[\p{L}\d])?$|^[\d.,]+$/u.test(kept)) continue;
    parts.push(text.slice(done, index + from), kept);
    done = index + to;
  }
  return [...parts, text.slice(done)];
}
