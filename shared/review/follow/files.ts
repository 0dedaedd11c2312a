// Finds the file that a place is in, in both versions of a diff.
import { pairFiles, sharedLines } from "../changes/pair-files.ts";
import { type DiffFile, filesIn } from "../diff.ts";
import { pathOn } from "../file.ts";
import type { Place } from "../schema.ts";
import type { Version } from "../version.ts";

/** A file that was renamed and edited at once is looked for among this many new files, and keeps this much of its lines. */
const MAX_CANDIDATES = 20;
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

const linesOf = ({ text }: DiffFile): string[] => text.flatMap((stretch) => stretch.text.split("\n"));
const sizeOf = ({ entry }: DiffFile): number => entry?.next?.size ?? 0;

export function createFileFinder(before: Version | undefined, version: Version): (place: Place) => Files {
  const olds = filesIn(before?.parts);
  const nexts = filesIn(version.parts);
  const earlierOf = pairFiles(olds, nexts);
  const laterOf = new Map([...earlierOf].map(([next, old]) => [old, next]));
  const fresh = nexts.filter(
    (file) => (file.status === "added" || file.oldPath) && !earlierOf.has(file) && !file.entry?.isStagedText,
  );
  const renamed = new Map<DiffFile, DiffFile | undefined>();

  /** Git shows a rename that is not staged, or one of a new file, as one file that is gone and one that is new. */
  function findRenamed(old: DiffFile): DiffFile | undefined {
    const distance = (file: DiffFile): number => Math.abs(sizeOf(file) - sizeOf(old));
    const candidates = fresh
      .filter((file) => sizeOf(file) <= MAX_CANDIDATE_BYTES)
      .sort((a, b) => distance(a) - distance(b))
      .slice(0, MAX_CANDIDATES);
    const lines = candidates.length > 0 ? linesOf(old) : [];
    // A patch shows only some lines of a changed file, and all of a new one.
    function shareIn(file: DiffFile): number {
      const own = new Set(lines);
      return sharedLines(
        lines,
        old.entry || old.status === "added" ? linesOf(file) : linesOf(file).filter((line) => own.has(line)),
      );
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
