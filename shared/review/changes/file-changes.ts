// What has changed in a diff since the last round, file by file.

import { type DiffFile, type DiffPart, type DiffRow, filesIn, isCode } from "../diff.ts";
import { marksOf, remarksOn } from "../file.ts";
import { compareLines } from "./lines.ts";

export interface FileChanges {
  /** The files that are new to the diff, or differ. The others are as the user last saw them. */
  files: Map<DiffFile, "added" | "changed">;
  /** In the files that differ: the lines of the added and removed rows that the last round did not have. */
  rows: Set<number>;
  /** The added and removed rows that only the last round had, by the line of the row or header that they would follow. */
  dropped: Map<number, DiffRow[]>;
  /** The last round's files that are no longer in the diff. */
  gone: DiffFile[];
}

/** Line numbers are left out, since a change elsewhere moves them. */
export function rowKeys({ rows }: DiffFile): string[] {
  return rows.map(({ kind, text }) => (kind === "hunk" ? "@@" : `${kind} ${text}`));
}

export function isSameFile(a: DiffFile, b: DiffFile): boolean {
  // All invalid bytes read alike, so only git's hashes can show that two files with such bytes are the same.
  if (marksOf(b).bytes && (!b.index || a.index !== b.index)) return false;
  const content = (file: DiffFile): string =>
    JSON.stringify([remarksOn(file), file.rows.length > 0 ? rowKeys(file) : file.index]);
  return content(a) === content(b);
}

/** Each new file with its earlier version. A series of commits names a file several times, and those pair up in order. */
export function pairFiles(olds: DiffFile[], nexts: DiffFile[]): Map<DiffFile, DiffFile> {
  const waiting = new Map<string, DiffFile[]>();
  for (const old of olds) waiting.set(old.path, [...(waiting.get(old.path) ?? []), old]);
  const pairs = new Map<DiffFile, DiffFile>();
  for (const next of nexts) {
    const old = waiting.get(next.path)?.shift();
    if (old) pairs.set(next, old);
  }
  return pairs;
}

/** After this long, the remaining files that differ are marked whole. */
const BUDGET_MS = 400;

export function fileChangesOf(earlierParts: DiffPart[], parts: DiffPart[]): FileChanges {
  const changes: FileChanges = { files: new Map(), rows: new Set(), dropped: new Map(), gone: [] };
  const until = performance.now() + BUDGET_MS;
  const olds = filesIn(earlierParts);
  const pairs = pairFiles(olds, filesIn(parts));
  const isChange = (row: DiffRow): boolean => isCode(row) && row.kind !== "context";
  for (const file of filesIn(parts)) {
    const old = pairs.get(file);
    if (old && isSameFile(old, file)) continue;
    changes.files.set(file, old ? "changed" : "added");
    if (!old || performance.now() > until) continue;
    for (const hunk of compareLines(rowKeys(old), rowKeys(file))) {
      for (const row of file.rows.slice(hunk.next[0] - 1, hunk.next[1] - 1))
        if (isChange(row)) changes.rows.add(row.line);
      const dropped = old.rows.slice(hunk.old[0] - 1, hunk.old[1] - 1).filter(isChange);
      if (dropped.length > 0) changes.dropped.set((file.rows[hunk.next[0] - 2] ?? file).line, dropped);
    }
  }
  const paired = new Set(pairs.values());
  return { ...changes, gone: olds.filter((old) => !paired.has(old)) };
}
