// The rows of a changed file whose two texts are known whole: all of them, and those that are shown.
import { compareLines } from "../changes/lines.ts";
import type { DiffRow } from "../diff.ts";
import type { FileLines, SideLines } from "./lines.ts";

/** The unchanged lines that are shown around a change, as in git. */
export const CONTEXT = 3;
/** A hunk's own row would take as much room as this many lines, so they are shown. */
const SMALLEST_GAP = 2;

/** A range of lines in the new text, or in the old one. Both ends are included. */
export interface Revealed {
  side: "old" | "new";
  first: number;
  last: number;
}

function keysOf({ lines, isCut }: SideLines, hidesWhitespace: boolean): string[] {
  if (hidesWhitespace) return lines.map((line) => line.replace(/\s+|‹U\+000D›$/g, ""));
  // A last line without a newline differs from the same line with one.
  return isCut ? lines.with(-1, `${lines.at(-1)}\n`) : lines;
}

/**
 * Every line of both texts, in a diff's order. `header` is the view's line of the file's header. The line after it is
 * left free for the first hunk's own row.
 */
export function allRowsOf({ old, next }: FileLines, header: number, hidesWhitespace: boolean): DiffRow[] {
  const rows: DiffRow[] = [];
  let oldLine = 1;
  let newLine = 1;

  function add(kind: "context" | "added" | "removed"): void {
    const side = kind === "removed" ? old : next;
    const number = kind === "removed" ? oldLine : newLine;
    rows.push({
      kind,
      line: header + 2 + rows.length,
      text: side.lines[number - 1] ?? "",
      old: kind === "added" ? undefined : oldLine++,
      new: kind === "removed" ? undefined : newLine++,
    });
    if (kind !== "context" && side.isCut && number === side.lines.length)
      rows.push({ kind: "note", line: header + 2 + rows.length, text: " No newline at end of file" });
  }

  for (const hunk of compareLines(keysOf(old, hidesWhitespace), keysOf(next, hidesWhitespace))) {
    while (newLine < hunk.next[0]) add("context");
    while (oldLine < hunk.old[1]) add("removed");
    while (newLine < hunk.next[1]) add("added");
  }
  while (newLine <= next.lines.length) add("context");
  return rows;
}

/** For each row, whether it is shown. */
function whichAreShown(all: DiffRow[], revealed: Revealed[]): boolean[] {
  const shown = all.map((row) =>
    revealed.some(({ side, first, last }) => first <= (row[side] ?? 0) && (row[side] ?? 0) <= last),
  );
  for (const [at, { kind }] of all.entries())
    if (kind !== "context") shown.fill(true, Math.max(0, at - CONTEXT), at + CONTEXT + 1);
  return shown;
}

/** As git does by default, a hunk is named after the last line above it that starts like a definition. */
function headingAbove(all: DiffRow[], at: number, gapStart: number, earlier: string): string {
  const found = all.slice(gapStart, at).findLast(({ kind, text }) => kind === "context" && /^[A-Za-z_$]/.test(text));
  return found ? found.text.slice(0, 80).trimEnd() : earlier;
}

function rangeOf(rows: DiffRow[], side: "old" | "new"): string {
  const own = rows.filter((row) => row[side] !== undefined);
  return `${own[0]?.[side] ?? 0},${own.length}`;
}

/** The rows that are shown, with a hunk's row in place of each stretch that is not. One may also end the file. */
export function shownRowsOf(all: DiffRow[], revealed: Revealed[]): DiffRow[] {
  const shown = whichAreShown(all, revealed);
  const indexOf = (value: boolean, from: number): number => {
    const found = shown.indexOf(value, from);
    return found < 0 ? all.length : found;
  };
  for (let gap = indexOf(false, 0); gap < all.length; gap = indexOf(false, indexOf(true, gap))) {
    if (indexOf(true, gap) - gap < SMALLEST_GAP) shown[gap] = true;
  }

  const stretches: DiffRow[][] = [];
  let heading = "";
  let lastStart = 0;
  for (let gap = 0; gap < all.length; ) {
    const start = indexOf(true, gap);
    const end = indexOf(false, start);
    const rows = all.slice(start, end);
    heading = headingAbove(all, start, lastStart, heading);
    const text = rows.length > 0 ? `@@ -${rangeOf(rows, "old")} +${rangeOf(rows, "new")} @@ ${heading}`.trimEnd() : "";
    const first = all[gap]?.new ?? 0;
    const hidden = start > gap ? { first, last: first + start - gap - 1 } : undefined;
    // It takes the line of the last row that it hides, so no other row's line changes when the user expands.
    stretches.push([{ kind: "hunk", line: (all[0]?.line ?? 0) + start - 1, text, hidden }], rows);
    lastStart = start;
    gap = end;
  }
  return stretches.flat();
}
