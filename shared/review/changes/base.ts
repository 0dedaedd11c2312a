// Where a patch's rows stand in its base, which is the text of the file before the change.
import { type DiffFile, type DiffRow, isCode } from "../diff.ts";

/** Each line of code, with its line in the base. For an added line, that is the line above which it is added. */
export function linesOfBase({ rows }: DiffFile): [row: DiffRow, base: number][] {
  let growth = 0;
  let least = 1;
  return rows.filter(isCode).map((row) => {
    const base = row.old ?? Math.max(least, (row.new ?? 0) - growth);
    if (row.kind !== "context") growth += row.kind === "added" ? 1 : -1;
    least = row.kind === "added" ? base : base + 1;
    return [row, base];
  });
}

/** Whether two of git's hashes differ. Either may be cut shorter than the other, or be missing. */
export function areOtherHashes(a = "", b = ""): boolean {
  return !a.startsWith(b) && !b.startsWith(a);
}

/** Whether the line numbers of two patches of a file refer to the same text, as far as the patches tell. */
export function hasSameBase(a: DiffFile, b: DiffFile): boolean {
  if (a.unnumbered || b.unnumbered || areOtherHashes(a.index?.split("..")[0], b.index?.split("..")[0])) return false;
  const lines = new Map(a.rows.map(({ old, text }) => [old, text]));
  return b.rows.every(({ old, text }) => old === undefined || (lines.get(old) ?? text) === text);
}
