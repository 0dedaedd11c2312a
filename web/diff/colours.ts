// Syntax colours and changed words, painted over the rows near the screen as CSS highlights. Highlights leave the
// text nodes alone: new elements would drop the match that the browser's find has just scrolled to.

import { highlightGroups } from "../../shared/markdown/code.ts";
import { changedWords } from "../../shared/review/changes/rows.ts";
import type { DiffRow } from "../../shared/review/diff.ts";
import { splitMarks } from "../../shared/text/hidden.ts";
import { tokensOf } from "../markdown/highlight.tsx";
import { type Chunk, rowsIn } from "./chunks.ts";
import type { DrawnRow } from "./row-elements.ts";

/** A longer row, such as minified code, gets no syntax colours. */
const MAX_ROW_CHARS = 1000;
/** How the later lines of a block comment start. */
const IN_COMMENT = /^\s+\*(?:[ /]|$)/;

const MARK_HIGHLIGHT = "hidden-mark";

/** `name` is a highlight of the stylesheet. */
type Span = [name: string, from: number, to: number];

function spansIn(pieces: { text: string; name?: string }[] = []): Span[] {
  let at = 0;
  return pieces.flatMap(({ text, name }): Span[] => {
    at += text.length;
    return name ? [[name, at - text.length, at]] : [];
  });
}

/** Each hunk's old text and new text, which a highlighter must read apart. */
function sidesOf(rows: DiffRow[]): DiffRow[][] {
  const hunks: DiffRow[][] = [[]];
  for (const row of rows) {
    if (row.kind === "hunk") hunks.push([]);
    else if (row.kind !== "note" && row.text.length <= MAX_ROW_CHARS) hunks.at(-1)?.push(row);
  }
  return hunks.flatMap((hunk) => ["added", "removed"].map((other) => hunk.filter(({ kind }) => kind !== other)));
}

export function spansOf({ runs, compared }: Chunk, path: string): Map<DiffRow, Span[]> {
  const spans = new Map<DiffRow, Span[]>();
  const language = (/[^./]*$/.exec(path)?.[0] ?? "").replace(/^[cm]([jt]s)$/, "$1").replace(/^h(?:pp)?$/, "cpp");
  for (const side of sidesOf(runs.flatMap(rowsIn))) {
    const lines = highlightGroups(side.map(({ text }) => text)).flatMap((group) => {
      const opening = language !== "md" && IN_COMMENT.test(group[0] ?? "") ? ["/*"] : [];
      return tokensOf([...opening, ...group], language)?.slice(opening.length) ?? [];
    });
    for (const [at, row] of side.entries())
      spans.set(row, spansIn(lines[at]?.map(({ text, colour }) => ({ text, name: colour && `token-${colour}` }))));
  }
  for (const [row, pieces] of compared.flatMap((run) => [...changedWords(run)])) {
    const words = spansIn(pieces.map(({ text, mark }) => ({ text, name: mark && `words-${mark}` })));
    spans.set(row, [...(spans.get(row) ?? []), ...words]);
  }
  for (const row of runs.flatMap(rowsIn)) {
    const parts = splitMarks(row.text);
    if (parts.length === 1) continue;
    // Syntax colours would mislead here: what looks like a comment may end at the hidden character.
    const words = spans.get(row)?.filter(([name]) => name.startsWith("words-")) ?? [];
    const marks = spansIn(parts.map((text, at) => ({ text, name: at % 2 ? MARK_HIGHLIGHT : undefined })));
    spans.set(row, [...words, ...marks]);
  }
  return spans;
}

/** Returns the function that takes the colours off again. */
export function paint(drawn: DrawnRow[], spans: Map<DiffRow, Span[]>): () => void {
  if (!CSS.highlights) return () => {};
  const painted = drawn.flatMap(({ row, text }) =>
    (spans.get(row) ?? []).map(([name, startOffset, endOffset]) => {
      const range = new StaticRange({ startContainer: text, startOffset, endContainer: text, endOffset });
      const highlight = CSS.highlights.get(name) ?? new Highlight();
      if (name === MARK_HIGHLIGHT) highlight.priority = 1;
      CSS.highlights.set(name, highlight.add(range));
      return { highlight, range };
    }),
  );
  return () => {
    for (const { highlight, range } of painted) highlight.delete(range);
  };
}
