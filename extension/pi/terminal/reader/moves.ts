// The reader's jumps: to a section, a file, a change or a thread, and on from a file that is marked Viewed.
import { fileAfterViewing } from "../../../../shared/review/file-state.ts";
import { type Direction, type Move, nextChange, nextStop } from "../../../../shared/review/moves.ts";
import { openThreads } from "../../../../shared/review/threads/shown.ts";
import { markViewed } from "../../../../shared/steps/commenting.ts";
import type { Controller } from "../../../../shared/steps/controller.ts";
import { type Contents, type FileItem, isInFile } from "./contents.ts";
import { expandFile, expandGap } from "./expanding.ts";
import { type Item, indexIn } from "./item.ts";
import type { Viewport } from "./viewport.ts";

/** The lines shown above a change or a thread, so that a thread is seen with its passage. */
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

function toStop(view: Viewport, stops: Item[], direction: Direction): void {
  const here = view.items()[view.here()];
  // A stop that the user has only scrolled to has not been visited yet.
  const isUnvisited = direction > 0 && !view.target() && here && stops.includes(here);
  const next = isUnvisited ? here : nextChange(stops, direction, offsetIn(view));
  view.jump(next, { margin: next?.kind === "header" ? 0 : MARGIN });
}

/** The rows of a folded file are not in the view, so such a file has one stop, at its header. */
function toChange(contents: Contents, view: Viewport, direction: Direction): void {
  contents.isClean = false;
  const stops = view.items().filter(({ stop }) => stop);
  toStop(view, stops, direction);
}

export function openThreadItems(view: Viewport): Item[] {
  return view.items().filter(({ thread }) => thread && openThreads([thread]).length > 0);
}

/** Once no thread is open, the key goes through the others, so that they can be opened again. */
function toThread(view: Viewport, direction: Direction): void {
  const open = openThreadItems(view);
  toStop(view, open.length > 0 ? open : view.items().filter(({ thread }) => thread), direction);
}

/** The header of the file that the user is in, or else of the first file on screen. */
export function currentFile(contents: Contents, view: Viewport): FileItem | undefined {
  const inFile = view.ahead().find(isInFile);
  return inFile && contents.headers().find(({ file }) => file === inFile.file);
}

/** What the fold key acts on: the thread that the user has gone to, a list above the document, or else the file. */
export function foldAtHand(contents: Contents, view: Viewport): { item: Item; isFolded: boolean } | undefined {
  const item = view
    .ahead()
    .find((each) => each.isFolded !== undefined && (each.kind === "remark" || each === view.target()));
  if (item) return { item, isFolded: item.isFolded === true };
  const header = currentFile(contents, view);
  return header && { item: header, isFolded: contents.stateOf(header).folded };
}

function toggleFold(contents: Contents, view: Viewport): void {
  const fold = foldAtHand(contents, view);
  if (!fold) return;
  const { item, isFolded } = fold;
  if (item.kind === "header") contents.foldFile(item, !isFolded);
  else contents.foldItem(item, !isFolded);
  view.jump(item, { margin: item.kind === "header" ? 0 : MARGIN });
}

function toggleViewed(contents: Contents, view: Viewport, controller: Controller): void {
  const header = currentFile(contents, view);
  if (!header) return;
  const isViewed = (item: FileItem): boolean => contents.stateOf(item).viewed;
  const wasViewed = isViewed(header);
  controller.dispatch(markViewed(header.document.review, header.file, !wasViewed));
  if (wasViewed) view.jump(header);
  else view.jump(fileAfterViewing(contents.headers(), header, isViewed), { margin: 1 });
}

/** A file has other rows after the switch, so the user goes to its header, or to that of the next file that is listed. */
async function toggleSince(contents: Contents, view: Viewport): Promise<void> {
  const repository = contents.documents.at(-1)?.repository;
  if (!repository) return;
  const line = view.items()[view.here()]?.file?.line;
  await repository.switchTo({ since: !repository.options.since });
  if (line) view.jump(contents.headers().find((header) => header.line >= line) ?? contents.headers().at(-1));
}

export function createMoves(contents: Contents, view: Viewport, controller: Controller): Record<Move, () => void> {
  function expandWith(expand: typeof expandGap): void {
    const header = currentFile(contents, view);
    if (header?.file.error) contents.watch(header.document.repository?.load([header.file]));
    else if (!header || !expand(contents, view, header))
      controller.dispatch({ type: "tell", hint: "This file has no more lines to show." });
  }

  return {
    nextFile: () => toFile(contents, view, 1),
    previousFile: () => toFile(contents, view, -1),
    viewed: () => toggleViewed(contents, view, controller),
    fold: () => toggleFold(contents, view),
    nextChange: () => toChange(contents, view, 1),
    previousChange: () => toChange(contents, view, -1),
    nextThread: () => toThread(view, 1),
    previousThread: () => toThread(view, -1),
    clean() {
      contents.isClean = !contents.isClean;
    },
    since: () => contents.watch(toggleSince(contents, view)),
    expand: () => expandWith(expandGap),
    expandFile: () => expandWith(expandFile),
  };
}
