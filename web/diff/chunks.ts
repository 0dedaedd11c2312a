// Cuts a file's rows into chunks, which the browser lays out and we colour only while they are near the screen.

import { type Run, runsOf } from "../../shared/review/changes/rows.ts";
import type { DiffRow } from "../../shared/review/diff.ts";

export const CHUNK_ROWS = 40;

export interface Chunk {
  runs: Run[];
  /** The runs in which its changed words are found. For a slice of a long run, that includes the other side's slice. */
  compared: Run[];
}

/** A run that is too long for one chunk has a column of chunks for each side. */
export type Block = Chunk | { columns: [old: Chunk[], next: Chunk[]] };

export function rowsIn({ removed, added, others }: Run): DiffRow[] {
  return [...removed, ...added, ...others].sort((a, b) => a.line - b.line);
}

/** How many rows high the runs are, if no line wraps. */
export function heightOf(runs: Run[]): { unified: number; sideBySide: number } {
  const sum = (height: (run: Run) => number): number =>
    runs.reduce((total, run) => total + height(run) + run.others.length, 0);
  return {
    unified: sum(({ removed, added }) => removed.length + added.length),
    sideBySide: sum(({ removed, added }) => Math.max(removed.length, added.length)),
  };
}

function columnsOf(run: Run): Block {
  const rows = rowsIn(run);
  const middle = run.added[0] ? rows.indexOf(run.added[0]) : rows.length;
  function column(own: DiffRow[]): Chunk[] {
    return Array.from({ length: Math.ceil(own.length / CHUNK_ROWS) }, (_, at) => {
      const slice = (all: DiffRow[]): DiffRow[] => all.slice(at * CHUNK_ROWS, (at + 1) * CHUNK_ROWS);
      const compared = [{ removed: slice(run.removed), added: slice(run.added), others: [] }];
      return { runs: runsOf(slice(own)), compared };
    });
  }
  return { columns: [column(rows.slice(0, middle)), column(rows.slice(middle))] };
}

export function blocksOf(rows: DiffRow[]): Block[] {
  const blocks: Block[] = [];
  let open: Run[] = [];
  let room = 0;
  for (const run of runsOf(rows)) {
    const size = heightOf([run]).unified;
    if (size > 3 * CHUNK_ROWS) blocks.push(columnsOf(run));
    else if (room > 0) open.push(run);
    else {
      open = [run];
      room = CHUNK_ROWS;
      blocks.push({ runs: open, compared: open });
    }
    room -= size;
  }
  return blocks;
}
