// Which parts of a row get a syntax colour, or are changed words or hidden characters.

import { changedWords } from "../../shared/review/changes/rows.ts";
import type { DiffRow } from "../../shared/review/diff.ts";
import { highlightBatches } from "../../shared/review/highlighting.ts";
import { splitMarks } from "../../shared/text/hidden.ts";
import { tokensOf } from "../markdown/highlight.tsx";
import { type Chunk, rowsIn } from "./chunks.ts";

/** `name` is a class of the stylesheet. */
export type Span = [name: string, from: number, to: number];

interface Piece {
  text: string;
  name?: string;
}

function spansIn(pieces: Piece[] = []): Span[] {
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
    const marks = spansIn(parts.map((text, at) => ({ text, name: at % 2 ? "hidden-mark" : undefined })));
    spans.set(row, [...words, ...marks]);
  }
  return spans;
}

/** Cuts a text wherever a span starts or ends. Spans may overlap, so a piece can have several names. */
export function piecesOf(text: string, spans: Span[]): Piece[] {
  const cuts = [...new Set([0, ...spans.flatMap(([, from, to]) => [from, to]), text.length])].sort((a, b) => a - b);
  const pieces: Piece[] = cuts.slice(1).map((to, at) => ({ text: text.slice(cuts[at], to) }));
  const indexes = new Map(cuts.map((cut, at) => [cut, at]));
  for (const [name, from, to] of spans) {
    for (const piece of pieces.slice(indexes.get(from), indexes.get(to)))
      piece.name = piece.name ? `${piece.name} ${name}` : name;
  }
  return pieces;
}
