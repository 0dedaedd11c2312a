// A document as the reader's items, with the stops at its changes since the last round.
import type { Theme, ThemeColor } from "@mariozechner/pi-coding-agent";
import type { Document } from "../../../../shared/ask/documents.ts";
import type { DiffFile } from "../../../../shared/diff/model.ts";
import { oneLine } from "../../../../shared/text/excerpt.ts";
import { type TextLayout, wrap } from "../kit/text-layout.ts";
import { roundLines } from "../round-lines.ts";
import { countsOf, type FileState, fileItems } from "./diff-items.ts";
import type { Part } from "./item.ts";

function remark(source: string, color: ThemeColor, line: number, theme: Theme): Part {
  return { kind: "remark", line, lastLine: line, source, render: (width) => wrap(theme.fg(color, source), width) };
}

/** Gives each change its stop. Inside a file that is one change, each run of marked rows is a stop too. */
function markStops(parts: Part[], changes: number[]): void {
  let done = 0;
  parts.forEach((part, at) => {
    if (!part.change) return;
    const isRow = part.file && part.kind === "text";
    if (isRow && parts[at - 1]?.change) return;
    if (!isRow && part.lastLine < (changes[done] ?? Number.POSITIVE_INFINITY)) return;
    if (!isRow) done++;
    part.stop = `change ${done} of ${changes.length}`;
  });
}

export interface DocumentItems {
  parts: Part[];
  /** Empty in a first round. */
  announcement: string[];
}

export function documentItems(
  document: Document,
  hasOther: boolean,
  stateOf: (file: DiffFile) => FileState,
  layout: TextLayout,
): DocumentItems {
  const { theme } = layout;
  const { parts: blocks, changes, fileChanges, summary } = layout.document(document);
  const body = blocks.flatMap((part): Part[] =>
    "rows" in part ? fileItems(part, fileChanges, () => stateOf(part), theme) : [{ ...part, kind: "text" }],
  );
  const end = body.at(-1)?.lastLine ?? 1;
  const gone = (fileChanges?.gone ?? []).map((file): Part => {
    const text = `${oneLine(file.path)} is no longer in the diff. ${countsOf(file, theme)}`;
    return { ...remark(text.trimEnd(), "warning", end, theme), change: "removed" };
  });
  const announcement = roundLines(document, summary, hasOther);
  const parts = [...announcement.map((text) => remark(text, "warning", 0, theme)), ...body, ...gone];
  markStops(parts, [...changes, ...gone.map(() => end)]);
  return { parts, announcement };
}

/** Divides the context from the file. */
export function nameItem({ name }: Document, theme: Theme): Part {
  const render = (width: number): string[] => ["", ...wrap(theme.bold(`━━ ${oneLine(name)}`), width), ""];
  return { kind: "remark", line: 0, lastLine: 0, source: name, heading: { depth: 0, text: name }, render };
}
