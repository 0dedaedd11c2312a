// What the reader scrolls through: the documents' blocks, each followed by its comments.
import type { Document } from "../../../../shared/ask/documents.ts";
import { type AskDrafts, sortedComments } from "../../../../shared/ask/draft.ts";
import type { Comment } from "../../../../shared/ask/schema.ts";
import { excerpt } from "../../../../shared/text/excerpt.ts";
import { type Block, hang, type TextLayout } from "../kit/text-layout.ts";

export interface Passage {
  document: Document;
  block: Block;
  /** Set if this is a comment on the block, and not the block itself. */
  comment?: [id: string, comment: Comment];
  commented: boolean;
}

/** A place in the passages, by line. */
export interface Position {
  index: number;
  line: number;
}

const SHOWN_COMMENT = 1000;

export function passagesOf(documents: Document[], comments: AskDrafts["comments"], layout: TextLayout): Passage[] {
  return documents.flatMap((document) => {
    const blocks = layout.document({ ...document, parts: undefined }).parts.filter((part) => "render" in part);
    const left = sortedComments(comments).filter(([, { source }]) => source === document.source);
    return blocks.flatMap((block, at) => {
      const next = left.findIndex(([, { line }]) => line >= (blocks[at + 1]?.line ?? Number.POSITIVE_INFINITY));
      const own = left.splice(0, next < 0 ? left.length : next);
      const commented = own.length > 0;
      return [{ document, block, commented }, ...own.map((comment) => ({ document, block, comment, commented }))];
    });
  });
}

export function linesOf(
  { block, comment }: Passage,
  width: number,
  offset: number,
  { theme }: TextLayout,
): readonly string[] {
  return comment
    ? hang(theme.fg("accent", "↳ "), theme.fg("accent", excerpt(comment[1].text, SHOWN_COMMENT)), width)
    : block.render(width, offset);
}

/** Moves by lines, through passages whose heights are only found as they are passed. Stops at either end. */
export function moved(
  { index, line }: Position,
  by: number,
  count: number,
  heightOf: (index: number) => number,
): Position {
  let [at, offset] = [Math.min(index, count - 1), line + by];
  while (offset < 0 && at > 0) offset += heightOf(--at);
  while (at < count - 1 && offset >= heightOf(at)) offset -= heightOf(at++);
  return { index: at, line: Math.max(0, Math.min(offset, heightOf(at) - 1)) };
}

export function isBefore(a: Position, b: Position): boolean {
  return a.index < b.index || (a.index === b.index && a.line < b.line);
}
