// Where the user is in a diff. A distance in pixels would not do: the parts that are not drawn have guessed heights, and
// each change of layout moves every row.
import { useLayoutEffect } from "preact/hooks";
import type { DiffFile, DiffRow } from "../../shared/review/diff.ts";
import type { ViewOptions } from "../../shared/review/repository/view.ts";
import type { PageAsk } from "../asks/page-ask.ts";
import { forgetScrollPosition } from "../input/use-scroll-position.ts";
import { holdStill } from "./anchor.ts";
import { drawNear, NEAR_PX } from "./lazy.tsx";
import {
  alignTo,
  barOf,
  drawLine,
  drawnSections,
  edgeOf,
  firstBelow,
  HEADER_PX,
  lineOfElement,
  sectionAt,
  topElement,
  topRow,
} from "./scrolling.ts";
import type { DiffState } from "./state.ts";

interface Position {
  /** The line of the file's header. */
  file: number;
  /** The top row's numbers, which mean the same under all of a view's options. Unset while the file's start shows. */
  row?: Pick<DiffRow, "old" | "new">;
  /** How far below the bar the row or the file starts. */
  offset: number;
}

/** Undefined while the user is above the files. */
function positionIn(diff: DiffState): Position | undefined {
  const edge = edgeOf(diff);
  const file = diff.current.peek();
  const top = sectionAt(diff, file)?.getBoundingClientRect().top;
  if (top === undefined || (top > edge && file === diff.files.peek()[0]?.line)) return undefined;
  const element = top < edge - HEADER_PX ? topRow(diff) : undefined;
  const rows = diff.files.peek().find(({ line }) => line === file)?.rows ?? [];
  const row = element && rows.find(({ line, old, new: next }) => line >= lineOfElement(element) && (old ?? next));
  if (!element || !row) return { file, offset: top - edge };
  // A hunk's own row has no numbers, so the row under it stands in.
  const { top: rowTop, bottom } = element.getBoundingClientRect();
  const offset = (row.line === lineOfElement(element) ? rowTop : bottom) - edge;
  return { file, row: { old: row.old, new: row.new }, offset };
}

async function returnTo(diff: DiffState, position: Position | undefined): Promise<void> {
  if (!position) return;
  // A file that is not listed any more gives way to the next one.
  const listed = (): DiffFile | undefined =>
    diff.files.peek().find(({ line }) => line >= position.file) ?? diff.files.peek().at(-1);
  const first = listed();
  if (!first) return;
  const isSameFile = first.line === position.file && !diff.folded.peek().has(first.line);
  diff.current.value = first.line;
  if (isSameFile && position.row && first.pending) await diff.view?.load([first]);
  const side = position.row?.new === undefined ? "old" : "new";
  const number = (isSameFile && position.row?.[side]) || Number.POSITIVE_INFINITY;
  const row = listed()?.rows.find((each) => (each[side] ?? 0) >= number);
  const element = await drawLine(diff, (row ?? first).line);
  const offset = row ? position.offset : Math.max(-1, position.offset - (position.row ? HEADER_PX : 0));
  alignTo(diff, element, offset);
}

/** Keeps the top row where it is across a change of layout or of the view's options. */
export async function keepingPlace(diff: DiffState, change: () => unknown): Promise<void> {
  const position = positionIn(diff);
  await change();
  await returnTo(diff, position);
  remember(diff);
}

/** Makes the file at the top of the screen the current one. */
function followScroll(diff: DiffState): void {
  const edge = edgeOf(diff);
  // The last files cannot reach the top, so the one that the user went to stays current.
  const atEnd = scrollY + innerHeight >= document.documentElement.scrollHeight - 1;
  if (atEnd && (sectionAt(diff, diff.current.peek())?.getBoundingClientRect().top ?? 0) >= edge - 2) return;
  const sections = drawnSections(diff);
  const section = firstBelow(sections, edge + HEADER_PX / 2) ?? sections.at(-1);
  if (section) diff.current.value = lineOfElement(section);
}

interface Remembered {
  position?: Position;
  options: ViewOptions;
  sideBySide?: boolean;
}

/** The names under which the tab's history entry remembers each diff on screen, for after a reload. */
const names = new WeakMap<DiffState, string>();
const positions = new WeakMap<DiffState, Position | undefined>();

function remember(diff: DiffState): void {
  const name = names.get(diff);
  if (!name || !diff.body.current) return;
  const position = positionIn(diff);
  positions.set(diff, position);
  const remembered: Remembered = { position, options: diff.options.peek(), sideBySide: diff.wantsSideBySide.peek() };
  history.replaceState({ ...history.state, [name]: remembered }, "");
}

async function restore(diff: DiffState, ask: PageAsk): Promise<void> {
  const name = `diff ${ask.snapshot.id} ${diff.review.peek().subject.source}`;
  const saved: Remembered | undefined = names.has(diff) ? undefined : history.state?.[name];
  names.set(diff, name);
  const position = saved?.position ?? positions.get(diff);
  if (position) forgetScrollPosition(ask);
  if (saved) diff.wantsSideBySide.value = saved.sideBySide;
  await (saved && diff.view?.switchTo(saved.options));
  await returnTo(diff, position);
}

/** The width of one character of code. */
function columnWidth(bar: HTMLElement): number {
  const probe = bar.appendChild(Object.assign(document.createElement("span"), { className: "diff-ruler" }));
  const { width } = probe.getBoundingClientRect();
  probe.remove();
  return width / 100;
}

/** The time after the last scroll by which the parts that it brought near have been drawn. */
const REST_MS = 150;

/** Keeps the measures, the current file and the remembered position up to date, and returns to that position at first. */
export function usePosition(diff: DiffState, ask: PageAsk): void {
  useLayoutEffect(() => {
    const bar = barOf(diff);
    const body = diff.body.current;
    if (!bar || !body) return undefined;
    const measure = (): void => {
      diff.measures.value = { width: bar.offsetWidth, column: columnWidth(bar) };
    };
    const isResized = (): boolean => bar.offsetWidth !== diff.measures.peek().width;
    measure();
    void restore(diff, ask);

    const observer = new ResizeObserver(() => {
      // The stylesheet needs to know where headers stick.
      bar.parentElement?.style.setProperty("--bars", `${edgeOf(diff)}px`);
      if (!isResized()) return;
      // At another width every line wraps anew, and browsers then lose the place.
      requestAnimationFrame(() => {
        measure();
        void returnTo(diff, positions.get(diff));
      });
    });
    observer.observe(bar);

    let resting: ReturnType<typeof setTimeout> | undefined;
    let lastTop = scrollY;
    function onScroll(): void {
      if (isResized()) return;
      if (Math.abs(scrollY - lastTop) > NEAR_PX) drawNear();
      lastTop = scrollY;
      followScroll(diff);
      clearTimeout(resting);
      resting = setTimeout(() => {
        followScroll(diff);
        remember(diff);
      }, REST_MS);
    }
    addEventListener("scroll", onScroll);
    const letGo = holdStill(body, () => topElement(diff));
    return () => {
      letGo();
      observer.disconnect();
      clearTimeout(resting);
      removeEventListener("scroll", onScroll);
    };
  }, []);
}
