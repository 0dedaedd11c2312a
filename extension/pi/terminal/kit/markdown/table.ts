import type { Theme, ThemeColor } from "@mariozechner/pi-coding-agent";
import type { Table } from "mdast";
import { clip, widthOf, wrap } from "../wrap.ts";
import { type Block, lastResult } from "./block.ts";
import { inlineText } from "./inline.ts";

const GAP = 2;
const MIN_COLUMN = 12;

/** The columns' widths, narrowing the widest columns first. Undefined if they would get too narrow to read. */
function fitColumns(natural: number[], width: number): number[] | undefined {
  const room = width - GAP * (natural.length - 1);
  for (let cap = room; cap >= Math.min(MIN_COLUMN, room) && cap > 0; cap--) {
    const widths = natural.map((wanted) => Math.min(wanted, cap));
    if (widths.reduce((sum, column) => sum + column, 0) <= room) return widths;
  }
  return undefined;
}

function pad(text: string, width: number, align: string | null | undefined): string {
  const spare = Math.max(0, width - widthOf(text));
  const before = align === "right" ? spare : align === "center" ? spare >> 1 : 0;
  return " ".repeat(before) + text + " ".repeat(spare - before);
}

/** What each row renders. A table that cannot fit lists each row's cells under one another, by their headings. */
export function tableRows(table: Table, theme: Theme, color?: ThemeColor): Block["render"][] {
  const rows = table.children.map((row, at) =>
    row.children.map((cell) => {
      const text = inlineText(cell.children, theme, color).replaceAll("\t", " ");
      return at === 0 ? theme.bold(text) : text;
    }),
  );
  const natural: number[] = [];
  for (const row of rows) {
    row.forEach((cell, column) => {
      natural[column] = Math.max(natural[column] ?? 2, ...cell.split("\n").map(widthOf));
    });
  }
  const widthsAt = lastResult((width) => fitColumns(natural, width));
  const wrapsAt = (widths: number[]): boolean => widths.some((column, at) => column < (natural[at] ?? 0));
  const names = rows[0]?.map((name) => clip(name.replaceAll("\n", " "), 30)) ?? [];
  const rule = (width: number): string => theme.fg("borderMuted", "─".repeat(Math.max(0, width)));

  return rows.map((row, at) => (width) => {
    const widths = widthsAt(width);
    if (!widths) {
      if (at === 0) return wrap(row.join(theme.fg("dim", " · ")), width);
      const cells = row.flatMap((cell, column) =>
        wrap(`${names[column] ?? ""}: ${cell}`, width, width - 2).map((line, index) => (index ? "  " : "") + line),
      );
      return [rule(width), ...cells];
    }
    const cells = row.map((cell, column) => wrap(cell, widths[column] ?? 2));
    const lines = Array.from({ length: Math.max(...cells.map((cell) => cell.length)) }, (_, index) =>
      cells
        .map((cell, column) => pad(cell[index] ?? "", widths[column] ?? 2, table.align?.[column]))
        .join(" ".repeat(GAP))
        .trimEnd(),
    );
    const ruled = at === 0 || (wrapsAt(widths) && at < rows.length - 1);
    return ruled ? [...lines, widths.map(rule).join(" ".repeat(GAP))] : lines;
  });
}
