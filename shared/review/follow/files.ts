// Finds the file that a place is in, in both versions of a diff.
import { pairFiles } from "../changes/pair-files.ts";
import { phrasesOf, sampledWords, sharedPart } from "../changes/phrases.ts";
import { type DiffFile, filesIn } from "../diff.ts";
import { pathOn } from "../file.ts";
import type { Place } from "../schema.ts";
import type { Version } from "../version.ts";

/** A file that was renamed and edited at once is looked for among this many new files, and keeps this much of its text. */
const MAX_CANDIDATES = 10;
const MAX_CANDIDATE_BYTES = 300_000;
const RENAMED_SHARE = 0.5;

export interface Files {
  old?: DiffFile;
  next?: DiffFile;
}

function fileNamedBy({ path, side, occurrence = 1 }: Place, files: DiffFile[]): DiffFile | undefined {
  // A thread that is listed above keeps the name that its file had then.
  const named = [
    files.filter((file) => pathOn(file, side) === path),
    files.filter((file) => file.path === path || file.oldPath === path),
  ];
  const own = named.find((found) => found.length > 0) ?? [];
  return own.find(({ entry }, at) => (entry ? Number(entry.isStagedText ?? false) : at) === occurrence - 1);
}

function phrasesIn({ text }: DiffFile): Set<string> {
  return new Set(phrasesOf(sampledWords(text.map((stretch) => stretch.text).join("\n"))));
}

const sizeOf = ({ entry }: DiffFile): number => entry?.next?.size ?? 0;

export function createFileFinder(before: Version | undefined, version: Version): (place: Place) => Files {
  const olds = filesIn(before?.parts);
  const nexts = filesIn(version.parts);
  const earlierOf = pairFiles(olds, nexts);
  const laterOf = new Map([...earlierOf].map(([next, old]) => [old, next]));
  /** The files that have got a name which no file had in the last round. */
  const fresh = nexts.filter((file) => {
    const earlier = earlierOf.get(file);
    const isNew = earlier
      ? earlier.status === "deleted" && file.status !== "deleted"
      : file.status === "added" || file.oldPath;
    return isNew && !file.entry?.isStagedText;
  });
  const phrases = new Map<DiffFile, Set<string>>();
  const renamed = new Map<DiffFile, DiffFile | undefined>();

  /** Git shows a rename that is not staged, or one of a new file, as one file that is gone and one that is new. */
  function findRenamed(old: DiffFile): DiffFile | undefined {
    const distance = (file: DiffFile): number => Math.abs(sizeOf(file) - sizeOf(old));
    const candidates = fresh
      .filter((file) => sizeOf(file) <= MAX_CANDIDATE_BYTES)
      .sort((a, b) => distance(a) - distance(b))
      .slice(0, MAX_CANDIDATES);
    function shareIn(file: DiffFile): number {
      const [own = new Set<string>(), other = own] = [old, file].map((each) => {
        if (!phrases.has(each)) phrases.set(each, phrasesIn(each));
        return phrases.get(each);
      });
      // A small new file is not the large one that it was taken out of.
      return other.size * 4 < own.size ? 0 : sharedPart(own, other);
    }
    const [best, second] = candidates.map((file) => ({ file, share: shareIn(file) })).sort((a, b) => b.share - a.share);
    return best && best.share >= RENAMED_SHARE && best.share - (second?.share ?? 0) > 0.1 ? best.file : undefined;
  }

  return (place) => {
    const old = fileNamedBy(place, olds);
    if (!old) return { next: fileNamedBy(place, nexts) };
    const next = laterOf.get(old);
    const isGone = next ? next.status === "deleted" && place.side !== "old" : old.status === "added";
    if (!isGone || old.status === "deleted" || old.entry?.isStagedText) return { old, next };
    if (!renamed.has(old)) renamed.set(old, findRenamed(old));
    return { old, next: renamed.get(old) ?? next };
  };
}
