// The part of the documents that is on screen. Nothing else is ever wrapped.
import type { Document } from "../../../../shared/ask/documents.ts";
import type { AskDrafts } from "../../../../shared/ask/draft.ts";
import type { TextLayout } from "../kit/text-layout.ts";
import { isBefore, linesOf, moved, type Passage, type Position, passagesOf } from "./passages.ts";

export interface Viewport {
  passages(): Passage[];
  /** The passage at the top of the screen. */
  readonly top: number;
  /** Whether a drawing on screen is wider than the terminal. */
  readonly cut: boolean;
  /** Source lines below the furthest that has been on screen, and all of them. */
  unread(): [left: number, total: number];
  scroll(lines: number): void;
  pan(columns: number): void;
  /** Puts a passage at the top: its first line, or the first that `holds` what is looked for. */
  jump(index: number, holds?: (line: string) => boolean): void;
  toEnd(): void;
  reveal(index: number): void;
  /** `picked` gets the cursor. */
  render(width: number, height: number, picked: number | undefined): string[];
}

const GUTTER = 2;

export function createViewport(
  documents: Document[],
  comments: () => AskDrafts["comments"],
  layout: TextLayout,
): Viewport {
  const lengths = documents.map(({ text }) => text.split("\n").length);
  const total = lengths.reduce((sum, length) => sum + length, 0);
  let cached: { comments: unknown; passages: Passage[] } | undefined;
  let top: Position = { index: 0, line: 0 };
  let size = { width: 78, height: 10 };
  let [offset, widest, read] = [0, 0, 0];

  function passages(): Passage[] {
    if (!cached || cached.comments !== comments())
      cached = { comments: comments(), passages: passagesOf(documents, comments(), layout) };
    return cached.passages;
  }

  function lines(index: number): readonly string[] {
    const passage = passages()[index];
    return passage ? linesOf(passage, size.width - GUTTER, offset, layout) : [];
  }

  const from = (start: Position, by: number): Position =>
    moved(start, by, passages().length, (index) => lines(index).length);
  const endOf = (index: number): Position => ({ index, line: lines(index).length - 1 });

  /** Never further down than fills the screen. */
  function moveTo(wanted: Position): void {
    const short = isBefore(from(wanted, size.height - 1), from(wanted, size.height));
    top = short ? from(wanted, 0) : from(endOf(passages().length - 1), 1 - size.height);
  }

  function noteRead(next: Passage | undefined): void {
    const before = lengths
      .slice(0, next ? documents.indexOf(next.document) : undefined)
      .reduce((sum, length) => sum + length, 0);
    read = Math.max(read, before + (next ? next.block.line - 1 : 0));
  }

  return {
    passages,
    get top(): number {
      return top.index;
    },
    get cut(): boolean {
      return widest > 0;
    },
    unread: () => [total - read, total],
    scroll: (by) => moveTo(from(top, by)),
    pan(by) {
      offset = Math.max(0, Math.min(offset + by, widest));
    },
    jump: (index, holds) => moveTo({ index, line: holds ? Math.max(0, lines(index).findIndex(holds)) : 0 }),
    toEnd: () => moveTo(endOf(passages().length - 1)),
    reveal(index) {
      const lowest = from(endOf(index), 1 - size.height);
      if (isBefore(top, lowest)) top = lowest;
      if (isBefore({ index, line: 0 }, top)) top = { index, line: 0 };
    },
    render(width, height, picked) {
      const { theme } = layout;
      size = { width, height };
      if (picked === undefined) moveTo(top);
      const drawn: string[] = [];
      let index = top.index;
      widest = 0;
      for (; index < passages().length && drawn.length < height; index++) {
        const passage = passages()[index];
        widest = Math.max(widest, passage?.block.maxOffset?.(width - GUTTER) ?? 0);
        const edge = index === picked ? theme.fg("accent", "› ") : passage?.commented ? theme.fg("accent", "▌ ") : "  ";
        const start = index === top.index ? top.line : 0;
        for (const line of lines(index).slice(start, start + height + 1)) drawn.push(line.trim() ? edge + line : "");
      }
      if (widest === 0) offset = 0;
      noteRead(passages()[drawn.length > height ? index - 1 : index]);
      return drawn.slice(0, height);
    },
  };
}
