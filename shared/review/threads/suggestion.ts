// The lines that Suggest opens for editing, and a suggestion as a small diff.
import { withoutReturn } from "../../text/line-ends.ts";
import { compareWords, differing, likeness, type Piece, wordsOf } from "../changes/words.ts";
import { linesIn } from "../file.ts";
import { fileOf, linesOf } from "../places.ts";
import { placeAt } from "../pointing.ts";
import type { Review } from "../review.ts";
import type { Message, Place, Thread } from "../schema.ts";
import { latestFromUser } from "./shown.ts";

export interface SuggestionLines {
  /** The same lines as the place that was given, but quoted whole, since the suggestion replaces them whole. */
  place: Place;
  /** Their source, which the box starts with. */
  text: string;
}

/**
 * Undefined if the place has no lines that could be replaced: a whole file, removed text, or lines on both sides of a
 * gap in a patch. A file of a diff must be loaded.
 */
export function suggestionLines(place: Place, review: Review): SuggestionLines | undefined {
  const { path, side, line, lastLine = line, gone } = place;
  if (gone || side === "old" || line === undefined || lastLine === undefined) return undefined;
  const file = path === undefined ? review.version.files[0] : fileOf(place, review);
  const lines = linesIn(file?.text ?? [], line, lastLine);
  if (lines.length !== lastLine - line + 1) return undefined;
  const inView = linesOf(place, review.version);
  const { quote } = placeAt(review, { from: inView.line, to: inView.lastLine, side });
  return { place: { ...place, quote }, text: lines.map(withoutReturn).join("\n") };
}

/**
 * The lines that a sent suggestion was to replace. They are known only for the user's latest message, and only while
 * the passage is as it was.
 */
export function replacedBy(message: Message, thread: Thread, review: Review): string | undefined {
  const isCurrent = message === latestFromUser(thread) && !thread.changed && !thread.above;
  return isCurrent ? suggestionLines(thread.place, review)?.text : undefined;
}

export interface SuggestionRow {
  kind: "context" | "removed" | "added";
  /** The line's text. The words that differ are marked if the line has a counterpart that is much like it. */
  pieces: Piece[];
}

/** Marked words are only noise in two lines that have less in common than this. */
const MIN_LIKENESS = 0.4;

function changedRows(removed: string[], added: string[]): SuggestionRow[] {
  const compared = removed.map((line, index) => {
    const other = added[index];
    const isAlike = other !== undefined && likeness(wordsOf(line), wordsOf(other)) >= MIN_LIKENESS;
    return isAlike ? compareWords(line, other) : undefined;
  });
  return [
    ...removed.map((text, index): SuggestionRow => ({ kind: "removed", pieces: compared[index]?.[0] ?? [{ text }] })),
    ...added.map((text, index): SuggestionRow => ({ kind: "added", pieces: compared[index]?.[1] ?? [{ text }] })),
  ];
}

/** A suggestion as a diff. If the lines that it replaces are not known, it has only added rows. */
export function suggestionRows(replacement: string, replaced?: string): SuggestionRow[] {
  const oldLines = replaced?.split("\n") ?? [];
  const newLines = replacement === "" ? [] : replacement.split("\n");
  const [isRemoved, isAdded] = differing(oldLines, newLines);
  const rows: SuggestionRow[] = [];
  let oldIndex = 0;
  let newIndex = 0;
  while (oldIndex < oldLines.length || newIndex < newLines.length) {
    const oldStart = oldIndex;
    const newStart = newIndex;
    while (isRemoved[oldIndex]) oldIndex++;
    while (isAdded[newIndex]) newIndex++;
    rows.push(...changedRows(oldLines.slice(oldStart, oldIndex), newLines.slice(newStart, newIndex)));
    const text = newLines[newIndex];
    if (text !== undefined) rows.push({ kind: "context", pieces: [{ text }] });
    oldIndex++;
    newIndex++;
  }
  return rows;
}
