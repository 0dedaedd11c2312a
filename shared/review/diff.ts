// A version as both surfaces draw it when it is a diff. This is only a view: no comment or Viewed mark refers to it.
// Every `line` here is a line of the view, from 1. For a patch, those are the lines of the patch's text.
import type { ChangedFile, Stretch } from "./file.ts";

export interface DiffRow {
  /** `hunk` is an `@@` line. `note` is a remark of the diff's own, such as "No newline at end of file". */
  kind: "context" | "added" | "removed" | "hunk" | "note";
  line: number;
  /** Without the leading `+`, `-` or space. */
  text: string;
  /** Its line in the file's old text and in its new text. */
  old?: number;
  new?: number;
  /** On a hunk's row in a repository's changes: the lines of the new text above it that expanding would show. */
  hidden?: { first: number; last: number };
}

export interface DiffFile extends ChangedFile {
  type: "file";
  /** The first line of its header, and the last of its rows. */
  line: number;
  lastLine: number;
  added: number;
  removed: number;
  rows: DiffRow[];
  /** It has no rows and no text yet, since the surface has not loaded it. */
  pending?: true;
  /** Why it could not be loaded. */
  error?: string;
  /** Its old side is the text that the user last reviewed, and not the base's. */
  isSinceReview?: true;
}

/** What stands before, between or after the files, such as a commit's message or a context's prose. */
export interface DiffText extends Stretch {
  type: "text";
}

export type DiffPart = DiffFile | DiffText;

export function filesIn(parts: DiffPart[] = []): DiffFile[] {
  return parts.filter((part) => part.type === "file");
}

/** The last part that starts at or above the line. It is a binary search, since there can be 5,000 files. */
export function partAt(parts: DiffPart[] | undefined, line: number): DiffPart | undefined {
  let from = 0;
  let to = parts?.length ?? 0;
  while (from < to) {
    const middle = (from + to) >> 1;
    if ((parts?.[middle]?.line ?? 0) <= line) from = middle + 1;
    else to = middle;
  }
  return parts?.[from - 1];
}

export function fileAt(parts: DiffPart[] | undefined, line: number): DiffFile | undefined {
  const part = partAt(parts, line);
  return part?.type === "file" && line <= part.lastLine ? part : undefined;
}

export function isCode({ kind }: DiffRow): boolean {
  return kind !== "hunk" && kind !== "note";
}

/** The highest line number that a file's rows show, or 0 if they show none. */
export function highestNumber({ rows, unnumbered }: DiffFile): number {
  return unnumbered ? 0 : rows.reduce((most, row) => Math.max(most, row.old ?? 0, row.new ?? 0), 0);
}
