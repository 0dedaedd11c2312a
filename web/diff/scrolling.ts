// Scrolls to a file of the diff, and follows which file the user has scrolled to.
import { useLayoutEffect } from "preact/hooks";
import type { DiffFile } from "../../shared/review/diff.ts";
import { type Direction, nextStop } from "../../shared/review/moves.ts";
import type { DiffState } from "./state.ts";

/** The page's top bar, under which the document's bar sticks. */
const TOP_BAR_PX = 48;
/** The tallest that a file's header is on one line. */
const HEADER_PX = 46;

function barOf({ body }: DiffState): HTMLElement | null | undefined {
  return body.current?.parentElement?.querySelector<HTMLElement>(".document-bar");
}

/** The distance from the top of the window at which a file's header sticks. */
function edgeOf(diff: DiffState): number {
  return TOP_BAR_PX + (barOf(diff)?.offsetHeight ?? 0);
}

/** Call this when a focused control is hidden. Otherwise nothing has the focus, and keys would reach the answer. */
export function focusFiles({ body }: DiffState): void {
  body.current?.focus({ preventScroll: true });
}

function toTop(diff: DiffState, file: DiffFile): void {
  const section = diff.sections.get(file);
  if (section) scrollBy(0, section.getBoundingClientRect().top - edgeOf(diff) + 1);
}

export function goTo(diff: DiffState, file: DiffFile | undefined): void {
  if (!file) return;
  if (diff.layout.value.tree === "over") diff.wantsTree.value = undefined;
  diff.current.value = file;
  focusFiles(diff);
  toTop(diff, file);
}

export function goBy(diff: DiffState, direction: Direction): void {
  const { files, current } = diff;
  const here = current.value ? files.indexOf(current.value) : -1;
  goTo(diff, nextStop(files, direction, (_, index) => index - here) ?? current.value);
}

/** Call this before a file folds. If the user has scrolled into the file, its header would otherwise leave the screen. */
export function keepHeader(diff: DiffState, file: DiffFile): void {
  const section = diff.sections.get(file);
  if (section && section.getBoundingClientRect().top < edgeOf(diff)) toTop(diff, file);
}

/** Keeps the top row where it is across a change of layout. */
export function keepingPlace(diff: DiffState, change: () => void): void {
  const { right = 0 } = diff.body.current?.getBoundingClientRect() ?? {};
  const row = document.elementFromPoint(right - 40, edgeOf(diff) + HEADER_PX)?.closest(".diff-run, [data-line]");
  const top = row?.getBoundingClientRect().top ?? 0;
  change();
  if (row) requestAnimationFrame(() => scrollBy(0, row.getBoundingClientRect().top - top));
}

/** Keeps `diff.width` and `diff.current` up to date, and tells the stylesheet where headers stick. */
export function useMeasures(diff: DiffState): void {
  useLayoutEffect(() => {
    const { files, sections, current, width } = diff;
    const bar = barOf(diff);
    const boxOf = (file?: DiffFile): DOMRect | undefined => file && sections.get(file)?.getBoundingClientRect();
    /** The share of the current file that is scrolled past, or -1 above the files. */
    let past = -1;

    const observer = new ResizeObserver(() => {
      bar?.parentElement?.style.setProperty("--bars", `${edgeOf(diff)}px`);
      if (!bar || bar.offsetWidth === width.value) return;
      width.value = bar.offsetWidth;
      // At another width every line wraps anew, and browsers then lose the place.
      const file = current.value;
      const share = past;
      requestAnimationFrame(() => {
        const box = boxOf(file);
        if (box && share >= 0 && share <= 1) scrollBy(0, box.top + share * box.height - edgeOf(diff));
      });
    });
    if (bar) observer.observe(bar);

    function follow(): void {
      if (bar?.offsetWidth !== width.value) return;
      const edge = edgeOf(diff);
      // The last files cannot reach the top, so the one that the user went to stays current.
      const atEnd = scrollY + innerHeight >= document.documentElement.scrollHeight - 1;
      if (!atEnd || (boxOf(current.value)?.top ?? 0) < edge - 2)
        current.value = files.find((file) => (boxOf(file)?.bottom ?? 0) > edge + HEADER_PX / 2) ?? files.at(-1);
      const box = boxOf(current.value);
      past = box && box.top < edge + HEADER_PX ? Math.max(0, edge - box.top) / box.height : -1;
    }
    addEventListener("scroll", follow);
    return () => {
      observer.disconnect();
      removeEventListener("scroll", follow);
    };
  }, []);
}
