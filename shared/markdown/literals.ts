// Hides literal characters from the parser behind Unicode noncharacters, which no text needs and no entity can spell.
import { DESTINATION, findEmphasis } from "./emphasis.ts";
import { replaceFormulas } from "./verbatim.ts";

const STAND_INS = {
  "*": "\ufdd0",
  _: "\ufdd1",
  "\\": "\ufdd2",
  " ": "\ufdd3",
  "\\|": "\ufdd4",
  "": "\ufdd5",
  "|": "\ufdd6",
  "[": "\ufdd7",
  "]": "\ufdd8",
  "~": "\ufdd9",
  "&": "\ufdda",
  "<": "\ufddb",
} as const;
const ORIGINALS = new Map<string, string>(Object.entries(STAND_INS).map(([text, standIn]) => [standIn, text]));
const ANY_STAND_IN = /[\ufdd0-\ufddb]/g;

/** A link or an image whose path ends in an extension, and may hold spaces. */
const FILE_LINK =
  /(?<=\]\()[^\s<>"()](?:[^\n<>"()]|\([^\n<>"()]{0,100}\)){0,500}?\.[a-z][a-z\d]{0,4}(?=(?: "[^"\n]{0,300}")?\))/gi;
/** A backslash that no one would write as an escape: the word is a path or a pattern. */
const PATH = /\\[^*_`#[\]<>~$|]|\\$|[:.%~]\\[*_]|\/|[a-z\d]\\[*_][\w*.]/i;

function hideBackslashes(line: string): string {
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

function hideMarks(text: string): string {
  const marks = new Map<number, string>();
  // An empty stand-in counts as a letter, so the parser accepts each pair whatever punctuation is beside it.
  for (const { open, close, size } of findEmphasis(text.replaceAll(STAND_INS["\\"], "\\"))) {
    const mark = text.charAt(open);
    for (let at = 0; at < size; at++) marks.set(open + at, mark).set(close + at, mark);
    if (text[open + size] !== mark) marks.set(open + size - 1, mark + STAND_INS[""]);
    if (text[close - 1] !== mark) marks.set(close, STAND_INS[""] + mark);
  }
  return text.replace(/\*+|_+/g, (run, at: number) => {
    // Bullets and rules stand alone.
    if (/[\s>]/.test(text[at - 1] ?? " ") && /\s/.test(text[at + run.length] ?? " ") && !marks.has(at)) return run;
    const standIn = STAND_INS[run[0] === "*" ? "*" : "_"];
    const kept = (index: number): string | undefined => (text[index - 1] === "\\" ? run[0] : marks.get(index));
    return Array.from(run, (_, index) => kept(at + index) ?? standIn).join("");
  });
}

function hideAll(text: string): string {
  return text.replace(/\\\||[*_\\[\]~&<]/g, (mark) => STAND_INS[mark as keyof typeof STAND_INS]);
}

/** A heading is one line, underlined with three marks or more. Any other `=` is text, and `---` a rule. */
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

/** One paragraph, with as many lines as before. */
export function hideLiterals(paragraph: string): string {
  const text = replaceFormulas(paragraph.replace(ANY_STAND_IN, "\ufffd"), hideAll)
    // A pipe in inline code ends no cell.
    .replace(/`[^`\n]*`/g, (code) => code.replace(/(?<!\\)\|/g, STAND_INS["|"]))
    .replace(FILE_LINK, (path) => path.replaceAll(" ", STAND_INS[" "]));
  return hideUnderlines(hideMarks(text.includes("\\") ? text.split("\n").map(hideBackslashes).join("\n") : text));
}

/** Only in a table is `\|` an escape. */
export function showLiterals(text: string, inTable = false): string {
  return text.replace(ANY_STAND_IN, (standIn) =>
    inTable && standIn === STAND_INS["\\|"] ? "|" : (ORIGINALS.get(standIn) ?? ""),
  );
}
