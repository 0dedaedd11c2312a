// Comments and Viewed marks refer to a version's files. This finds them in the view that a surface draws.
import { type DiffFile, fileAt, filesIn } from "./diff.ts";
import { pathOn } from "./file.ts";
import { LINE_AFTER_FILES } from "./repository/files.ts";
import type { Entry } from "./repository/repository.ts";
import type { Review } from "./review.ts";
import type { Place, Side } from "./schema.ts";
import type { Version } from "./version.ts";

/** Lines of a version's view, as a surface's blocks and rows have them. */
export interface Lines {
  line: number;
  lastLine: number;
}

/** By both their names. All threads are placed again whenever one of thousands of files loads. */
const filesByName = new WeakMap<Version, Map<string, DiffFile[]>>();

function indexOfNames(version: Version): Map<string, DiffFile[]> {
  const known = filesByName.get(version);
  if (known) return known;
  const index = new Map<string, DiffFile[]>();
  for (const file of filesIn(version.parts)) {
    const { path, oldPath = path } = file;
    for (const name of oldPath === path ? [path] : [path, oldPath]) index.set(name, [...(index.get(name) ?? []), file]);
  }
  filesByName.set(version, index);
  return index;
}

/** A series of commits can change one path several times, and several files can be copies of one. */
export function filesNamed(version: Version, path: string, side?: Side): DiffFile[] {
  return (indexOfNames(version).get(path) ?? []).filter((file) => pathOn(file, side) === path);
}

/** Surfaces ask for the key of every file at each frame, and finding one looks through all files. */
const viewedIds = new WeakMap<DiffFile, string>();

/** The key of a file in an ask's `viewed`: its source, which occurrence of its path it is, and that path. */
export function viewedId({ subject, version }: Review, file: DiffFile): string {
  if (file.entry) return `${subject.source}:${file.entry.isStagedText ? 2 : 1}:${file.path}`;
  if (!viewedIds.has(file)) {
    const occurrences = new Map<string, number>();
    for (const each of filesIn(version.parts)) {
      occurrences.set(each.path, (occurrences.get(each.path) ?? 0) + 1);
      viewedIds.set(each, `${occurrences.get(each.path)}:${each.path}`);
    }
  }
  return `${subject.source}:${viewedIds.get(file)}`;
}

/** Where the comments on files that have left a diff stand. */
export function lineAfter({ text, repository }: Version): number {
  return repository ? LINE_AFTER_FILES : text.split("\n").length + 1;
}

/** A view of a repository's changes may leave a file out, so its staged text is not always the second of that name. */
function fileWith({ path = "", side, occurrence = 1, gone }: Place, version: Version): DiffFile | undefined {
  if (!version.repository) return gone ? filesNamed(version, path)[0] : filesNamed(version, path, side)[occurrence - 1];
  const isOfOccurrence = (entry?: Entry): boolean => (entry?.isStagedText ? 2 : 1) === occurrence;
  const hasOldName = side === "old" && !gone;
  const renamed = hasOldName
    ? version.repository.files.find((entry) => entry.oldPath === path && isOfOccurrence(entry))
    : undefined;
  return filesNamed(version, renamed?.path ?? path).find(({ entry }) => isOfOccurrence(entry));
}

function findLines(place: Place, version: Version): Lines {
  const { path, side, line = 1, lastLine = line, gone } = place;
  if (path === undefined) return { line, lastLine };
  const file = fileWith(place, version);
  // A whole file, and text that a file no longer has, stand at the file's header.
  const header = file?.line ?? lineAfter(version);
  if (!file || !side || gone || (side === "old" && file.isSinceReview)) return { line: header, lastLine: header };
  const rowAt = (number: number): number | undefined => file.rows.find((row) => row[side] === number)?.line;
  const first = rowAt(line) ?? header;
  return { line: first, lastLine: rowAt(lastLine) ?? first };
}

/** Each key typed in a comment places all comments again, and a file can have thousands of rows. */
const foundLines = new WeakMap<Version, WeakMap<Place, Lines>>();

/** The lines of the view on which a place is drawn. */
export function linesOf(place: Place, version: Version): Lines {
  const known = foundLines.get(version) ?? new WeakMap<Place, Lines>();
  const lines = known.get(place) ?? findLines(place, version);
  foundLines.set(version, known.set(place, lines));
  return lines;
}

export function isInReview(place: Place, { subject }: Review): boolean {
  return place.source === subject.source;
}

/** The file of the review's diff that holds the place, if there is one. */
export function fileOf(place: Place, review: Review): DiffFile | undefined {
  const { version } = review;
  return isInReview(place, review) ? fileAt(version.parts, linesOf(place, version).line) : undefined;
}

/**
 * A text that is equal for two lists of the same places. It does not change while a comment is typed, so a surface can
 * use it to skip work.
 */
export function placesKey(places: Place[]): string {
  return places
    .map(({ source, path, occurrence, side, line, lastLine, gone }) => [
      source,
      path,
      occurrence,
      side,
      line,
      lastLine,
      gone,
    ])
    .join("\n");
}

/** Whether some of the place is on these lines of the review's view. */
export function touches(place: Place, review: Review, lines: Lines): boolean {
  if (!isInReview(place, review)) return false;
  const { line, lastLine } = linesOf(place, review.version);
  return line <= lines.lastLine && lines.line <= lastLine;
}

/** Whether the place is one line outside a diff. A comment that stands under such a line need not say where it is. */
export function isOnPlainLine({ path, lastLine, gone }: Place): boolean {
  return path === undefined && !lastLine && !gone;
}

/** The last block that starts at or above the line, or else the first block. `blocks` are in the document's order. */
export function blockAt<Block>(blocks: Block[], line: number, startOf: (block: Block) => number): Block | undefined {
  return blocks.findLast((block) => startOf(block) <= line) ?? blocks[0];
}

/**
 * Returns the function that finds the block under which a comment stands, which is the last block of its passage.
 * `blocksFor` gives the blocks to choose from. Each place is looked up only once, because every key typed in a comment
 * places all comments again, and a document can have thousands of blocks.
 */
export function createPlacer<Block>(
  reviews: Review[],
  blocksFor: (place: Place) => Block[],
  startOf: (block: Block) => number,
): (place: Place) => Block | undefined {
  const found = new Map<string, Block | undefined>();
  return (place) => {
    const key = placesKey([place]);
    const review = reviews.find((candidate) => isInReview(place, candidate));
    if (review && !found.has(key))
      found.set(key, blockAt(blocksFor(place), linesOf(place, review.version).lastLine, startOf));
    return found.get(key);
  };
}
