// A document, or a changed file, as the pages of a stock dialog, whose title cannot scroll.
import { type DiffFile, type DiffRow, highestNumber, isCode } from "../../../../shared/review/diff.ts";
import { fileRemarks } from "../../../../shared/review/file-state.ts";
import type { Version } from "../../../../shared/review/version.ts";
import { oneLine } from "../../../../shared/text/excerpt.ts";
import { SIGNS } from "../kit/marks.ts";

/** `line` is its line in the review's view, if it can take a comment. */
export interface PageLine {
  text: string;
  line?: number;
}

/** A longer line is split, since Pi takes quadratic time to wrap one. */
const LINE_PIECES = /[\s\S]{1,500}/gu;
const COLUMNS = 78;

/** `height` is in rows of a terminal that is 80 columns wide. There is always at least one page. */
export function pagesOf(lines: PageLine[], height: number): PageLine[][] {
  const pages: PageLine[][] = [[]];
  let used = 0;
  for (const { text, line } of lines) {
    for (const piece of text.match(LINE_PIECES) ?? [""]) {
      const rows = Math.ceil(piece.length / COLUMNS) || 1;
      if (used > 0 && used + rows > height) {
        pages.push([]);
        used = 0;
      }
      pages.at(-1)?.push({ text: piece, line });
      used += rows;
    }
  }
  return pages;
}

export function textLines({ text }: Version): PageLine[] {
  return text.split("\n").map((own, at) => ({ text: own, line: own.trim() ? at + 1 : undefined }));
}

/** Such as `src/net.ts +3 -1 · renamed from net.ts`. */
export function describeFile(file: DiffFile): string {
  const { path, added, removed } = file;
  const name = [path, added > 0 && `+${added}`, removed > 0 && `-${removed}`].filter(Boolean).join(" ");
  return oneLine([name, ...fileRemarks(file)].join(" · "));
}

export function fileLines(file: DiffFile): PageLine[] {
  if (file.error) return [{ text: `This file could not be loaded: ${oneLine(file.error)}.` }];
  const digits = String(highestNumber(file)).length;

  function lineOf(row: DiffRow): PageLine {
    if (!isCode(row)) return { text: row.text.trim() };
    return { text: `${String(row.new ?? row.old).padStart(digits)} ${SIGNS[row.kind]} ${row.text}`, line: row.line };
  }

  // The row that stands for the rest of the file has no text.
  return file.rows.filter((row) => isCode(row) || row.text !== "").map(lineOf);
}
