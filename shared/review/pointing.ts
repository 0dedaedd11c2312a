// Turns what the user points at in a version's view into a place. Both surfaces make every place here.
import { cleanPlace, GAP } from "./comments.ts";
import { type DiffFile, type DiffRow, fileAt, isCode } from "./diff.ts";
import { linesIn, pathOn } from "./file.ts";
import { filesNamed } from "./places.ts";
import type { Review } from "./review.ts";
import type { Place, Side } from "./schema.ts";

export interface Pointed {
  /** The first and last line of the view, in either order. */
  from: number;
  to?: number;
  /** The selected text. Without it, the lines are quoted. */
  quote?: string;
  /** The column, in a diff that is shown side by side. */
  side?: Side;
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
  let from = before.length;
  let to = from + selected.length;
  const isRepeated = (): boolean => line.indexOf(line.slice(from, to)) !== line.lastIndexOf(line.slice(from, to));
  // A quote is cut at 200 characters, so more would not help.
  while (isRepeated() && to - from < 200) {
    from -= /\S{0,20}\s*$/u.exec(line.slice(Math.max(0, from - 60), from))?.[0].length ?? 0;
    if (isRepeated()) to += /^\s*\S{0,20}/u.exec(line.slice(to))?.[0].length ?? 0;
  }
  return line.slice(from, to).trim();
}

function nameOf({ subject, version }: Review, file: DiffFile, side?: Side): Omit<Place, "quote"> {
  // Since the last review, the old name is the one that the user saw, and not the base's.
  const path = file.isSinceReview ? file.path : pathOn(file, side);
  if (file.entry) return { source: subject.source, path, side, occurrence: file.entry.isStagedText ? 2 : 1 };
  return { source: subject.source, path, side, occurrence: filesNamed(version, path, side).indexOf(file) + 1 };
}

export function placeOfFile(review: Review, file: DiffFile): Place {
  return cleanPlace({ ...nameOf(review, file), quote: file.path });
}

/** The place of one side's lines, from the first row to the last. Without `quote`, the lines are quoted. */
export function placeOfRows(
  review: Review,
  file: DiffFile,
  side: Side,
  rows: Pick<DiffRow, Side>[],
  quote?: string,
): Place {
  const line = rows[0]?.[side];
  const lastLine = rows.at(-1)?.[side];
  if (line === undefined || lastLine === undefined) return placeOfFile(review, file);
  return cleanPlace({
    ...nameOf(review, file, side),
    line,
    lastLine,
    unnumbered: file.unnumbered ? true : undefined,
    // Only the last round had these lines.
    gone: side === "old" && file.isSinceReview ? true : undefined,
    quote: quote ?? quoteOf(linesIn(side === "old" ? file.oldText : file.text, line, lastLine)),
  });
}

/** An `@@` line stands for the first line under it, and a note for the line above it. A header stands for no line. */
function rowBeside({ rows }: DiffFile, line: number): DiffRow | undefined {
  if (rows.some((row) => row.kind === "hunk" && row.line === line))
    return rows.find((row) => isCode(row) && row.line > line);
  return rows.findLast((row) => isCode(row) && row.line < line);
}

/** A comment is on the new side, unless its only changed lines are removed ones, or it was made in the old column. */
function sideOf(rows: DiffRow[], column: Side | undefined): Side {
  const has = (kind: DiffRow["kind"]): boolean => rows.some((row) => row.kind === kind);
  if (!has("removed")) return "new";
  if (column === "old") return "old";
  return has("added") || (column === "new" && has("context")) ? "new" : "old";
}

/** A place on the old side is reported as removed, so it starts and ends with a line that was. */
function removedAmong(rows: DiffRow[]): DiffRow[] {
  const isRemoved = ({ kind }: DiffRow): boolean => kind === "removed";
  const removed = rows.slice(rows.findIndex(isRemoved), rows.findLastIndex(isRemoved) + 1);
  return removed.filter((row) => row.old !== undefined);
}

function placeInFile(review: Review, file: DiffFile, { from, to = from, quote, side: column }: Pointed): Place {
  const code = file.rows.filter((row) => isCode(row) && from <= row.line && row.line <= to);
  const pointed = code.length > 0 ? code : [rowBeside(file, from) ?? []].flat();
  const side = sideOf(pointed, column);
  const onSide = side === "old" ? removedAmong(pointed) : pointed.filter((row) => row.new !== undefined);
  // Blank lines at either end are left out.
  const filled = onSide.filter(({ text }) => text.trim());
  const rows = filled.length > 0 ? filled : onSide.slice(0, 1);
  const selected = quote?.trim();
  const isExact = selected && code.length > 0 && rows.length === 1 && rows[0]?.text.includes(selected);
  const inColumn = pointed.filter((row) => !column || row[column] !== undefined);
  const kept = new Set(onSide);
  const alsoSelected = quoteOf(inColumn.filter((row) => !kept.has(row)).map(({ text }) => text));
  return cleanPlace({ ...placeOfRows(review, file, side, rows, isExact ? selected : undefined), alsoSelected });
}

/** In a diff, a range ends with the file that it starts in, and a file's header gives the whole file. */
export function placeAt(review: Review, pointed: Pointed): Place {
  const { source } = review.subject;
  const { parts, files } = review.version;
  const from = Math.min(pointed.from, pointed.to ?? pointed.from);
  const to = Math.max(pointed.from, pointed.to ?? pointed.from);
  if (pointed.gone) return cleanPlace({ source, line: from, gone: true, quote: pointed.quote ?? "" });
  const file = fileAt(parts, from);
  if (file) return placeInFile(review, file, { ...pointed, from, to });
  const lines = linesIn(files[0].text, from, to);
  // A code fence says nothing about what it holds.
  const withoutFences = lines.filter((line) => !/^[\s>]*(?:```|~~~)/.test(line));
  const quote = pointed.quote?.trim() || quoteOf(withoutFences) || quoteOf(lines);
  return cleanPlace({ source, line: from, lastLine: to, quote });
}
