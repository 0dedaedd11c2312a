// The files of a diff as the user works through them: which are folded, what is said about each, and which a filter finds.

import type { DiffFile } from "./diff.ts";
import { isLockFile, remarksOn } from "./file.ts";
import { fileOf, viewedId } from "./places.ts";
import type { Review } from "./review.ts";
import type { Place, Viewed } from "./schema.ts";

/** Viewed is part of the ask's drafts, so all surfaces agree on it. Each surface remembers its own folds. */
export interface FileState {
  viewed: boolean;
  folded: boolean;
}

export function isViewed(viewed: Viewed, review: Review, file: DiffFile): boolean {
  return viewed[viewedId(review, file)] === true;
}

/** A staged text mostly repeats the working file above it. */
const startsFolded = (file: DiffFile): boolean => isLockFile(file) || file.entry?.isStagedText === true;

/** Each of thousands of Viewed files asks whether it has a thread. */
const threadedFiles = new WeakMap<Review, Set<DiffFile | undefined>>();

function filesWithThreads(review: Review): Set<DiffFile | undefined> {
  const files =
    threadedFiles.get(review) ??
    new Set(review.threads.filter(({ above }) => !above).map(({ place }) => fileOf(place, review)));
  threadedFiles.set(review, files);
  return files;
}

/**
 * A Viewed file, a lock file and a staged text start folded. A file with a thread starts open even so, because it may
 * have stayed Viewed only since the model ignored its comment.
 */
export function firstFileState(review: Review, file: DiffFile, viewed: boolean): FileState {
  const folds = viewed || startsFolded(file);
  return { viewed, folded: folds && !filesWithThreads(review).has(file) };
}

/** A fold that the user chose holds until the file's Viewed mark changes. Until then this returns `state` itself. */
export function withViewed(state: FileState, file: DiffFile, viewed: boolean): FileState {
  return state.viewed === viewed ? state : { viewed, folded: viewed || startsFolded(file) };
}

/** Where the Viewed key leads from the file that it has marked: to the next file that is not Viewed, from the top again. */
export function fileAfterViewing<File>(files: File[], marked: File, isViewed: (file: File) => boolean): File {
  const at = files.indexOf(marked);
  return [...files.slice(at + 1), ...files.slice(0, at)].find((file) => !isViewed(file)) ?? marked;
}

/** What is said after a file's name and counts, such as `renamed from a.ts` and `lock file`. */
export function fileRemarks(file: DiffFile): string[] {
  return isLockFile(file) ? [...remarksOn(file), "lock file"] : remarksOn(file);
}

export interface SinceLastRound {
  state: "new" | "changed" | "unchanged";
  label: string;
}

/** How a file compares with the last round. `change` is its entry in that round's changed files, if it has one. */
export function sinceLastRound(change: "added" | "changed" | undefined): SinceLastRound {
  const state = change === "added" ? "new" : (change ?? "unchanged");
  return { state, label: `${state} since your review` };
}

/** Whether every word of the filter is in the file's path or its old path, in any case. */
export function matchesFilter({ path, oldPath = "" }: DiffFile, filter: string): boolean {
  const names = `${path} ${oldPath}`.toLowerCase();
  const words = filter.toLowerCase().split(/\s+/);
  return words.every((word) => names.includes(word));
}

/** How many of the comments are on each file. A file without comments has no entry. */
export function countComments(reviews: Review[], comments: Place[]): Map<DiffFile, number> {
  const counts = new Map<DiffFile, number>();
  for (const review of reviews) {
    for (const comment of comments) {
      const file = fileOf(comment, review);
      if (file) counts.set(file, (counts.get(file) ?? 0) + 1);
    }
  }
  return counts;
}
