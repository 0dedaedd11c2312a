// Counting a round's changes needs the markdown parser, so this file loads only for a later round.

import { prepareRound } from "../../../../shared/review/changes/prepare.ts";
import { type Documents, reviewsOf } from "../../../../shared/review/review.ts";

/** For each of the ask's reviews, what has changed since its last round. A first round has nothing to say. */
export async function roundSummaries(documents: Documents): Promise<(string | undefined)[]> {
  const summaries: (string | undefined)[] = [];
  for (const review of reviewsOf(documents)) summaries.push(review.round && (await prepareRound(review)).summary);
  return summaries;
}
