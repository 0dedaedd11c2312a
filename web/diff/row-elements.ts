// A diff's rows as elements. There can be tens of thousands and they never change, so Preact does not track them.
// The elements are the same in both layouts, so a switch keeps the open comment and the selection.

import { indentOf } from "../../shared/markdown/unfenced.ts";
import type { FileChanges } from "../../shared/review/changes/file-changes.ts";
import type { Run } from "../../shared/review/changes/rows.ts";
import { type DiffFile, type DiffRow, isCode } from "../../shared/review/diff.ts";
import { rowsIn } from "./chunks.ts";

export interface DrawnRow {
  row: DiffRow;
  text: Text;
}

function div(className: string, ...children: (Node | string)[]): HTMLElement {
  const element = document.createElement("div");
  element.className = className;
  element.append(...children);
  return element;
}

/** The stylesheet draws the numbers, so that they are never found, selected or copied. */
function numbersOf(row: DiffRow, file: DiffFile): HTMLElement {
  const numbers = div("diff-numbers");
  if (file.unnumbered) return numbers;
  if (row.old) numbers.setAttribute("data-old", String(row.old));
  if (row.new) numbers.setAttribute("data-new", String(row.new));
  return numbers;
}

/** The changes that only the last round had. They are not part of the document, so they take no comments. */
export function droppedElement(rows: DiffRow[]): HTMLElement {
  const shown = rows.map(({ kind, text }) => div("", `${kind === "added" ? "+" : "−"} ${text}`));
  const element = div("diff-dropped", div("diff-tag is-gone", "No longer in the diff"), ...shown);
  element.setAttribute("data-extra", "");
  return element;
}

export function drawRuns(
  runs: Run[],
  file: DiffFile,
  changes?: FileChanges,
): { elements: HTMLElement[]; drawn: DrawnRow[] } {
  const drawn: DrawnRow[] = [];

  function draw(row: DiffRow, side?: "old" | "new"): HTMLElement {
    const text = new Text(`${row.text}\n`);
    const code = div("diff-code", text);
    const element = div(`diff-row is-${row.kind}`, ...(isCode(row) ? [numbersOf(row, file), code] : [code]));
    element.setAttribute("data-line", String(row.line));
    // Tab stops count from where the row hangs, which is two columns further in and so must be a stop itself.
    const indent = row.text.includes("\t") ? 4 * Math.floor(indentOf(row.text) / 4) + 2 : indentOf(row.text);
    if (indent) code.style.setProperty("--indent", String(indent));
    if (side) element.setAttribute("data-side", side);
    if (changes?.rows.has(row.line)) {
      element.setAttribute("data-fresh", "");
      element.title = "New since your last review";
    }
    const dropped = changes?.dropped.get(row.line);
    if (dropped && !(row.kind === "context" && side === "old")) element.append(droppedElement(dropped));
    drawn.push({ row, text });
    return element;
  }

  const elements = runs.map((run) => {
    const rows = rowsIn(run);
    const [first] = rows;
    if (first?.kind === "hunk") return draw(first);
    // The old side's copy of an unchanged row shows only side by side.
    if (first?.kind === "context") return div("diff-run", draw(first, "old"), draw(first, "new"));
    const newFrom = run.added[0]?.line ?? (run.removed.length > 0 ? Number.POSITIVE_INFINITY : 0);
    return div("diff-run", ...rows.map((row) => draw(row, row.line < newFrom ? "old" : "new")));
  });
  return { elements, drawn };
}
