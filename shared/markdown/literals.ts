// Hides from the parser what markdown would take for syntax, though its author meant it as text.
import { decodeString } from "micromark-util-decode-string";
import { DESTINATION, hideGlobs } from "./globs.ts";
import { ANY_STAND_IN, hideAll, STAND_INS } from "./stand-ins.ts";

/** A link or an image whose path ends in an extension, and may hold spaces. */
const FILE_LINK =
  /(?<=\]\()[^\s<>"()](?:[^\n<>"()]|\([^\n<>"()]{0,100}\)){0,500}?\.[a-z][a-z\d]{0,4}(?=(?: "[^"\n]{0,300}")?\))/gi;
/** A backslash that no one would write as an escape: the word is a path or a pattern. */
const PATH = /\\[^*_`#[\]<>~$|]|\\$|[:.%~]\\[*_]|\/|[a-z\d]\\[*_][\w*.]/i;

function hideBackslashes(line: string): string {
  if (!line.includes("\\")) return line;
  let escaping = false;
  return line.replaceAll("\\|", STAND_INS["\\|"]).replace(/\S+/g, (word, at: number) => {
    if (!word.includes("\\")) return word;
    if (at === 0 && /^(?:\\[-+]|\d{1,9}\\\.)$/.test(word)) return word;
    // `build\*` is a glob, unless it ends `\*a phrase\*`.
    const literal = PATH.test(word.replace(DESTINATION, "]")) || (!escaping && /^[^\\]*\w\\/.test(word));
    escaping ||= !literal;
    return literal ? word.replaceAll("\\", STAND_INS["\\"]) : word;
  });
}

/** TeX's `\(…\)` and `\[…\]`. The parser itself finds the formulas between dollar signs. */
const BRACKETED_FORMULA = /`[^`\n]*`|\\\([^`\n]{1,300}?\\\)|\\\[[^`]{1,500}?\\\]/g;
/** The signs of a formula between `\[` and `\]`. A changelog writes `\[options\]` and `\[12\]` for plain brackets. */
const MATHS = /^\s|^[a-z]$|[=^+<>{]|\\[a-z]|\w_\w\b|\w-\w\b/i;

function hideFormula(found: string): string {
  if (found.startsWith("`") || found.includes("](http")) return found;
  return found.startsWith("\\(") || MATHS.test(found.slice(2, -2)) ? hideAll(found) : found;
}

const ENTITY = /&#?\w{1,32};/g;
/** The parser turns an entity for most control characters into U+FFFD. */
const UNSEEN = /[\p{C}\p{Default_Ignorable_Code_Point}\u2028\u2029\ufffd]/u;

/** An entity for a character that cannot be seen, such as `&#x202E;`, stays as written. */
function hideUnseenEntity(entity: string): string {
  return UNSEEN.test(decodeString(entity)) ? hideAll(entity) : entity;
}

/**
 * Only a single line that is underlined with three marks or more is a heading. Any other underline stays text, except
 * that `---` becomes a rule.
 */
function hideUnderlines(text: string): string {
  let above = 0;
  return text.replace(/^.*$/gm, (line) => {
    const [, lead = "", marks] = /^([ \t>]{0,60})(=+|-+)[ \t]*$/.exec(line) ?? [];
    const linesAbove = above;
    above = /^[ \t>]*$/.test(line) ? 0 : above + 1;
    if (!marks) return line;
    const isRule = marks.startsWith("---");
    if (linesAbove === 0 ? marks[0] === "-" : linesAbove === 1 && marks.length >= 3) {
      above = 0;
      return line;
    }
    if (!isRule || lead) return lead + STAND_INS[""] + line.slice(lead.length);
    above = 0;
    return "___";
  });
}

/** Hides the literal marks of one paragraph, without changing its number of lines. */
export function hideLiterals(paragraph: string): string {
  const text = paragraph
    .replace(ANY_STAND_IN, "\ufffd")
    .replace(BRACKETED_FORMULA, hideFormula)
    .replace(ENTITY, hideUnseenEntity)
    // A pipe in inline code must not end a table's cell.
    .replace(/`[^`\n]*`/g, (code) => code.replace(/(?<!\\)\|/g, STAND_INS["|"]))
    .replace(FILE_LINK, (path) => path.replaceAll(" ", STAND_INS[" "]))
    .replace(/.+/g, hideBackslashes);
  // CommonMark does not end bold between punctuation and a letter, as in `**Note:**this`. An empty stand-in after the
  // punctuation counts as a letter, so the bold ends there.
  return hideUnderlines(hideGlobs(text).replace(/(?<=[:.!?)`"'])(?=\*\*[\p{L}\d])/gu, STAND_INS[""]));
}
