// A file's rows, in chunks.
import { computed } from "@preact/signals";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Run } from "../../shared/review/changes/rows.ts";
import type { DiffFile, DiffRow } from "../../shared/review/diff.ts";
import type { Side } from "../../shared/review/schema.ts";
import { blocksOf, type Chunk, rowsIn } from "./chunks.ts";
import { spansOf } from "./colours.ts";
import { Expanders } from "./expanding.tsx";
import { ROW_PX, rowsHigh } from "./heights.ts";
import { LazyLines } from "./lazy.tsx";
import { Dropped, Row } from "./row.tsx";
import { matchesIn } from "./search.ts";
import type { DiffState } from "./state.ts";

interface Props {
  diff: DiffState;
  file: DiffFile;
}

function ChunkRows({ diff, file, chunk }: Props & { chunk: Chunk }): VNode {
  const colours = useMemo(() => spansOf(chunk, file.path), [chunk]);
  const changes = diff.changes.value;
  const sought = diff.sought.value;
  const found = useMemo(() => {
    const isOwn = (line = 0): boolean => chunk.line <= line && line <= chunk.lastLine;
    return computed(() => (isOwn(diff.found.value) ? diff.found.value : undefined));
  }, [chunk]).value;

  function rowOf(row: DiffRow, side?: Side): VNode {
    const spans = [...(colours.get(row) ?? []), ...(row.kind === "hunk" ? [] : matchesIn(row.text, sought))];
    return (
      <Row key={`${row.line} ${side}`} {...{ file, row, side, spans, changes }} isFound={row.line === found}>
        {row.hidden && <Expanders diff={diff} file={file} hunk={row} />}
      </Row>
    );
  }

  function runOf(run: Run): VNode | undefined {
    const rows = rowsIn(run);
    const [first] = rows;
    if (!first || first.kind === "hunk") return first && rowOf(first);
    const newFrom = run.added[0]?.line ?? (run.removed.length > 0 ? Number.POSITIVE_INFINITY : 0);
    return (
      <div key={first.line} class="diff-run">
        {/* The old side's copy of an unchanged row shows only side by side. */}
        {first.kind === "context"
          ? [rowOf(first, "old"), rowOf(first, "new")]
          : rows.map((row) => rowOf(row, row.line < newFrom ? "old" : "new"))}
      </div>
    );
  }

  return <>{chunk.runs.map(runOf)}</>;
}

export function Rows({ diff, file }: Props): VNode {
  const blocks = useMemo(() => blocksOf(file.rows, file.line), [file]);
  const sideBySide = diff.sideBySide.value;

  function chunkOf(chunk: Chunk): VNode {
    const { key, line, lastLine, runs } = chunk;
    return (
      <LazyLines
        key={key}
        class="diff-chunk"
        {...{ diff, line, lastLine }}
        height={ROW_PX * rowsHigh(runs, sideBySide)}
      >
        <ChunkRows diff={diff} file={file} chunk={chunk} />
      </LazyLines>
    );
  }

  return (
    <>
      <Dropped rows={diff.changes.value?.dropped.get(file.line)} />
      {blocks.map((block) =>
        "columns" in block ? (
          <div key={block.key} class="diff-columns">
            <div>{block.columns[0].map(chunkOf)}</div>
            <div>{block.columns[1].map(chunkOf)}</div>
          </div>
        ) : (
          chunkOf(block)
        ),
      )}
    </>
  );
}
