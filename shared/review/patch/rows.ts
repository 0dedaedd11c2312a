// Turns the hunks of one file of a patch into its rows, and into as much of its old and new text as they hold.
import type { StructuredPatchHunk } from "diff";
import { endsInReturn, RETURN_MARK } from "../../text/line-ends.ts";
import { type DiffFile, type DiffRow, isCode } from "../diff.ts";
import type { Stretch } from "../file.ts";
import type { Side } from "../schema.ts";

const KINDS: Record<string, DiffRow["kind"]> = { "+": "added", "-": "removed", "@": "hunk", "\\": "note" };

/** Whether the hunks start at line 1 or later and do not overlap, so that a number names only one line. */
export function areInOrder(hunks: StructuredPatchHunk[]): boolean {
  let old = 1;
  let next = 1;
  for (const { oldStart, oldLines, newStart, newLines } of hunks) {
    if ((oldLines > 0 && oldStart < old) || (newLines > 0 && newStart < next)) return false;
    if (oldLines > 0) old = oldStart + oldLines;
    if (newLines > 0) next = newStart + newLines;
  }
  return true;
}

/** `first` is the patch's line of the first row. Without `hunks`, the lines of each side are counted from 1. */
export function rowsOf(body: string[], first: number, hunks: StructuredPatchHunk[] = []): DiffRow[] {
  let hunksRead = 0;
  let old = 1;
  let next = 1;
  // A merge's combined diff has a column of signs for each parent, and one more `@` than that.
  const columns = Math.max(1, (/^@+/.exec(body[0] ?? "")?.[0].length ?? 0) - 1);
  return body.map((whole, at): DiffRow => {
    const signs = /^[-+ ]*/.exec(whole.slice(0, columns))?.[0] || whole.charAt(0);
    const kind = KINDS[signs.trim().charAt(0)] ?? "context";
    const line = first + at;
    if (kind === "hunk") {
      const hunk = hunks[hunksRead++];
      old = hunk?.oldStart ?? old;
      next = hunk?.newStart ?? next;
      return { kind, line, text: whole };
    }
    const text = whole.slice(signs.length);
    if (kind === "note") return { kind, line, text };
    return {
      kind,
      line,
      text,
      old: kind === "added" ? undefined : old++,
      new: kind === "removed" ? undefined : next++,
    };
  });
}

/**
 * Says how a file's lines end, and gives its rows their CRs back unless every row has one. `whole` holds the lines of
 * the patch with their CRs.
 */
function withLineEnds(rows: DiffRow[], whole: string[]): Pick<DiffFile, "rows" | "lineEnds"> {
  const hasReturn = ({ line }: DiffRow): boolean => endsInReturn(whole[line - 1] ?? "");
  const code = rows.filter(isCode);
  if (!code.some(hasReturn)) return { rows };
  // A row above "No newline at end of file" has no line ending.
  const ended = rows.filter((row, at) => isCode(row) && (rows[at + 1]?.kind !== "note" || hasReturn(row)));
  if (ended.every(hasReturn)) return { rows, lineEnds: "CRLF" };

  function endingOf(side: Side): string | undefined {
    const own = ended.filter((row) => row[side] !== undefined);
    if (own.length === 0) return undefined;
    if (!own.some(hasReturn)) return "LF";
    return own.every(hasReturn) ? "CRLF" : "mixed";
  }
  const old = endingOf("old");
  const next = endingOf("new");
  return {
    rows: rows.map((row) => (isCode(row) && hasReturn(row) ? { ...row, text: row.text + RETURN_MARK } : row)),
    lineEnds: old && next && old !== next ? `${old} → ${next}` : "mixed",
  };
}

function textOf(rows: DiffRow[], side: Side): Stretch[] {
  const stretches: { line: number; lines: string[] }[] = [];
  for (const { [side]: line, text } of rows) {
    if (line === undefined) continue;
    const last = stretches.at(-1);
    if (last && last.line + last.lines.length === line) last.lines.push(text);
    else stretches.push({ line, lines: [text] });
  }
  return stretches.map(({ line, lines }) => ({ line, text: lines.join("\n") }));
}

type Contents = Pick<DiffFile, "rows" | "lineEnds" | "text" | "oldText" | "added" | "removed">;

/** All that a file's rows say about it. `whole` holds the lines of the patch with their CRs, which `bare` lack. */
export function contentsOf(bare: DiffRow[], whole: string[]): Contents {
  const { rows, lineEnds } = withLineEnds(bare, whole);
  const countOf = (kind: DiffRow["kind"]): number => rows.filter((row) => row.kind === kind).length;
  const texts = { text: textOf(rows, "new"), oldText: textOf(rows, "old") };
  return { rows, lineEnds, ...texts, added: countOf("added"), removed: countOf("removed") };
}
