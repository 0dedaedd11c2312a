// The reader's jumps: to a section, a file or a change, and on from a file that is marked Viewed.
import { viewedId } from "../../../../shared/ask/documents.ts";
import type { Controller } from "../../../../shared/steps/controller.ts";
import { type Contents, type FileItem, isInFile } from "./contents.ts";
import { type Item, indexIn } from "./item.ts";
import type { Viewport } from "./viewport.ts";

/** The lines shown above a change, so that an earlier comment is seen with its passage. */
const MARGIN = 4;

/** The nearest item of `items` after or before the one that the user is at. */
function nearest(view: Viewport, items: Item[], by: 1 | -1, wanted: (item: Item) => unknown): Item | undefined {
  const here = view.items()[view.here()];
  const at = here ? indexIn(items, here) : 0;
  return by > 0 ? items.slice(at + 1).find(wanted) : items.slice(0, at).findLast(wanted);
}

export function toSection(view: Viewport, by: 1 | -1): void {
  const section = nearest(view, view.items(), by, ({ heading, kind }) => heading ?? kind === "header");
  if (section) view.jump(section);
  else view.toEdge(by > 0 ? "end" : "home");
}

export function toFile(view: Viewport, by: 1 | -1): void {
  view.jump(nearest(view, view.items(), by, ({ kind }) => kind === "header"));
}

/** Goes round the end. A folded file is one stop. */
export function toChange(view: Viewport, by: 1 | -1): void {
  const stops = view.items().filter(({ stop }) => stop);
  const here = view.items()[view.here()];
  const atTop = by > 0 && !view.target() && here?.stop ? here : undefined;
  const next = atTop ?? nearest(view, view.items(), by, ({ stop }) => stop) ?? stops.at(by > 0 ? 0 : -1);
  view.jump(next, { margin: next?.kind === "header" ? 0 : MARGIN });
}

/** The header of the file that the user is in, or else of the first file on screen. */
export function currentFile(contents: Contents, view: Viewport): FileItem | undefined {
  const inFile = view.ahead().find(isInFile);
  return inFile && contents.headers().find(({ file }) => file === inFile.file);
}

export function toggleFold(contents: Contents, view: Viewport): void {
  const header = currentFile(contents, view);
  if (header) contents.fold(header, !contents.stateOf(header.document, header.file).folded);
  view.jump(header);
}

/** Marking a file goes on to the next that is not Viewed. */
export function toggleViewed(contents: Contents, view: Viewport, controller: Controller): void {
  const header = currentFile(contents, view);
  if (!header) return;
  const isViewed = ({ document, file }: FileItem): boolean => contents.stateOf(document, file).viewed;
  const was = isViewed(header);
  controller.dispatch({ type: "viewed", id: viewedId(header.document, header.file), viewed: !was });
  const next = contents.headers().find((other) => other.order > header.order && !isViewed(other));
  view.jump(was ? header : (next ?? header), { margin: was ? 0 : 1 });
}
