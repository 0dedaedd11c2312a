// How high the parts of a diff will be, for the boxes that stand in for them. Lines that wrap make a part higher.
import { type Run, runsOf } from "../../shared/review/changes/rows.ts";
import type { DiffFile } from "../../shared/review/diff.ts";

/** These repeat the stylesheet's sizes. A file's frame is its header, its borders and the gap above it. */
export const ROW_PX = 20;
export const FRAME_PX = 54;
export const PICTURES_PX = 300;
/** A hunk's row is this many rows high if it has buttons. */
const EXPANDER_ROWS = 1.4;
/** A guess at the unchanged lines and hunk headers of a file that has not been loaded. */
const UNKNOWN_ROWS = 14;

export function rowsHigh(runs: Run[], sideBySide: boolean): number {
  const changed = ({ removed, added }: Run): number =>
    sideBySide ? Math.max(removed.length, added.length) : removed.length + added.length;
  const others = (run: Run): number => (run.others[0]?.hidden ? EXPANDER_ROWS : run.others.length);
  return runs.reduce((total, run) => total + changed(run) + others(run), 0);
}

/** The rows of a file in one column. */
export function rowCount({ pending, added, removed, rows }: DiffFile): number {
  return pending ? added + removed + UNKNOWN_ROWS : rows.length;
}

/** Every file is measured again whenever one of them loads. */
const rowsSideBySide = new WeakMap<DiffFile, number>();

export function heightOfRows(file: DiffFile, sideBySide: boolean): number {
  if (file.entry?.unshown === "image") return PICTURES_PX;
  if (!sideBySide || file.pending) return ROW_PX * rowCount(file);
  const rows = rowsSideBySide.get(file) ?? rowsHigh(runsOf(file.rows), true);
  rowsSideBySide.set(file, rows);
  return ROW_PX * rows;
}
