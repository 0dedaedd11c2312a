// Which `*` and `_` are emphasis. CommonMark would also take those of `src/**/*.ts`, and miss those beside CJK brackets.

/** `size` marks at `open` and as many at `close`: one for emphasis, two for bold. */
export interface Emphasis {
  open: number;
  close: number;
  size: number;
}

interface Opener {
  marks: string;
  at: number;
  unused: number;
  /** Where its word starts. */
  word: number;
}

/** A link's address, which says nothing about the words around it. */
export const DESTINATION = /\]\((?:https?:|[.#])[^\s()]{0,2000}\)/;
/** Inline code, an address, or a run of printable ASCII, which is all that a path or an identifier needs. */
const WORD = new RegExp(`(\`[^\`\\n]*\`|${DESTINATION.source})|(?:(?!${DESTINATION.source})[!-_a-~]){1,5000}`, "g");
const NAME = /[a-z\d][_(]+[a-z\d]|[/\\]|\.\w/i;
/** The argument of a command, or the first of several names. */
const ARGUMENT = /(?:\s-\w+|\b(?:rm|ls|grep|glob|pattern|matching)) \*$/;
const FIRST_NAME = /^_+[a-z]\w*(?<!_)(?:,| and | or )/;
/** `__Returns__` is bold, unlike `__init__` and `__FILE__`. */
const LABEL = /^__[A-Z][a-z]+:?__/;
const MAX_OPEN = 8;

/** `around` is the character before the marks and the two after them. */
function opens(marks: string, around: string, word: string): boolean {
  if (marks[0] === "_") return /^[^\p{L}\d*.-][^\s.,)]/u.test(around) && !NAME.test(word);
  if (marks === "*") return /^[^\w/\\.=:"')\]-][^\s/\\.,:@)\]_?{-]/.test(around);
  // `**/etc/hosts**` is bold, and `**/dist/**` is a glob.
  if (around[1] === "/") return /^[\s(]/.test(around) && /\w\*\*[.,:;?!)]?$/.test(word);
  return around[0] === "/" ? word.includes("**/**") && /^.\w/.test(around) : /^[^a-z\d\\][^\s\\,)]/i.test(around);
}

function closes(marks: string, around: string, word: string, sameWord: boolean): boolean {
  // The `._` that ends a sentence is no part of a name.
  if (marks[0] === "_")
    return (
      /^\S[^\p{L}\d]/u.test(around) &&
      !NAME.test(word.replace(/\._+$/, "")) &&
      !(sameWord && marks[1] && !LABEL.test(word))
    );
  if (marks === "*") return /^[^\s/\\_(-](?![a-z\d/]|[._-]\w)/i.test(around) && !(sameWord && NAME.test(word));
  if (/^[/\\]/.test(around)) return sameWord && !/^.[\w/\\]/.test(around);
  return sameWord || /^(?:[^\s(][^a-z\d]|[^\s\w(])/i.test(around);
}

/** The emphasis in one paragraph, in linear time. Every other mark is literal. */
export function findEmphasis(text: string): Emphasis[] {
  const found: Emphasis[] = [];
  const open: Opener[] = [];
  for (const { 0: whole, 1: skipped, index: word } of text.matchAll(WORD)) {
    if (skipped) continue;
    const sample = whole.slice(-200);
    for (const { 0: marks, index } of whole.matchAll(/\*+|_+/g)) {
      if (marks.length > 3) continue;
      const at = word + index;
      const end = at + marks.length;
      const around = `${text[at - 1] ?? " "}${text.slice(end, end + 2)} `;
      let used = 0;
      while (used < marks.length) {
        const left = marks.length - used;
        const depth = open.findLastIndex(
          (it) => it.marks[0] === marks[0] && (it.unused === left || it.unused > 2 || left > 2),
        );
        const opener = open[depth];
        if (!opener || !closes(marks, around, sample, opener.word === word)) break;
        // `.*` ends a sentence in emphasis, and is otherwise a pattern.
        if (marks === "*" && around[0] === "." && /[a-z]/.test(text.charAt(opener.at + 1))) break;
        const size = Math.min(2, opener.unused, left);
        opener.unused -= size;
        found.push({ open: opener.at + opener.unused, close: at + used, size });
        used += size;
        open.length = opener.unused ? depth + 1 : depth;
      }
      if (used || !opens(marks, around, sample)) continue;
      if (ARGUMENT.test(text.slice(Math.max(0, at - 20), end)) || FIRST_NAME.test(text.slice(at, at + 40))) continue;
      if (open.push({ marks, at, unused: marks.length, word }) > MAX_OPEN) open.shift();
    }
  }
  return found;
}
