// The text of a diff's rows, with syntax colours and changed words. Both are found only when a row is first drawn.
import { getLanguageFromPath, highlightCode, type Theme } from "@mariozechner/pi-coding-agent";
import { changedWords, type Run, runsOf } from "../../../../shared/review/changes/rows.ts";
import type { Piece } from "../../../../shared/review/changes/words.ts";
import type { DiffFile, DiffRow } from "../../../../shared/review/diff.ts";
import { type HighlightBatch, highlightBatches } from "../../../../shared/review/highlighting.ts";
import { hasMarks } from "../../../../shared/text/hidden.ts";
import { ifTimeLeft, once } from "../kit/markdown/block.ts";
import { withMarks } from "../kit/marks.ts";
import { inverse } from "../kit/text-box.ts";

export const ROW_COLORS = {
  added: "toolDiffAdded",
  removed: "toolDiffRemoved",
  context: undefined,
  hunk: "dim",
  note: "dim",
} as const;

/** A longer run of changed rows is compared this many rows at a time, so that no key waits for all of it. */
const COMPARED_ROWS = 40;
/** Where more than this share of a row has changed, words in inverse would only make it hard to read. */
const MOST_MARKED = 0.5;

// biome-ignore lint/suspicious/noControlCharactersInRegex: a highlighter's output is made of them
const STYLE = /\x1b\[([\d;:]*)m/;
const TEXT_COLOR = /^(?:3[0-8]|9[0-7])(?:[;:]|$)/;
const DEFAULT_COLOR = /^(?:39|0|)$/;

/** A piece of a line. `color` holds the parameters of its escape sequence, and is empty for the default colour. */
interface Token {
  text: string;
  color: string;
}

/** Reads a highlighter's output. Only the text's colour is kept, since other styles would hide the diff's own marks. */
function tokensOf(highlighted: string[]): Token[][] {
  let color = "";
  return highlighted.map((line) =>
    line.split(STYLE).flatMap((part, at) => {
      if (at % 2 === 0) return part ? [{ text: part, color }] : [];
      if (TEXT_COLOR.test(part)) color = part;
      if (DEFAULT_COLOR.test(part)) color = "";
      return [];
    }),
  );
}

function highlight({ rows, lines }: HighlightBatch, language: string): Map<DiffRow, Token[]> {
  const tokens = tokensOf(ifTimeLeft(() => highlightCode(lines.join("\n"), language)) ?? []).slice(-rows.length);
  const byRow = new Map<DiffRow, Token[]>();
  for (const [at, row] of rows.entries()) {
    const own = tokens[at];
    // A row is shown as it is, whatever the highlighter makes of it.
    if (own?.map(({ text }) => text).join("") === row.text) byRow.set(row, own);
  }
  return byRow;
}

function tokenFinder({ rows, path }: DiffFile): (row: DiffRow) => Token[] | undefined {
  const language = getLanguageFromPath(path.slice(path.lastIndexOf("/") + 1));
  if (!language) return () => undefined;
  const batchOf = new Map<DiffRow, () => Map<DiffRow, Token[]>>();
  for (const batch of highlightBatches(rows, path)) {
    const highlighted = once(() => highlight(batch, language));
    for (const row of batch.rows) batchOf.set(row, highlighted);
  }
  return (row) => batchOf.get(row)?.().get(row);
}

function wordFinder({ rows }: DiffFile): (row: DiffRow) => Piece[] | undefined {
  const sliceOf = new Map<DiffRow, () => Map<DiffRow, Piece[]>>();
  for (const { removed, added } of runsOf(rows)) {
    for (let from = 0; from < Math.min(removed.length, added.length); from += COMPARED_ROWS) {
      const to = from + COMPARED_ROWS;
      const slice: Run = { removed: removed.slice(from, to), added: added.slice(from, to), others: [] };
      const compared = once(() => changedWords(slice));
      for (const row of [...slice.removed, ...slice.added]) sliceOf.set(row, compared);
    }
  }
  return (row) => {
    const pieces = sliceOf.get(row)?.().get(row);
    const marked = pieces?.reduce((sum, { text, mark }) => sum + (mark ? text.trim().length : 0), 0) ?? 0;
    return marked > MOST_MARKED * row.text.trim().length ? undefined : pieces;
  };
}

/** The characters of a line from `from` up to `to`, in their colours. */
function inColors(tokens: Token[], from: number, to: number): string {
  let start = 0;
  let drawn = "";
  for (const { text, color } of tokens) {
    const part = text.slice(Math.max(0, from - start), Math.max(0, to - start));
    drawn += part && color ? `\x1b[${color}m${part}\x1b[39m` : part;
    start += text.length;
  }
  return drawn;
}

/** Returns the function that gives the text of a file's row. Changed words are in inverse, which needs no colour. */
export function rowPainter(file: DiffFile, theme: Theme): (row: DiffRow) => string {
  const tokens = once(() => tokenFinder(file));
  const words = once(() => wordFinder(file));
  return (row) => {
    const color = ROW_COLORS[row.kind];
    const paint = (text: string): string => withMarks(text, theme, (part) => (color ? theme.fg(color, part) : part));
    // Syntax colours would mislead beside a mark: what looks like a comment may end at the hidden character.
    // A removed row stays red throughout, so that a green string in it cannot look added.
    const own = hasMarks(row.text) || row.kind === "removed" ? undefined : tokens()(row);
    let end = 0;
    const pieces = (words()(row) ?? [{ text: row.text }]).map(({ text, mark }: Piece) => {
      end += text.length;
      if (mark) return inverse(paint(text));
      return own ? inColors(own, end - text.length, end) : paint(text);
    });
    return pieces.join("");
  };
}
