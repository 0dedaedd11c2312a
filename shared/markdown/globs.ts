// Hides the `*` and `_` that belong to a glob, a path, a name or a product, which CommonMark would take for emphasis.
// The parser decides about all other marks.
import { hideAll } from "./stand-ins.ts";

/** A link's address, which says nothing about the words around it. */
export const DESTINATION = /\]\((?:https?:|[.#])[^\s()]{0,2000}\)/;
/** Inline code or a link's address, which are skipped, or else a word. Chinese and Japanese letters end a word. */
const WORD = new RegExp(
  `(\`[^\`\\n]*\`|${DESTINATION.source})|(?:(?!${DESTINATION.source})[!-_a-~\\u00c0-\\u0dff\\ufdd2]){1,300}`,
  "g",
);

/** In a word that matches one of these, no single `*` is emphasis. */
const STARRED_CODE = [
  /[/\\]\*|\*[/\\]/, // build/*
  /\*\.[\w{*]|\*[@{]|\*_(?!_)\w|^\W*\*-[a-z]/, // *.log, *@example.com, *_test, *-old
  /[a-z\d]_\*|\w-\*(?!\p{L})/u, // test_*, new-*
  /\*[\w-]+(?:_|\.[a-z])[\w.-]*\w\*/, // *backup.tar*
  /\.\*[\w$+]/, // ^a.*$
  /\(\*\)|\[\*\]|:\*[:\w]|=\*|\w\(\*|(["'])\*(?:[^*]*\*)?\1/, // COUNT(*), user:*:id, f(*args), '*tmp*'
];
/** `2*3`, `w*h`, `(a+b)*c`. */
const PRODUCT = /[\p{L}\d)\]]\*[\p{L}\d(]/u;
/** `*un*happy`, `un*believ*able`, `file*s*`. */
const STRESSED_PART = /^\W*(?:(?:un|re|in|im|de|dis|mis|non|pre)?\*\p{L}{2,}\*\p{L}+|\p{L}{2,}\*e?s\*)[^\w*]*$/iu;
/** After one of these words, a star starts a command's argument or a C pointer. */
const BEFORE_CODE = /(?:\s-\w+|\b(?:rm|ls|grep|glob|pattern|matching|int|char|void|const)) $/;

/** The text before an argument of a call, such as `f(` or `f(a, `. */
const IN_ARGUMENTS = /\w\((?:[^()]*, ?)?$/;

/** In a word that matches one of these, no `_` is emphasis. `__Returns__` is bold, unlike `__init__` and `__FILE__`. */
const UNDERSCORED_CODE = [
  /[/\\]_|_[/\\]/, // app/_layout
  /[a-z\d][._(]_*_[a-z\d]|[a-z\d]_[a-z\d]|_\.\w/i, // self._id, _my_name, _layout_.tsx
  /\$\{\w+\}_/, // ${name}_old
  /__(?![A-Z][a-z]+__)\w+__/, // __init__
  /^\W*_+[a-z]\w*(?:\.[a-z]{2}|\/$)|(?:^|\W)_,/, // _app.tsx, _drafts/, (_, x)
];
/** The first of several names, as in `_id and type_`. */
const FIRST_NAME = /^_+[a-z]\w*(?<!_)(?:,| and | or )/;

/** Whether the single stars of `word` are code. `before` is the text that leads up to the word. */
function hasStarredCode(word: string, before: string): boolean {
  const singles = word.replace(/\*{2,}/g, "");
  if (STARRED_CODE.some((pattern) => pattern.test(singles))) return true;
  if (PRODUCT.test(singles)) return !STRESSED_PART.test(singles);
  if (word.startsWith(".*")) return before.endsWith(" ");
  return word.startsWith("*") && BEFORE_CODE.test(before);
}

/** Whether the `**` at `at` is a glob or a power. Where it could be either that or bold, the next `**` decides. */
function isDoubleStarCode(text: string, at: number, end: number, inBold: boolean): boolean {
  const before = text.charAt(at - 1);
  const after = text.charAt(end);
  const next = text.indexOf("**", end);
  const beforeNext = next < 0 ? " " : text.charAt(next - 1);
  const isSlash = (character: string): boolean => /[/\\]/.test(character);
  if (isSlash(before)) {
    // `**read**/**write**` opens here, and `**src/**` closes.
    if (/\w/.test(after)) return text.charAt(at - 2) !== "*";
    return !inBold || isSlash(after) || /^\.\w/.test(text.slice(end, end + 2)) || /\S/.test(beforeNext);
  }
  // `**/etc/hosts**` is bold, and `**/dist/**` is a glob.
  if (isSlash(after) && /^[\s("']?$/.test(before)) return inBold || /[\s/\\]/.test(beforeNext);
  // `f(**opts)` and `f(a, **kwargs)` unpack an argument.
  if (/^\w{1,40}[,)]/.test(text.slice(end, end + 41)) && IN_ARGUMENTS.test(text.slice(Math.max(0, at - 80), at)))
    return true;
  if (/^[a-z\d)\]][a-z\d(]$/i.test(before + after)) {
    // `un**believ**able` is bold, and `a**b + c**d` and `2**3**4` are powers.
    if (/\d/.test(after)) return true;
    return !inBold && (next < 0 || /[^\p{L}'-]/u.test(text.slice(end, next)));
  }
  // With no partner, as in `char **argv`, the parser would pair one of the two stars with a single star.
  return !inBold && (next < 0 || /^kwargs[,)]/.test(text.slice(end, end + 7)));
}

/** Hides the marks of one paragraph, in linear time. Each stand-in is as long as its mark. */
export function hideGlobs(paragraph: string): string {
  const text = paragraph.replaceAll(hideAll("\\"), "\\");
  let inBold = false;
  let inEmphasis = false;
  return paragraph.replace(WORD, (found: string, skipped: string | undefined, start: number) => {
    if (skipped || !/[*_]/.test(found)) return found;
    const word = text.slice(start, start + found.length);
    const starsAreCode = hasStarredCode(word, text.slice(Math.max(0, start - 20), start));
    const underscoresAreCode = UNDERSCORED_CODE.some((pattern) => pattern.test(word));

    return found.replace(/\\[*_]|\*+|_+/g, (marks, index: number) => {
      const at = start + index;
      const end = at + marks.length;
      // An escaped mark, a bullet and a rule are left to the parser.
      const standsAlone = /^[\s>]?$/.test(text.charAt(at - 1)) && !text.charAt(end).trim();
      if (marks[0] === "\\" || standsAlone) return marks;

      if (marks.length > 3) return hideAll(marks);
      if (marks[0] === "_")
        return underscoresAreCode || FIRST_NAME.test(text.slice(at, at + 40)) ? hideAll(marks) : marks;
      const followsSpace = !text.charAt(at - 1).trim();
      if (marks === "*") {
        // The star of `java.util.*;` may end emphasis, but must not start it.
        const onlyCloses = /^[.:=^][^\p{L}]?$/u.test(text.charAt(at - 1) + text.charAt(end));
        if (starsAreCode || (onlyCloses && !inEmphasis)) return hideAll(marks);
        inEmphasis = followsSpace || (!inEmphasis && /\S/.test(text.charAt(end)));
        return marks;
      }
      if (isDoubleStarCode(text, at, end, inBold)) return hideAll(marks);
      inBold = followsSpace || !inBold;
      if (marks.length === 3) inEmphasis = inBold;
      return marks;
    });
  });
}
