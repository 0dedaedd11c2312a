// Counting a round's changes needs the markdown parser, so this file loads only for a later round.

import { prepareRound } from "../../../../shared/review/changes/prepare.ts";
import { type Documents, reviewsOf } from "../../../../shared/review/review.ts";
import { roundLines } from "../round-lines.ts";

export async function roundSummaries(documents: Documents): Promise<string[]> {
  const reviews = reviewsOf(documents);
  const lines: string[] = [];
  for (const review of reviews.filter(({ round }) => round))
    lines.push(...roundLines(review, (await prepareRound(review)).summary, reviews.length > 1));
  return lines;
}
