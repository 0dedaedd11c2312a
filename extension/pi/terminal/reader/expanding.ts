// Showing the unchanged lines around the hunks of a repository's file.
import type { Contents, FileItem } from "./contents.ts";
import type { Item } from "./item.ts";
import type { Viewport } from "./viewport.ts";

/** How many of the new lines are shown above the row that the user was reading. */
const MARGIN = 4;

const isGap = ({ row }: Item): boolean => row?.hidden !== undefined;

/** The index of the first gap on screen, or else that of the file's gap that is nearest to the screen. */
function gapAtHand(view: Viewport, { file }: FileItem): number | undefined {
  const { first, last } = view.onScreen();
  const distance = (index: number): number => Math.max(first - index, index - last, 0);
  const gaps = view.items().flatMap((item, index) => (isGap(item) && item.file === file ? index : []));
  const nearest = gaps.toSorted((a, b) => distance(a) - distance(b))[0];
  if (nearest !== undefined && distance(nearest) === 0) return nearest;
  const inNextFile = view.ahead().findIndex(isGap);
  return inNextFile < 0 ? nearest : view.here() + inNextFile;
}

/**
 * Shows more lines at a gap, on the side that the user is reading: a gap near the top of the screen grows up from the
 * hunk below it, and any other grows down from the hunk above it. Returns false if there is no gap.
 */
export function expandGap(contents: Contents, view: Viewport, header: FileItem): boolean {
  if (contents.stateOf(header).folded && header === view.items()[view.here()]) {
    contents.foldFile(header, false);
    return true;
  }
  const index = gapAtHand(view, header) ?? -1;
  const { first, last } = view.onScreen();
  const { document, file, row } = view.items()[index] ?? {};
  if (!file || !row) return false;
  const above = view.items().findLast((item, at) => at < index && item.row !== undefined && item.file === file);
  const below = view.items().find((item, at) => at > index && item.row !== undefined && item.file === file);
  const growsUp = below !== undefined && (!above || index - first < (last - first) / 4);
  // The screen stays where it is, unless the new lines would be off it.
  view.scroll(0);
  document?.repository?.expand(file, row, growsUp ? "up" : "down");
  if (growsUp) view.jump(below, { isCentred: true });
  else if (index > (first + last) / 2) view.jump(above, { isCentred: true });
  return true;
}

/** The rows on screen stay in view. Returns false if the file has no gap. */
export function expandFile(contents: Contents, view: Viewport, header: FileItem): boolean {
  const { document, file } = header;
  if (!file.pending && !file.rows.some(({ hidden }) => hidden)) return false;
  const reading = view.ahead().find((item) => item.file === file && item.row && !isGap(item));
  contents.foldFile(header, false);
  document.repository?.expandFile(file);
  view.jump(reading ?? header, { margin: reading ? MARGIN : 0 });
  return true;
}
