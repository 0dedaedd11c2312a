// Turns lines of a document into the passage that a comment is on. Both surfaces make every passage here.
import { cleanPassage, GAP } from "../ask/comment.ts";
import type { Document } from "../ask/documents.ts";
import type { Passage } from "../ask/schema.ts";
import { type DiffFile, type DiffRow, fileAt, isCode } from "./model.ts";

export interface Pointed {
  /** The first and last line, in either order. */
  from: number;
  to?: number;
  /** The selected text. Without it, the lines are quoted. */
  quote?: string;
  /** The column, in a diff that is shown side by side. */
  side?: "old" | "new";
  /** The quote is text that has been removed since the last round. */
  gone?: true;
}

function quoteOf(lines: string[]): string {
  const filled = lines.map((line) => line.trim()).filter(Boolean);
  return filled.length > 1 ? `${filled[0]}${GAP}${filled.at(-1)}` : (filled[0] ?? "");
}

/** The selected text, with as many of the words beside it as tell it apart from the same text elsewhere on its line. */
export function distinctQuote(before: string, selected: string, after: string): string {
  const line = before + selected + after;
  let [from, to] = [before.length, before.length + selected.length];
  const isRepeated = (): boolean => line.indexOf(line.slice(from, to)) !== line.lastIndexOf(line.slice(from, to));
  // A quote is cut at 200 characters, so more would not help.
  while (isRepeated() && to - from < 200) {
    from -= /\S{0,20}\s*$/u.exec(line.slice(Math.max(0, from - 60), from))?.[0].length ?? 0;
    if (isRepeated()) to += /^\s*\S{0,20}/u.exec(line.slice(to))?.[0].length ?? 0;
  }
  return line.slice(from, to).trim();
}

/** Where the comments on files that have left a diff stand. */
export function lineAfter({ text }: Pick<Document, "text">): number {
  return text.split("\n").length + 1;
}

export function passageOnFile({ source }: Pick<Document, "source">, { line, path }: DiffFile): Passage {
  return cleanPassage({ source, line, inDiff: { path }, quote: path });
}

/** A comment is on one side of one file: the new side, unless its only changed lines are removed ones. */
function passageInFile(document: Document, file: DiffFile, { from, to = from, quote, side: column }: Pointed): Passage {
  let pointed = file.rows.filter((row) => isCode(row) && from <= row.line && row.line <= to);
  if (from < (file.rows[0]?.line ?? Number.POSITIVE_INFINITY) && pointed.length === 0)
    return passageOnFile(document, file);
  // An `@@` line stands for the first line under it, and a note for the line above it.
  const isHunk = file.rows.some(({ kind, line }) => kind === "hunk" && line === from);
  const nearest = isHunk
    ? file.rows.find((row) => isCode(row) && row.line > from)
    : file.rows.findLast((row) => isCode(row) && row.line < from);
  const replaced = pointed.length === 0;
  if (replaced) pointed = nearest ? [nearest] : [];
  const has = (kind: DiffRow["kind"]): boolean => pointed.some((row) => row.kind === kind);
  const side =
    has("removed") && (column === "old" || (!has("added") && (column !== "new" || !has("context")))) ? "old" : "new";
  const rows = pointed.filter(({ kind }) => kind !== (side === "old" ? "added" : "removed"));
  const filled = rows.filter(({ text }) => text.trim());
  const [first, last] = [filled[0] ?? rows[0], filled.at(-1) ?? rows[0]];
  if (!first || !last) return passageOnFile(document, file);
  const numbers = first[side] && { line: first[side], ...(last !== first && { lastLine: last[side] }) };
  const isExact = quote?.trim() && !replaced && first === last && first.text.includes(quote.trim());
  return cleanPassage({
    source: document.source,
    line: first.line,
    lastLine: last.line,
    inDiff: { path: (side === "old" && file.oldPath) || file.path, side, ...numbers },
    quote: isExact && quote ? quote : quoteOf(rows.map(({ text }) => text)),
  });
}

/** In a diff, a range ends with the file that it starts in, and a file's header gives a passage on the whole file. */
export function passageIn(document: Document, pointed: Pointed): Passage {
  const ends = [pointed.from, pointed.to ?? pointed.from];
  const [from, to] = [Math.min(...ends), Math.max(...ends)];
  if (pointed.gone)
    return cleanPassage({ source: document.source, line: from, gone: true, quote: pointed.quote ?? "" });
  const file = fileAt(document.parts, from);
  if (file) return passageInFile(document, file, { ...pointed, from, to });
  // A code fence says nothing about what it holds.
  const lines = (): string[] => document.text.split("\n", to).slice(from - 1);
  const quote =
    pointed.quote?.trim() || quoteOf(lines().filter((line) => !/^[\s>]*(?:```|~~~)/.test(line))) || quoteOf(lines());
  return cleanPassage({ source: document.source, line: from, lastLine: to, quote });
}
