// Syntax colours and changed words, painted over the rows near the screen as CSS highlights. Highlights leave the
// text nodes alone: new elements would drop the match that the browser's find has just scrolled to.

import { changedWords } from "../../shared/review/changes/rows.ts";
import type { DiffRow } from "../../shared/review/diff.ts";
import { highlightBatches } from "../../shared/review/highlighting.ts";
import { splitMarks } from "../../shared/text/hidden.ts";
import { tokensOf } from "../markdown/highlight.tsx";
import { type Chunk, rowsIn } from "./chunks.ts";
import type { DrawnRow } from "./row-elements.ts";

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

export function spansOf({ runs, compared }: Chunk, path: string): Map<DiffRow, Span[]> {
  const spans = new Map<DiffRow, Span[]>();
  const language = (/[^./]*$/.exec(path)?.[0] ?? "").replace(/^[cm]([jt]s)$/, "$1").replace(/^h(?:pp)?$/, "cpp");
  for (const batch of highlightBatches(runs.flatMap(rowsIn), path)) {
    const lines = tokensOf(batch.lines, language)?.slice(-batch.rows.length) ?? [];
    for (const [at, row] of batch.rows.entries())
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
