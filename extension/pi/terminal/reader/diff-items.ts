// A file of a diff in the reader: its header, and its rows with their numbers and changed words.
import type { Theme } from "@mariozechner/pi-coding-agent";
import type { FileChanges } from "../../../../shared/review/changes/file-changes.ts";
import { type DiffFile, type DiffRow, highestNumber, isCode } from "../../../../shared/review/diff.ts";
import { type FileState, fileRemarks, sinceLastRound } from "../../../../shared/review/file-state.ts";
import { MOVE_KEYS } from "../../../../shared/review/moves.ts";
import { oneLine } from "../../../../shared/text/excerpt.ts";
import { count } from "../../../../shared/text/text.ts";
import { lastResult } from "../kit/markdown/block.ts";
import { SIGNS, withMarks } from "../kit/marks.ts";
import { clip, codeLine, hang, widthOf, wrap } from "../kit/wrap.ts";
import type { Part } from "./item.ts";
import { ROW_COLORS, rowPainter } from "./row-text.ts";

const BACKGROUNDS = { added: "toolSuccessBg", removed: "toolErrorBg" } as const;
/** Below this, a row gives up its old number to have room for its text. */
const TWO_NUMBERS_WIDTH = 50;

export function countsOf({ added, removed }: DiffFile, theme: Theme): string {
  const counts = [
    added && theme.fg("toolDiffAdded", `+${added}`),
    removed && theme.fg("toolDiffRemoved", `-${removed}`),
  ];
  return counts.filter(Boolean).join(" ");
}

/** What follows a file's name, in its header and in the list of files. */
export function detailsOf(file: DiffFile, since: Part["change"], more: (string | false)[], theme: Theme): string {
  const remarks = [...fileRemarks(file).map(oneLine), ...more];
  const details = [
    countsOf(file, theme),
    since && since !== "removed" && theme.fg("warning", sinceLastRound(since).label),
    ...remarks.map((remark) => remark && theme.fg("muted", remark)),
  ];
  return details.filter(Boolean).join(theme.fg("dim", " · "));
}

function headerLines(file: DiffFile, since: Part["change"], state: FileState, width: number, theme: Theme): string[] {
  const code = state.folded ? file.rows.filter(isCode).length : 0;
  const hidden = code > 0 && `${count(code, "line")} folded`;
  const details = detailsOf(file, since, [state.viewed && "✓ Viewed", hidden], theme);
  const lines = hang(
    state.folded ? "▸ " : "▾ ",
    `${theme.bold(withMarks(oneLine(file.path), theme))} ${details}`.trimEnd(),
    width,
  );
  const last = lines.pop() ?? "";
  const rest = width - widthOf(last) - 1;
  return [...lines, rest > 0 ? `${last} ${theme.fg("borderMuted", "─".repeat(rest))}` : last];
}

function rowLines(row: DiffRow, text: string, digits: number, width: number, theme: Theme): string[] {
  const { kind } = row;
  const numbers = width < TWO_NUMBERS_WIDTH ? [row.new ?? row.old] : [row.old, row.new];
  const margin = digits > 0 ? numbers.map((number) => `${String(number ?? "").padStart(digits)} `).join("") : "";
  const sign = SIGNS[kind] && `${SIGNS[kind]} `;
  const lead = margin + sign;
  const pieces = codeLine(text, row.text.search(/[^ ]|$/), width - lead.length);
  if (kind !== "added" && kind !== "removed")
    return pieces.map((piece, at) => (at === 0 ? theme.fg("dim", lead) : " ".repeat(lead.length)) + piece);
  // Not every theme has these backgrounds, so a bar in the margin marks the lines that continue a changed row.
  return pieces.map((piece, at) => {
    const line = theme.fg(ROW_COLORS[kind], at === 0 ? margin + theme.bold(sign) : "│ ".padStart(lead.length)) + piece;
    return theme.bg(BACKGROUNDS[kind], line + " ".repeat(Math.max(0, width - widthOf(line))));
  });
}

/** The heading of a gap repeats a line that is hidden, so a search leaves it out. */
export function searchedText({ hidden, text }: DiffRow): string {
  return hidden ? "" : text;
}

/** The row that stands for unchanged lines which the user can expand. */
function gapLine(hidden: number, heading: string, width: number, theme: Theme): string {
  const lines = theme.fg("mdLink", `⋯ ${count(hidden, "line")}`);
  return clip(heading ? `${lines}  ${theme.fg("dim", heading)}` : lines, width);
}

/** What stands in place of the rows of a file that has not been loaded, or could not be. */
function standIn(file: DiffFile, theme: Theme): Part {
  const { line, error } = file;
  const failure = error && `This file could not be loaded: ${oneLine(error)}. ${MOVE_KEYS.expand} tries again.`;
  const render = (width: number): string[] =>
    wrap(failure ? theme.fg("error", failure) : theme.fg("dim", "Loading…"), width);
  return { kind: failure ? "remark" : "pending", file, line, lastLine: line, source: "", render };
}

/** `since` is how the file compares with the last round, and `round` has the rows that differ. */
export function fileItems(
  file: DiffFile,
  { changes: round, since }: { changes?: FileChanges; since?: Part["change"] },
  state: () => FileState,
  theme: Theme,
): Part[] {
  const digits = file.unnumbered ? 0 : String(highestNumber(file)).length;
  const items: Part[] = [];

  function add(
    kind: Part["kind"],
    line: number,
    source: string,
    change: Part["change"],
    render: Part["render"],
    row?: DiffRow,
  ): void {
    items.push({ kind, file, row, line, lastLine: line, source, change, render });
    const dropped = change === "removed" ? undefined : round?.dropped.get(line);
    if (!dropped) return;
    const texts = dropped.map(({ kind, text }) => `${SIGNS[kind]} ${text}`);
    const lead = theme.fg("warning", "was ".padStart(2 * digits + 2));
    const draw = (width: number): string[] => texts.flatMap((text) => hang(lead, theme.fg("dim", text), width));
    add("text", line, texts.join("\n"), "removed", lastResult(draw));
  }

  const names = `${file.path} ${file.oldPath ?? ""}`;
  add("header", file.line, names, since, (width) => headerLines(file, since, state(), width, theme));
  if (file.pending || file.error) return [...items, standIn(file, theme)];
  const paint = rowPainter(file, theme);
  for (const row of file.rows) {
    const { hidden } = row;
    const draw = (width: number): string[] =>
      hidden
        ? [gapLine(hidden.last - hidden.first + 1, row.text.replace(/^@@.*?@@ ?/, ""), width, theme)]
        : rowLines(row, paint(row), digits, width, theme);
    add("text", row.line, searchedText(row), round?.rows.has(row.line) ? "changed" : undefined, lastResult(draw), row);
  }
  return items;
}
