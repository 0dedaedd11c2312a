// The part of the documents that is on screen. Only that part is wrapped, so a long document scrolls quickly.
import type { Contents } from "./contents.ts";
import { type Item, indexIn } from "./item.ts";

export interface Jump {
  /** Goes to the item's first line that holds what is looked for. */
  holds?: (line: string) => boolean;
  /** How many lines to show above it. */
  margin?: number;
}

export interface Viewport {
  items(): Item[];
  /** The index of the item that keys act on: the one last jumped to or picked, or after scrolling the one at the top. */
  here(): number;
  /** The item that was jumped to or picked, which need not be at the top. */
  target(): Item | undefined;
  /** The items from `here` to the bottom of the screen. */
  ahead(): Item[];
  /** Whether a drawing on screen is wider than the terminal. */
  readonly cut: boolean;
  /** In source lines: the last line on screen, the furthest line that has been on screen, and the total. */
  progress(): { at: number; read: number; total: number };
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

export function createViewport(contents: Contents, gutterWidth: number): Viewport {
  const { reviews } = contents;
  const lengths = reviews.map(({ version }) => version.text.split("\n").length);
  const total = lengths.reduce((sum, length) => sum + length, 0);
  let known: Item[] = [];
  let top: Position = { index: 0, line: 0 };
  let target: Item | undefined;
  let size = { width: 78, height: 10 };
  /** How many columns a wide drawing is moved sideways, and the most that any drawing on screen can be. */
  let offset = 0;
  let widest = 0;
  let at = 0;
  let read = 0;

  /** The same text stays at the top when a comment or a fold changes the items above it. */
  function items(): Item[] {
    const now = contents.shown();
    const atTop = known[top.index];
    if (now !== known && atTop) top = { ...top, index: indexIn(now, atTop) };
    if (now !== known && target) target = now[indexIn(now, target)];
    known = now;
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

  function linesAbove(next: Item | undefined): number {
    const before = lengths.slice(0, next && reviews.indexOf(next.review));
    return before.reduce((sum, length) => sum + length, Math.max(0, (next?.line ?? 0) - 1));
  }

  function here(): number {
    const now = items();
    return target ? indexIn(now, target) : top.index;
  }

  return {
    items,
    here,
    target: () => (items().length > 0 ? target : undefined),
    ahead: () => items().slice(here(), from(top, size.height - 1).index + 1),
    get cut(): boolean {
      return widest > 0;
    },
    progress: () => ({ at, read, total }),
    scroll(by) {
      items();
      target = undefined;
      moveTo(from(top, by));
    },
    pan(by) {
      offset = Math.max(0, Math.min(offset + by, widest));
    },
    jump(item, { holds, margin = 0 } = {}) {
      if (!item) return;
      if (item.kind === "text") contents.fold(item, false);
      const index = indexIn(items(), item);
      target = known[index];
      moveTo(
        from(
          { index, line: holds ? Math.max(0, lines(index).findIndex(holds)) : 0 },
          -Math.min(margin, size.height >> 2),
        ),
      );
    },
    toEdge(edge) {
      const last = items().length - 1;
      target = undefined;
      moveTo(edge === "home" ? { index: 0, line: 0 } : endOf(last));
    },
    reveal(index, height = size.height) {
      target = items()[index];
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
      at = linesAbove(known[drawn.length > height ? index - 1 : index]);
      read = Math.max(read, at);
      return drawn.slice(0, height);
    },
  };
}
