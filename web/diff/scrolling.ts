// Scrolls to a file or a line of the diff, which may first have to be loaded and drawn.
import { type DiffFile, fileAt, partAt } from "../../shared/review/diff.ts";
import { type Direction, nextChange, nextStop } from "../../shared/review/moves.ts";
import { blockAt } from "../../shared/review/places.ts";
import { anchorAt } from "./anchor.ts";
import { drawNear } from "./lazy.tsx";
import type { DiffState } from "./state.ts";

/** The page's top bar, under which the document's bar sticks. */
const TOP_BAR_PX = 48;
/** The tallest that a file's header is on one line. */
export const HEADER_PX = 46;

export function barOf({ body }: DiffState): HTMLElement | null | undefined {
  return body.current?.parentElement?.querySelector<HTMLElement>(".document-bar");
}

/** The distance from the top of the window at which a file's header sticks. */
export function edgeOf(diff: DiffState): number {
  return TOP_BAR_PX + (barOf(diff)?.offsetHeight ?? 0);
}

/** Call this when a focused control is hidden. Otherwise nothing has the focus, and keys would reach the answer. */
export function focusFiles({ body }: DiffState): void {
  body.current?.focus({ preventScroll: true });
}

export const lineOfElement = (element: HTMLElement): number => Number(element.dataset.line);

export function drawnSections({ body }: DiffState): HTMLElement[] {
  return [...(body.current?.querySelectorAll<HTMLElement>(".diff-file") ?? [])];
}

export function sectionAt({ body }: DiffState, line: number): HTMLElement | undefined {
  return body.current?.querySelector<HTMLElement>(`.diff-file[data-line="${line}"]`) ?? undefined;
}

/** The first of these elements, which stand one under another, that reaches below this height in the window. */
export function firstBelow(elements: HTMLElement[], top: number): HTMLElement | undefined {
  let from = 0;
  let to = elements.length;
  while (from < to) {
    const middle = (from + to) >> 1;
    if ((elements[middle]?.getBoundingClientRect().bottom ?? 0) > top) to = middle;
    else from = middle + 1;
  }
  return elements[from];
}

/** The first row that shows under the current file's header. */
export function topRow(diff: DiffState): HTMLElement | undefined {
  const rows = sectionAt(diff, diff.current.peek())?.querySelectorAll<HTMLElement>(".is-near .diff-row") ?? [];
  const top = edgeOf(diff) + HEADER_PX;
  return [...rows].find((row) => !row.closest("[hidden]") && row.getBoundingClientRect().bottom > top);
}

/** The top row, or the current file while its start shows. */
export function topElement(diff: DiffState): HTMLElement | undefined {
  const section = sectionAt(diff, diff.current.peek());
  const isScrolledInto = section && section.getBoundingClientRect().top < edgeOf(diff) - HEADER_PX;
  return (isScrolledInto && topRow(diff)) || section;
}

/** Preact draws in a microtask, which a change of a signal has queued before this one. */
export const redrawn = (): Promise<void> => Promise.resolve();

/** Loads and draws what is at this line, and gives the row, the file or the block of text that holds it. */
export async function drawLine(diff: DiffState, line: number): Promise<HTMLElement | undefined> {
  const part = partAt(diff.review.peek().version.parts, line);
  if (part?.type === "file" && !part.rows[0] && line > part.line) await diff.view?.load([part]);
  const { rows = [] } = fileAt(diff.review.peek().version.parts, line) ?? {};
  // The line may be hidden now, as after a reload that follows an expansion.
  diff.target.value = rows[0] && line >= rows[0].line ? (rows.find((row) => row.line >= line)?.line ?? line) : line;
  await redrawn();
  const drawn = [...(diff.body.current?.querySelectorAll<HTMLElement>("[data-line]") ?? [])];
  return blockAt(drawn, diff.target.peek(), lineOfElement);
}

/** Draws the nearest of these lines in a direction. The user is at the line that they last went to, while that shows. */
export function drawNext(diff: DiffState, lines: number[], direction: Direction): Promise<HTMLElement | undefined> {
  const target = diff.target.peek();
  const box = diff.body.current?.querySelector(`[data-line="${target}"]:not(.is-context)`)?.getBoundingClientRect();
  const isAtTarget = lines.includes(target) && box && box.top > 0 && box.top < innerHeight;
  const top = topElement(diff);
  const here = isAtTarget ? target : (top ? lineOfElement(top) : 0) - 0.5;
  return drawLine(diff, nextChange(lines, direction, (line) => line - here) ?? target);
}

/** Runs `scroll` twice, since what the first scroll brings near is then drawn, and may move the element. */
export async function jumpTo(element: Element, scroll: () => void): Promise<void> {
  scroll();
  drawNear();
  await redrawn();
  scroll();
  anchorAt(element);
}

/** Scrolls so that the element starts this far below the bar. By default a file's top border is just under the bar. */
export function alignTo(diff: DiffState, element: Element | undefined, offset = -1): void {
  if (element) void jumpTo(element, () => scrollBy(0, element.getBoundingClientRect().top - edgeOf(diff) - offset));
}

export async function goTo(diff: DiffState, file: DiffFile | undefined): Promise<void> {
  if (!file) return;
  if (diff.tree.value === "over") diff.wantsTree.value = undefined;
  diff.current.value = file.line;
  diff.target.value = file.line;
  focusFiles(diff);
  await redrawn();
  alignTo(diff, sectionAt(diff, file.line));
}

export function goBy(diff: DiffState, direction: Direction): void {
  const files = diff.files.value;
  const here = diff.current.value;
  const next = nextStop(files, direction, ({ line }) => line - here);
  void goTo(diff, next ?? files.find(({ line }) => line === here));
}

/** Call this before a file folds. If the user has scrolled into the file, its header would otherwise leave the screen. */
export function keepHeader(diff: DiffState, file: DiffFile): void {
  const section = sectionAt(diff, file.line);
  if (section && section.getBoundingClientRect().top < edgeOf(diff)) alignTo(diff, section);
}
