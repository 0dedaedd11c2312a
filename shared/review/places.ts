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
