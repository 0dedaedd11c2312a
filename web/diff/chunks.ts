// Cuts a file's rows into chunks, which are drawn only while they are near the screen.

import { type Run, runsOf } from "../../shared/review/changes/rows.ts";
import type { DiffRow } from "../../shared/review/diff.ts";
import type { Lines } from "../../shared/review/places.ts";

export const CHUNK_ROWS = 40;

export interface Chunk extends Lines {
  /** It stays the same when the user expands lines, so a row that is drawn keeps its element. */
  key: string;
  runs: Run[];
  /** The runs in which its changed words are found. For a slice of a long run, that includes the other side's slice. */
  compared: Run[];
}

/** A run that is too long for one chunk has a column of chunks for each side. */
export type Block = Chunk | { key: string; columns: [old: Chunk[], next: Chunk[]] };

export function rowsIn({ removed, added, others }: Run): DiffRow[] {
  return [...removed, ...added, ...others].sort((a, b) => a.line - b.line);
}

function rangeOf(rows: DiffRow[]): Lines {
  return { line: rows[0]?.line ?? 0, lastLine: rows.at(-1)?.line ?? 0 };
}

function columnsOf(run: Run, rows: DiffRow[]): Block {
  const middle = run.added[0] ? rows.indexOf(run.added[0]) : rows.length;
  function column(own: DiffRow[]): Chunk[] {
    return Array.from({ length: Math.ceil(own.length / CHUNK_ROWS) }, (_, at) => {
      const slice = (all: DiffRow[]): DiffRow[] => all.slice(at * CHUNK_ROWS, (at + 1) * CHUNK_ROWS);
      const compared = [{ removed: slice(run.removed), added: slice(run.added), others: [] }];
      return { key: String(at), ...rangeOf(slice(own)), runs: runsOf(slice(own)), compared };
    });
  }
  return { key: `run ${rows[0]?.line}`, columns: [column(rows.slice(0, middle)), column(rows.slice(middle))] };
}

/** A run belongs to the chunk in whose stretch of lines it starts. The stretches count from `header`, the file's line. */
export function blocksOf(fileRows: DiffRow[], header: number): Block[] {
  const blocks: Block[] = [];
  for (const run of runsOf(fileRows)) {
    const rows = rowsIn(run);
    const { line, lastLine } = rangeOf(rows);
    const key = String(Math.floor((line - header) / CHUNK_ROWS));
    const last = blocks.at(-1);
    if (rows.length > 3 * CHUNK_ROWS) blocks.push(columnsOf(run, rows));
    else if (last?.key === key && "runs" in last) {
      last.runs.push(run);
      last.lastLine = lastLine;
    } else {
      const runs = [run];
      blocks.push({ key, line, lastLine, runs, compared: runs });
    }
  }
  return blocks;
}
