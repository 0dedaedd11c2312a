// The reader's jumps: to a section, a file or a change, and on from a file that is marked Viewed.
import { fileAfterViewing } from "../../../../shared/review/file-state.ts";
import { type Direction, type Move, nextChange, nextStop } from "../../../../shared/review/moves.ts";
import { markViewed } from "../../../../shared/steps/commenting.ts";
import type { Controller } from "../../../../shared/steps/controller.ts";
import { type Contents, type FileItem, isInFile } from "./contents.ts";
import { type Item, indexIn } from "./item.ts";
import type { Viewport } from "./viewport.ts";

/** The lines shown above a change, so that an earlier comment is seen with its passage. */
const MARGIN = 4;

/** Tells how many items below the user an item is. The number is negative for an item above. */
function offsetIn(view: Viewport): (item: Item) => number {
  const items = view.items();
  const here = view.here();
  return (item) => indexIn(items, item) - here;
}

export function toSection(view: Viewport, direction: Direction): void {
  const sections = view.items().filter(({ heading, kind }) => heading ?? kind === "header");
  const section = nextStop(sections, direction, offsetIn(view));
  if (section) view.jump(section);
  else view.toEdge(direction > 0 ? "end" : "home");
}

function toFile(contents: Contents, view: Viewport, direction: Direction): void {
  view.jump(nextStop(contents.headers(), direction, offsetIn(view)));
}

/** The rows of a folded file are not in the view, so such a file has one stop, at its header. */
function toChange(view: Viewport, direction: Direction): void {
  const stops = view.items().filter(({ stop }) => stop);
  const here = view.items()[view.here()];
  // A change that the user has only scrolled to has not been visited yet.
  const isUnvisited = direction > 0 && !view.target() && here?.stop;
  const next = isUnvisited ? here : nextChange(stops, direction, offsetIn(view));
  view.jump(next, { margin: next?.kind === "header" ? 0 : MARGIN });
}

/** The header of the file that the user is in, or else of the first file on screen. */
export function currentFile(contents: Contents, view: Viewport): FileItem | undefined {
  const inFile = view.ahead().find(isInFile);
  return inFile && contents.headers().find(({ file }) => file === inFile.file);
}

function toggleFold(contents: Contents, view: Viewport): void {
  const header = currentFile(contents, view);
  if (header) contents.fold(header, !contents.stateOf(header.review, header.file).folded);
  view.jump(header);
}

function toggleViewed(contents: Contents, view: Viewport, controller: Controller): void {
  const header = currentFile(contents, view);
  if (!header) return;
  const isViewed = ({ review, file }: FileItem): boolean => contents.stateOf(review, file).viewed;
  const wasViewed = isViewed(header);
  controller.dispatch(markViewed(header.review, header.file, !wasViewed));
  if (wasViewed) view.jump(header);
  else view.jump(fileAfterViewing(contents.headers(), header, isViewed), { margin: 1 });
}

export function createMoves(
  contents: Contents,
  view: Viewport,
  controller: Controller,
): Partial<Record<Move, () => void>> {
  return {
    nextFile: () => toFile(contents, view, 1),
    previousFile: () => toFile(contents, view, -1),
    viewed: () => toggleViewed(contents, view, controller),
    fold: () => toggleFold(contents, view),
    nextChange: () => toChange(view, 1),
    previousChange: () => toChange(view, -1),
  };
}
