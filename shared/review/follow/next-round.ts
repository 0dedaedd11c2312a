// What a review takes along from one version to the next: its threads, and the files that are still Viewed.
import { isSameFile, pairFiles } from "../changes/file-changes.ts";
import { compareLines } from "../changes/lines.ts";
import { sortedComments } from "../comments.ts";
import { filesIn } from "../diff.ts";
import { isInReview, viewedId } from "../places.ts";
import type { Review } from "../review.ts";
import type { Comments, SavedRound, Thread, Viewed } from "../schema.ts";
import { createFollower } from "./follow.ts";

/** Each comment that was sent on the review starts a thread with the comment's id. */
export function threadsFrom(sent: Comments, review: Review): Thread[] {
  return sortedComments(sent, [review]).flatMap(([id, { text, ...place }], index): Thread[] => {
    const messages: Thread["messages"] = [{ by: "user", text, ask: "" }];
    return isInReview(place, review)
      ? [{ id, number: index + 1, place, changed: false, quote: place.quote, messages }]
      : [];
  });
}

/** The round that shows `next` to a user who has reviewed `before`. The places of `threads` are in `before`. */
export function nextRound(before: Review, threads: Thread[], next: Review): SavedRound {
  const { follow } = createFollower(before.version, next);
  return {
    source: next.subject.source,
    earlierText: before.version.saved === next.version.saved ? "" : before.version.saved,
    hunks: compareLines(before.version.text.split("\n"), next.version.text.split("\n")),
    threads: threads.map((thread) => {
      const { place, changed } = follow(thread.place);
      return { ...thread, place, changed: thread.changed || changed };
    }),
  };
}

/** The files of `next` that were Viewed in `before`, and have not changed since. */
export function stillViewed(before: Review, viewed: Viewed, next: Review): Viewed {
  const kept: Viewed = {};
  for (const [file, old] of pairFiles(filesIn(before.version.parts), filesIn(next.version.parts))) {
    if (viewed[viewedId(before, old)] && isSameFile(old, file)) kept[viewedId(next, file)] = true;
  }
  return kept;
}
