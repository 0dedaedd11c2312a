// A document as the reader's items, with the stops at its changes since the last round.
import type { Theme, ThemeColor } from "@mariozechner/pi-coding-agent";
import type { DiffFile } from "../../../../shared/review/diff.ts";
import type { FileState } from "../../../../shared/review/file-state.ts";
import { changedStretches } from "../../../../shared/review/moves.ts";
import type { Review } from "../../../../shared/review/review.ts";
import { noticeOn } from "../../../../shared/review/version.ts";
import { oneLine } from "../../../../shared/text/excerpt.ts";
import { type TextLayout, wrap } from "../kit/text-layout.ts";
import { roundLines } from "../round-lines.ts";
import { countsOf, fileItems } from "./diff-items.ts";
import type { Part } from "./item.ts";

function remark(source: string, color: ThemeColor, line: number, theme: Theme): Part {
  return { kind: "remark", line, lastLine: line, source, render: (width) => wrap(theme.fg(color, source), width) };
}

/**
 * Labels the parts at which the key for the next change stops. `changes` has the line of each change. A changed file of
 * a diff counts as one change, with a stop at its header and at each line in `stretches`.
 */
function markStops(parts: Part[], changes: number[], stretches: number[]): void {
  const unmarkedStretches = new Set(stretches);
  let passed = 0;
  for (const part of parts) {
    if (!part.change) continue;
    const startsStretch = part.file !== undefined && unmarkedStretches.delete(part.line);
    const isRow = part.file !== undefined && part.kind === "text";
    const startsChange = !isRow && part.lastLine >= (changes[passed] ?? Number.POSITIVE_INFINITY);
    if (startsChange) passed++;
    if (startsChange || startsStretch) part.stop = `change ${passed} of ${changes.length}`;
  }
}

export interface DocumentItems {
  parts: Part[];
  /** The lines that announce a later round. A first round has none. */
  announcement: string[];
}

export function documentItems(
  review: Review,
  hasOther: boolean,
  stateOf: (file: DiffFile) => FileState,
  layout: TextLayout,
): DocumentItems {
  const { theme } = layout;
  const { parts: blocks, changes, fileChanges, summary } = layout.document(review);
  const body = blocks.flatMap((part): Part[] =>
    "rows" in part ? fileItems(part, fileChanges, () => stateOf(part), theme) : [{ ...part, kind: "text" }],
  );
  const end = body.at(-1)?.lastLine ?? 1;
  const gone = (fileChanges?.gone ?? []).map((file): Part => {
    const text = `${oneLine(file.path)} is no longer in the diff. ${countsOf(file, theme)}`;
    return { ...remark(text.trimEnd(), "warning", end, theme), change: "removed" };
  });
  const announcement = roundLines(review, summary, hasOther);
  const notices = [...announcement, noticeOn(review.subject, review.version)].filter(Boolean);
  const parts = [...notices.map((text) => remark(text, "warning", 0, theme)), ...body, ...gone];
  markStops(parts, [...changes, ...gone.map(() => end)], fileChanges ? changedStretches(fileChanges) : []);
  return { parts, announcement };
}

/** The heading with the file's name, which divides the file from the context above it. */
export function nameItem({ subject: { name } }: Review, theme: Theme): Part {
  const render = (width: number): string[] => ["", ...wrap(theme.bold(`━━ ${oneLine(name)}`), width), ""];
  return { kind: "remark", line: 0, lastLine: 0, source: name, heading: { depth: 0, text: name }, render };
}
