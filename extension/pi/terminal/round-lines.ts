import type { Review } from "../../../shared/review/review.ts";
import { describeIgnored, describeOpen, type ShownThread } from "../../../shared/review/threads/shown.ts";
import { excerpt } from "../../../shared/text/excerpt.ts";

/**
 * What announces a later round and its threads. It is empty for a first round. `hasOther`: the ask has a second
 * document, so this one is named.
 */
export function roundLine(
  { subject }: Review,
  summary: string | undefined,
  threads: ShownThread[],
  hasOther: boolean,
): string {
  const [first, ...others] = [summary, describeOpen(threads), describeIgnored(threads)].filter(Boolean);
  if (!first) return "";
  const name = hasOther ? ` (${excerpt(subject.name, 40)})` : "";
  return [first + name, ...others].map((sentence) => `${sentence}.`).join(" ");
}
