import type { Document } from "../../../shared/ask/documents.ts";
import { describeUnchanged } from "../../../shared/diff/round.ts";
import { excerpt } from "../../../shared/text/excerpt.ts";

/** What announces a later round. `hasOther`: the ask has a second document, so this one is named. */
export function roundLines({ name, round }: Document, summary: string | undefined, hasOther: boolean): string[] {
  if (!round || !summary) return [];
  const ignored = round.comments.some(({ changed }) => !changed) ? ` ${describeUnchanged(round)}.` : "";
  return [`${summary}${hasOther ? ` (${excerpt(name, 40)})` : ""}.${ignored}`];
}
