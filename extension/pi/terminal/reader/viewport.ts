// The part of the documents that is on screen. Only that part is wrapped, so a long document scrolls quickly.
import type { Contents } from "./contents.ts";
import { type Item, indexIn, isInFold } from "./item.ts";
import type { Progress } from "./progress.ts";

export interface Jump {
  /** Goes to the item's first line that holds what is looked for. */
  holds?: (line: string) => boolean;
  /** How many lines to show above it. A short screen shows fewer. */
  margin?: number;
  /** Puts it in the middle of the screen. */
  isCentred?: boolean;
}

export interface Viewport {
  items(): Item[];
  /** The index of the item that keys act on: the one last jumped to or picked, or after scrolling the one at the top. */
  here(): number;
  /** The item that was jumped to or picked, which need not be at the top. */
  target(): Item | undefined;
  /** The items from `here` to the bottom of the screen. */
  ahead(): Item[];
  /** The indexes of the first and the last item on screen. */
  onScreen(): { first: number; last: number };
  /** Whether a drawing on screen is wider than the terminal. */
  readonly cut: boolean;
  scroll(lines: number): void;
  pan(columns: number): void;
  /** Scrolls to the item, and unfolds its file if the fold hides the item. */
  jump(item: Item | undefined, how?: Jump): void;
  toEdge(edge: "home" | "end"): void;
  /** Scrolls just far enough to show the item at `index`, on a screen of `height` lines. */
  reveal(index: number, height?: number): void;
  /** `gutter` gives the `gutterWidth` columns before each line of an item. */
  render(width: number, height: number, gutter: (item: Item, index: number, line: number) => string): string[];
}

/** A file loads once it is this near to the screen. */
const NEAR_ITEMS = 8;

/** One drawn line: the index of its item, and its index among that item's lines. */
interface Position {
  index: number;
  line: number;
}

/** Moves by lines, and stops at either end. Only the items that are passed are measured, since that wraps their text. */
function moved({ index, line }: Position, by: number, count: number, heightOf: (index: number) => number): Position {
  let at = Math.min(index, count - 1);
  let offset = line + by;
  while (offset < 0 && at > 0) offset += heightOf(--at);
  while (at < count - 1 && offset >= heightOf(at)) offset -= heightOf(at++);
  return { index: at, line: Math.max(0, Math.min(offset, heightOf(at) - 1)) };
}

function isBefore(a: Position, b: Position): boolean {
  return a.index < b.index || (a.index === b.index && a.line < b.line);
}

export function createViewport(contents: Contents, progress: Progress, gutterWidth: number): Viewport {
  let known: Item[] = [];
  let top: Position = { index: 0, line: 0 };
  let target: Item | undefined;
  let size = { width: 78, height: 10 };
  /** How many columns a wide drawing is moved sideways, and the most that any drawing on screen can be. */
  let offset = 0;
  let widest = 0;
  /** Makes the last jump again, for as long as the user has not moved since. Files that load would push its aim away. */
  let jumpAgain: (() => void) | undefined;
  let reviews = contents.reviews();

  /** The same text stays at the top when a comment or a fold changes the items above it. */
  function items(): Item[] {
    const now = contents.shown();
    if (now === known) return now;
    const atTop = known[top.index];
    if (atTop) top = { ...top, index: indexIn(now, atTop) };
    target &&= now[indexIn(now, target)];
    known = now;
    const hasLoaded = contents.reviews().some((review, at) => review !== reviews[at]);
    reviews = contents.reviews();
    if (hasLoaded) jumpAgain?.();
    return now;
  }

  const lines = (index: number): readonly string[] => known[index]?.render(size.width - gutterWidth, offset) ?? [];
  const from = (start: Position, by: number): Position =>
    moved(start, by, known.length, (index) => lines(index).length);
  const endOf = (index: number): Position => ({ index, line: lines(index).length - 1 });

  /** Puts `wanted` at the top, or an earlier line if the text would otherwise end above the bottom of the screen. */
  function moveTo(wanted: Position): void {
    const fills = isBefore(from(wanted, size.height - 1), from(wanted, size.height));
    top = fills ? from(wanted, 0) : from(endOf(known.length - 1), 1 - size.height);
  }

  /** Scrolling waits at a file that is loading, so that none is passed unseen. */
  function beforePending(wanted: Position): Position {
    if (wanted.index < top.index) {
      const pending = known.slice(wanted.index, top.index + 1).findLastIndex(({ kind }) => kind === "pending");
      return pending < 0 ? wanted : { index: wanted.index + pending, line: 0 };
    }
    const pending = known.slice(top.index + 1, wanted.index + 1).findIndex(({ kind }) => kind === "pending");
    return pending < 0 ? wanted : { index: top.index + pending, line: 0 };
  }

  function onScreen(): { first: number; last: number } {
    items();
    return { first: top.index, last: from(top, size.height - 1).index };
  }

  function here(): number {
    const now = items();
    return target ? indexIn(now, target) : top.index;
  }

  return {
    items,
    here,
    target: () => (items().length > 0 ? target : undefined),
    onScreen,
    ahead: () => items().slice(here(), onScreen().last + 1),
    get cut(): boolean {
      return widest > 0;
    },
    scroll(by) {
      items();
      target = undefined;
      jumpAgain = undefined;
      moveTo(beforePending(from(top, by)));
    },
    pan(by) {
      offset = Math.max(0, Math.min(offset + by, widest));
    },
    jump(item, { holds, margin = 0, isCentred } = {}) {
      if (!item) return;
      if (isInFold(item) || item.thread) contents.foldFile(item, false);
      jumpAgain = undefined;
      target = items()[indexIn(items(), item)];
      jumpAgain = () => {
        const index = indexIn(known, target ?? item);
        const line = holds ? Math.max(0, lines(index).findIndex(holds)) : 0;
        moveTo(from({ index, line }, -(isCentred ? size.height >> 1 : Math.min(margin, size.height >> 2))));
      };
      jumpAgain();
    },
    toEdge(edge) {
      items();
      target = undefined;
      jumpAgain = () => moveTo(edge === "home" ? { index: 0, line: 0 } : endOf(known.length - 1));
      jumpAgain();
    },
    reveal(index, height = size.height) {
      target = items()[index];
      jumpAgain = undefined;
      const lowest = from(endOf(index), 1 - height);
      if (isBefore(top, lowest)) top = lowest;
      if (isBefore({ index, line: 0 }, top)) top = { index, line: 0 };
    },
    render(width, height, gutter) {
      size = { width, height };
      items();
      moveTo(top);
      const drawn: string[] = [];
      let index = top.index;
      widest = 0;
      for (let item = known[index]; item && drawn.length < height; item = known[++index]) {
        widest = Math.max(widest, item.maxOffset?.(width - gutterWidth) ?? 0);
        const start = index === top.index ? top.line : 0;
        for (const [nth, line] of lines(index)
          .slice(start, start + height + 1)
          .entries())
          drawn.push(line.trim() || start + nth === 0 ? gutter(item, index, nth) + line : "");
      }
      if (widest === 0) offset = 0;
      const next = drawn.length > height ? index - 1 : index;
      progress.note(known.slice(top.index, next), known[next]);
      contents.load(known.slice(Math.max(0, top.index - NEAR_ITEMS), index + NEAR_ITEMS));
      return drawn.slice(0, height);
    },
  };
}
