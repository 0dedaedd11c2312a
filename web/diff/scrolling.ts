// Which file the user is at, and the ways to another.
import { useLayoutEffect } from "preact/hooks";
import type { DiffFile } from "../../shared/diff/model.ts";
import type { DiffReview } from "./review.ts";

/** The page's top bar, under which the document's bar sticks. */
const TOP_BAR_PX = 48;
/** The tallest that a file's header is on one line. */
const HEADER_PX = 46;

function barOf({ body }: DiffReview): HTMLElement | null | undefined {
  return body.current?.parentElement?.querySelector<HTMLElement>(".document-bar");
}

/** Where a file's header sticks. */
function edgeOf(review: DiffReview): number {
  return TOP_BAR_PX + (barOf(review)?.offsetHeight ?? 0);
}

/** With the focus on nothing, keys would reach the answer. So whatever hides a focused control calls this. */
export function focusFiles({ body }: DiffReview): void {
  body.current?.focus({ preventScroll: true });
}

function toTop(review: DiffReview, file: DiffFile): void {
  const section = review.sections.get(file);
  if (section) scrollBy(0, section.getBoundingClientRect().top - edgeOf(review) + 1);
}

export function goTo(review: DiffReview, file: DiffFile | undefined): void {
  if (!file) return;
  if (review.layout.value.tree === "over") review.wantsTree.value = undefined;
  review.current.value = file;
  focusFiles(review);
  toTop(review, file);
}

export function goBy(review: DiffReview, by: 1 | -1): void {
  const { files, current } = review;
  goTo(review, files[files.indexOf(current.value as DiffFile) + by] ?? current.value);
}

/** Before a file folds: a header that is stuck would otherwise vanish upwards with its rows. */
export function keepHeader(review: DiffReview, file: DiffFile): void {
  const section = review.sections.get(file);
  if (section && section.getBoundingClientRect().top < edgeOf(review)) toTop(review, file);
}

/** Keeps the top row where it is across a change of layout. */
export function keepingPlace(review: DiffReview, change: () => void): void {
  const { right = 0 } = review.body.current?.getBoundingClientRect() ?? {};
  const row = document.elementFromPoint(right - 40, edgeOf(review) + HEADER_PX)?.closest(".diff-run, [data-line]");
  const top = row?.getBoundingClientRect().top ?? 0;
  change();
  if (row) requestAnimationFrame(() => scrollBy(0, row.getBoundingClientRect().top - top));
}

/** Keeps the review's width and current file true, and tells the stylesheet where headers stick. */
export function useMeasures(review: DiffReview): void {
  useLayoutEffect(() => {
    const { files, sections, current, width } = review;
    const bar = barOf(review);
    const boxOf = (file?: DiffFile): DOMRect | undefined => file && sections.get(file)?.getBoundingClientRect();
    /** The share of the current file that is scrolled past, or -1 above the files. */
    let past = -1;

    const observer = new ResizeObserver(() => {
      bar?.parentElement?.style.setProperty("--bars", `${edgeOf(review)}px`);
      if (!bar || bar.offsetWidth === width.value) return;
      width.value = bar.offsetWidth;
      // At another width every line wraps anew, and browsers then lose the place.
      const [file, share] = [current.value, past];
      requestAnimationFrame(() => {
        const box = boxOf(file);
        if (box && share >= 0 && share <= 1) scrollBy(0, box.top + share * box.height - edgeOf(review));
      });
    });
    if (bar) observer.observe(bar);

    function follow(): void {
      if (bar?.offsetWidth !== width.value) return;
      const edge = edgeOf(review);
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
