// Which files stay Viewed from one version to the next.
import { isSameFile, pairFiles } from "../changes/file-changes.ts";
import { filesIn } from "../diff.ts";
import { viewedId } from "../places.ts";
import type { Review } from "../review.ts";
import type { Viewed } from "../schema.ts";

/** The files of `next` that were Viewed in `before`, and have not changed since. */
export function stillViewed(before: Review, viewed: Viewed, next: Review): Viewed {
  const kept: Viewed = {};
  for (const [file, old] of pairFiles(filesIn(before.version.parts), filesIn(next.version.parts))) {
    if (viewed[viewedId(before, old)] && isSameFile(old, file)) kept[viewedId(next, file)] = true;
  }
  return kept;
}
