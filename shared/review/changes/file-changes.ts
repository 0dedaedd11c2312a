// What has changed in a diff since the last round, file by file.

import { type DiffFile, type DiffPart, type DiffRow, filesIn, isCode } from "../diff.ts";
import { hasSameBase, linesOfBase } from "./base.ts";
import { compareLines, type Lines } from "./lines.ts";
import { isSameFile, pairFiles, rowKeys } from "./pair-files.ts";
import { runsOf } from "./rows.ts";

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

/** For each added or removed row: the lines of the base that its run of such rows replaces. */
function replacedLines(file: DiffFile): Map<DiffRow, Lines> {
  const bases = new Map(linesOfBase(file));
  return new Map(
    runsOf(file.rows).flatMap(({ removed, added }) => {
      const rows = [...removed, ...added];
      const from = (rows[0] && bases.get(rows[0])) ?? 0;
      return rows.map((row): [DiffRow, Lines] => [row, [from, from + removed.length]]);
    }),
  );
}

/** What is compared of each row. The same edit at another place of the base is another edit. */
function keysOf(old: DiffFile, next: DiffFile): [old: string[], next: string[]] {
  if (!hasSameBase(old, next)) return [rowKeys(old), rowKeys(next)];
  const replaced = new Map([...replacedLines(old), ...replacedLines(next)]);
  // Runs of either round that touch each other are at one place, which is named by its first line.
  const places = new Map<Lines, number>();
  let place: Lines = [0, -1];
  for (const lines of [...replaced.values()].sort(([a], [b]) => a - b)) {
    place = lines[0] <= place[1] ? [place[0], Math.max(place[1], lines[1])] : lines;
    places.set(lines, place[0]);
  }
  function keysIn(file: DiffFile): string[] {
    const keys = rowKeys(file);
    return file.rows.map((row, at) => `${row.old ?? places.get(replaced.get(row) ?? [0, 0])} ${keys[at]}`);
  }
  return [keysIn(old), keysIn(next)];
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
    for (const hunk of compareLines(...keysOf(old, file))) {
      for (const row of file.rows.slice(hunk.next[0] - 1, hunk.next[1] - 1))
        if (isChange(row)) changes.rows.add(row.line);
      const dropped = old.rows.slice(hunk.old[0] - 1, hunk.old[1] - 1).filter(isChange);
      if (dropped.length > 0) changes.dropped.set((file.rows[hunk.next[0] - 2] ?? file).line, dropped);
    }
  }
  const paired = new Set(pairs.values());
  return { ...changes, gone: olds.filter((old) => !paired.has(old)) };
}
