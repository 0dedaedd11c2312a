import type { Review } from "../../../shared/review/review.ts";
import { describeUnchanged } from "../../../shared/review/review.ts";
import { excerpt } from "../../../shared/text/excerpt.ts";

/** What announces a later round. `hasOther`: the ask has a second document, so this one is named. */
export function roundLines(
  { subject, round, threads }: Review,
  summary: string | undefined,
  hasOther: boolean,
): string[] {
  if (!round || !summary) return [];
  const ignored = threads.some(({ changed }) => !changed) ? ` ${describeUnchanged(threads)}.` : "";
  return [`${summary}${hasOther ? ` (${excerpt(subject.name, 40)})` : ""}.${ignored}`];
}
