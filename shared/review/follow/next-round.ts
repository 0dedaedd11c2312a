// What a review takes along from one version to the next: its threads, and the files that are still Viewed.

import { compareLines } from "../changes/lines.ts";
import { isSameFile, pairFiles } from "../changes/pair-files.ts";
import { filesIn } from "../diff.ts";
import { viewedId } from "../places.ts";
import type { Review } from "../review.ts";
import type { SavedRound, Thread, Viewed } from "../schema.ts";
import { latestFromUser } from "../threads/shown.ts";
import { createFollower } from "./follow.ts";

/** The round that shows `next` to a user who has reviewed `before`. The places of `threads` are in `before`. */
export function nextRound(before: Review, threads: Thread[], next: Review): SavedRound {
  const follow = createFollower(before, next);
  return {
    source: next.subject.source,
    earlierText: before.version.saved === next.version.saved ? "" : before.version.saved,
    hunks: compareLines(before.version.text.split("\n"), next.version.text.split("\n")),
    threads: threads.map(({ above: _, ...thread }) => {
      const { place, passage, changed } = follow({ ...thread, suggestion: latestFromUser(thread)?.replacement });
      return { ...thread, place, passage, changed, ...(place.gone && { above: "notFound" }) };
    }),
  };
}

/** The files of `next` that were Viewed in `before`, and have not changed since. */
export function stillViewed(before: Review, viewed: Viewed, next: Review): Viewed {
  const kept: Viewed = {};
  if (Object.keys(viewed).length === 0) return kept;
  for (const [file, old] of pairFiles(filesIn(before.version.parts), filesIn(next.version.parts))) {
    if (viewed[viewedId(before, old)] && isSameFile(old, file)) kept[viewedId(next, file)] = true;
  }
  return kept;
}
