import type { Nodes, Table, TableCell } from "mdast";
import { type ComponentChildren, h } from "preact";
import { textOf } from "../../shared/markdown/inline.ts";
import { Scroller } from "./scroller.tsx";

/** A column may shrink to this many characters, and wraps even a path or Japanese there. */
const MIN_COLUMN = 11;
const MAX_NAME = 28;
const LONG_WORD = /[!-~]{16,}/g;

/**
 * Lets a cell's text break anywhere, with a minimum width. Without that, a browser would make the column one character
 * wide.
 */
function breaking(cell: TableCell): object | undefined {
  const text = textOf(cell);
  const wide = text.match(/[\u2e80-\ud7af\uff00-\uffef]/g)?.length ?? 0;
  const longest = (text.match(LONG_WORD) ?? []).reduce((most, word) => Math.max(most, word.length), 0);
  if (!wide && !longest) return undefined;
  const least = Math.min(MIN_COLUMN, text.length + wide);
  // Where the window has room, a name such as `defaultThinkingLevel` stays in one piece.
  const width = `clamp(${least}ch, ${Math.min(longest, MAX_NAME) + 1}ch, 18vw)`;
  return { overflowWrap: "anywhere", minWidth: `calc(${width} + 2 * var(--cell))` };
}

export function table(
  node: Table,
  inner: (cell: TableCell) => ComponentChildren,
  lineAttributes: (row: Nodes) => object,
): ComponentChildren {
  const rows = node.children.map((row, at) =>
    h(
      "tr",
      lineAttributes(row),
      row.children.map((cell, column) =>
        h(
          at || cell.children.length === 0 ? "td" : "th",
          { class: node.align?.[column], style: breaking(cell), dir: cell.data?.dir },
          inner(cell),
        ),
      ),
    ),
  );
  const hasMarks = node.children.some(({ data }) => data?.change || data?.moved);
  return (
    <Scroller>
      <table class={hasMarks ? "has-marks" : undefined}>
        <thead>{rows[0]}</thead>
        <tbody>{rows.slice(1)}</tbody>
      </table>
    </Scroller>
  );
}
