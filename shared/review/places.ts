// How comments and Viewed marks refer to a document. The surfaces ask here, and never read those references themselves.
import { type Document, viewedId } from "../ask/documents.ts";
import type { AskDrafts } from "../ask/draft.ts";
import type { Passage } from "../ask/schema.ts";
import { type DiffFile, fileAt } from "../diff/model.ts";
import type { Action } from "../steps/actions.ts";

export function isViewed(viewed: AskDrafts["viewed"], document: Document, file: DiffFile): boolean {
  return viewed[viewedId(document, file)] === true;
}

export function markViewed(document: Document, file: DiffFile, viewed: boolean): Action {
  return { type: "viewed", id: viewedId(document, file), viewed };
}

export function isInDocument(passage: Passage, document: Document): boolean {
  return passage.source === document.source;
}

/** The file of the document's diff that holds the passage, if there is one. */
export function fileOf(passage: Passage, document: Document): DiffFile | undefined {
  return isInDocument(passage, document) ? fileAt(document.parts, passage.line) : undefined;
}

/**
 * A text that is equal for two lists of passages in the same places. It does not change while a comment is typed, so
 * a surface can use it to skip work.
 */
export function placesKey(passages: Passage[]): string {
  return passages
    .map(({ source, line, lastLine, inDiff, gone }) => [source, line, lastLine, inDiff?.side, gone])
    .join();
}

/** Lines of a document's text, as a surface's blocks and rows have them. */
export interface Lines {
  line: number;
  lastLine: number;
}

/** The lines that a passage is drawn on. `side` is set if they are rows of a diff. */
export function linesOf({ line, lastLine = line, inDiff }: Passage): Lines & { side?: "old" | "new" } {
  return { line, lastLine, side: inDiff?.side };
}

/** Whether some of the passage is on these lines of the document. */
export function touches(passage: Passage, document: Document, lines: Lines): boolean {
  const { line, lastLine } = linesOf(passage);
  return isInDocument(passage, document) && line <= lines.lastLine && lines.line <= lastLine;
}

/** Whether the passage is text that only the last round had. */
export function isOnRemovedText({ gone }: Passage): boolean {
  return gone === true;
}

/** Whether the passage is one line outside a diff. A comment that stands under such a line need not say where it is. */
export function isOnPlainLine({ lastLine, inDiff, gone }: Passage): boolean {
  return !lastLine && !inDiff && !gone;
}

/** The last block that starts at or above the line, or else the first block. `blocks` are in the document's order. */
export function blockAt<Block>(blocks: Block[], line: number, startOf: (block: Block) => number): Block | undefined {
  return blocks.findLast((block) => startOf(block) <= line) ?? blocks[0];
}

/**
 * Returns the function that finds the block under which a comment stands, which is the last block of its passage.
 * `blocksFor` gives the blocks to choose from. Each place is looked up only once, because every key typed in a comment
 * places all comments again, and a document can have thousands of blocks.
 */
export function createPlacer<Block>(
  blocksFor: (passage: Passage) => Block[],
  startOf: (block: Block) => number,
): (passage: Passage) => Block | undefined {
  const found = new Map<string, Block | undefined>();
  return (passage) => {
    const key = placesKey([passage]);
    if (!found.has(key)) found.set(key, blockAt(blocksFor(passage), linesOf(passage).lastLine, startOf));
    return found.get(key);
  };
}
