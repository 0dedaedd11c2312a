// Reads a text as units that do not depend on its layout: lines of code, and the sentences of prose and of comments.
import { TIE, type Tie, type Unit } from "../changes/align/pairing.ts";
import { countsRows, withoutStepNumber } from "../changes/numbering.ts";

/** In `indented` code, such as Python and YAML, a line's indentation is part of what it says. */
export type Syntax = "prose" | "code" | "indented";

/** Stands for lines that a patch does not have. No text has this character, since it is shown as a mark. */
export const UNKNOWN = "\0";

/** A longer line, such as minified code, counts as one word. */
export const MAX_LINE_CHARS = 20_000;

export interface TextUnit extends Unit {
  /** The index of its first line, and its text on that line and on each line that follows. */
  row: number;
  pieces: string[];
  /** It goes on with the paragraph of the unit above. */
  flows: boolean;
  /** What its words mean besides their text: that they are in a comment, or how far their line is indented. */
  setting: string;
}

export function syntaxOf(name: string): Syntax {
  if (/\.(?:md|mdx|markdown|txt|rst|adoc)$/i.test(name)) return "prose";
  return /\.(?:pyi?|ya?ml|hs|nim|coffee|sass|pug|haml|fsx?|gd)$/i.test(name) ? "indented" : "code";
}

const COMMENT = /^(?:\/\/[/!]?|#+|\*|--|;+)(?:\s+|$)/;
const CLOSES = /^(?:[)\]}]|<\/|\/?>|\*\/|(?:end|fi|done|esac)\b)/;
/** A line that is about the line below it. */
const ANNOTATES = /^(?:\/\*|\*\/|@|#\[)/;
const INI_SECTION = /^\[[^\]]+\]+$/;
const FENCE = /^(?:`{3,}(?=[^`]*$)|~{3,})/;
const MARKER = /^(?:[-*+]|(\d{1,9})[.)])(?:\s+|$)/;
const SENTENCE_END = /[.!?。！？][)"'”’*_`]{0,3}$/;
const BETWEEN_SENTENCES = /(?<=[.!?][)"'”’*_`]{0,3})\s+|(?<=[。！？])(?=.)/;
const UNSPACED_END = /[\u2e80-\u9fff\uff00-\uffef]$/;
/** Nobody wraps text at fewer columns, so a shorter line ends its unit. So does this many lines without a full stop. */
const NARROWEST_WRAP = 30;
const MAX_WRAPPED_LINES = 12;
/** Headings stand outside all indented lines: `#` has this depth plus one. */
const HEADING_DEPTH = -7;
/** Puts a unit just outside or just inside the others that have its indentation. */
const NEAR = 0.5;

function firstCellOf(line = ""): string | undefined {
  return /^\s*\|([^|]*)\|/.exec(line)?.[1]?.trim();
}

/** A table's row without its padding. */
function plainRow(lines: string[], row: number, text: string): string {
  const bare = text
    .split("|")
    .map((cell) => cell.trim())
    .join("|");
  if (/^[-|:]+$/.test(bare)) return bare.replace(/-+/g, "-");
  const counts = countsRows(firstCellOf(text) ?? "", firstCellOf(lines[row - 1]), firstCellOf(lines[row + 1]));
  return counts ? bare.replace(/\d+/, "1") : bare;
}

export function unitsOf(lines: string[], syntax: Syntax): TextUnit[] {
  const units: TextUnit[] = [];
  /** The units that later ones can stand under, outermost first. */
  const parents: { unit: TextUnit; depth: number }[] = [];
  /** The indentation of each list that is open. */
  let lists: number[] = [];
  let fence: string | undefined;
  /** A hunk can start inside a fence. */
  let mayBeFenced = false;
  /** What the last line was. */
  let above: "blank" | "prose" | "other" = "blank";
  let row = 0;
  let indent = 0;

  /** Without `depth`, no unit can stand under it. */
  function add(text: string, tie: Tie, depth?: number, setting = ""): TextUnit {
    const flows = depth === undefined;
    while (!flows && (parents.at(-1)?.depth ?? NaN) >= depth) parents.pop();
    const unit = { key: text, tie, indent, parent: parents.at(-1)?.unit, row, pieces: [text], flows, setting };
    units.push(unit);
    if (!flows) parents.push({ unit, depth });
    return unit;
  }

  function tieOfCode(text: string, last: TextUnit): Tie {
    if (CLOSES.test(text) || indent > last.indent) return TIE.firm;
    if (above === "blank") return indent === 0 ? TIE.none : TIE.weak;
    if (above === "prose" || ANNOTATES.test(last.key)) return TIE.firm;
    return indent < last.indent || CLOSES.test(last.key) ? TIE.weak : TIE.plain;
  }

  function addCode(text: string): void {
    const last = units.at(-1);
    const isContinued = CLOSES.test(text) || /[,([{\\]$/.test(last?.key ?? "");
    const setting = syntax === "indented" && !isContinued ? String(indent) : "";
    // The line that closes a block belongs to that block.
    const depth = indent === 0 && INI_SECTION.test(text) ? -1 : indent + (CLOSES.test(text) ? NEAR : 0);
    add(text, last ? tieOfCode(text, last) : TIE.none, depth, setting);
    above = "other";
  }

  /** The bullet or number that starts a list item. In a wrapped line such as `30. Then stop`, the number is a word. */
  function markerOf(text: string): string | undefined {
    const [marker, number = "1"] = MARKER.exec(text) ?? [];
    const isItem = above !== "prose" || number === "1" || lists.some((open) => indent <= open + 1);
    return isItem ? marker : undefined;
  }

  function continueParagraph(last: TextUnit, text: string, setting: string): void {
    const width = (lines[row - 1]?.length ?? 0) + text.search(/\s|$/);
    const isWrapped = width >= NARROWEST_WRAP || UNSPACED_END.test(last.key);
    if (isWrapped && !SENTENCE_END.test(last.key) && last.pieces.length < MAX_WRAPPED_LINES) {
      last.key += UNSPACED_END.test(last.key) ? text : ` ${text}`;
      last.pieces.push(text);
    } else add(text, TIE.firm, undefined, setting);
  }

  function addProse(text: string, tie: Tie, setting = ""): void {
    const marker = markerOf(text);
    // A comment after an empty line, such as `# staging`, heads the lines below it.
    const heads = setting !== "" && above === "blank";
    const last = above === "prose" && marker === undefined ? units.at(-1) : undefined;
    const body = last ? text : withoutStepNumber(text.slice(marker?.length));
    const [first = "", ...others] = body.replace(/\s+/g, " ").split(BETWEEN_SENTENCES);
    if (last) continueParagraph(last, first, setting);
    else {
      lists = [...lists.filter((open) => open < indent), ...(marker ? [indent] : [])];
      add(marker ? `${/\d/.test(marker) ? "1." : "-"} ${first}` : first, tie, indent - (heads ? NEAR : 0), setting);
    }
    for (const sentence of others) add(sentence, TIE.firm, undefined, setting);
    above = "prose";
  }

  function addMarkdown(text: string): void {
    // A block that is repeated could belong with the block above it as well as with the block below it.
    const tie = TIE.weak;
    const [heading, signs = ""] = /^(#{1,6})\s+/.exec(text) ?? [];
    const opening = FENCE.exec(text)?.[0];
    const closes = mayBeFenced && opening === text && above !== "blank";
    if (opening) mayBeFenced = false;
    if (!closes) fence = opening;
    if (heading)
      add(`${signs} ${withoutStepNumber(text.slice(heading.length))}`, TIE.none, HEADING_DEPTH + signs.length);
    // A fence is the same whatever its label, and so are the lines that stand under it.
    else if (opening) add(text, tie, indent - NEAR).key = opening;
    else if (text.startsWith("|")) add(plainRow(lines, row, text), tie, indent);
    else addProse(text, tie);
    if (heading || opening || text.startsWith("|")) above = "other";
  }

  function addFenced(text: string, opening: string): void {
    const closes = text.startsWith(opening) && /^[`~]+$/.test(text);
    if (closes) add(text, TIE.firm, indent);
    else addCode(text);
    if (closes) fence = undefined;
  }

  function addSource(text: string): void {
    const leader = COMMENT.exec(text)?.[0];
    const last = units.at(-1);
    // A comment's signs are layout, so that it can be rewrapped.
    if (leader === undefined || leader === text) addCode(text);
    else addProse(text.slice(leader.length), last ? tieOfCode("", last) : TIE.none, "comment");
  }

  for (; row < lines.length; row++) {
    const line = lines[row] ?? "";
    const text = syntax === "prose" && !fence ? line.replace(/^(?:\s*>)+/, "").trim() : line.trim();
    indent = line.length - line.trimStart().length;
    if (text === "") above = "blank";
    else if (text.startsWith(UNKNOWN)) {
      fence = undefined;
      mayBeFenced = true;
      above = "blank";
      add(text, TIE.none, -Infinity);
    } else if (fence) addFenced(text, fence);
    else if (text.length > MAX_LINE_CHARS) addCode(text);
    else if (syntax === "prose") addMarkdown(text);
    else addSource(text);
  }
  return units;
}
