// The lines that Suggest opens for editing.
import { withoutReturn } from "../../text/line-ends.ts";
import { linesIn } from "../file.ts";
import { fileOf, linesOf } from "../places.ts";
import { placeAt } from "../pointing.ts";
import type { Review } from "../review.ts";
import type { Place } from "../schema.ts";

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
