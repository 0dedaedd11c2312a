// One row of a diff. Its elements are the same in both layouts, so a switch keeps the open comment and the selection.
import type { ComponentChildren, VNode } from "preact";
import { indentOf } from "../../shared/markdown/unfenced.ts";
import type { FileChanges } from "../../shared/review/changes/file-changes.ts";
import { type DiffFile, type DiffRow, isCode } from "../../shared/review/diff.ts";
import type { Side } from "../../shared/review/schema.ts";
import { piecesOf, type Span } from "./colours.ts";

/** The changes that only the last round had. They are not part of the document, so they take no comments. */
export function Dropped({ rows }: { rows: DiffRow[] | undefined }): VNode | undefined {
  return (
    rows && (
      <div class="diff-dropped" data-extra>
        <div class="diff-tag is-gone">No longer in the diff</div>
        {rows.map(({ kind, line, text }) => (
          <div key={line}>{`${kind === "added" ? "+" : "−"} ${text}`}</div>
        ))}
      </div>
    )
  );
}

export function withSpans(text: string, spans: Span[]): ComponentChildren {
  return piecesOf(text, spans).map(({ text: own, name }, at) =>
    name ? (
      <span key={at} class={name}>
        {own}
      </span>
    ) : (
      own
    ),
  );
}

/** Tab stops count from where the row hangs, which is two columns further in and so must be a stop itself. */
function hangingIndent(text: string): number {
  return text.includes("\t") ? 4 * Math.floor(indentOf(text) / 4) + 2 : indentOf(text);
}

interface Props {
  file: DiffFile;
  row: DiffRow;
  side?: Side;
  spans: Span[];
  changes?: FileChanges;
  /** The search is at this row. */
  isFound: boolean;
  /** What stands before the text of a hunk's row. */
  children?: ComponentChildren;
}

export function Row({ file, row, side, spans, changes, isFound, children }: Props): VNode {
  const isFresh = changes?.rows.has(row.line) || undefined;
  const isCopy = row.kind === "context" && side === "old";
  // The stylesheet draws the numbers, so that they are never found, selected or copied.
  const numbers = file.unnumbered ? {} : { "data-old": row.old, "data-new": row.new };
  return (
    <div
      class={`diff-row is-${row.kind}${row.hidden ? " expands" : ""}`}
      data-line={row.line}
      data-side={side}
      data-fresh={isFresh}
      data-found={isFound || undefined}
      title={isFresh && "New since your last review"}
    >
      {isCode(row) ? <div class="diff-numbers" {...numbers} /> : children}
      <div class="diff-code" style={{ "--indent": hangingIndent(row.text) || undefined }}>
        {withSpans(`${row.text}\n`, spans)}
      </div>
      {!isCopy && <Dropped rows={changes?.dropped.get(row.line)} />}
    </div>
  );
}
