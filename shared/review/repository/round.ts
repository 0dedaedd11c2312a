// What a later round says about a repository's changes. It needs only the ids of the texts, so it loads nothing.
import { count } from "../../text/text.ts";
import type { FileChanges } from "../changes/file-changes.ts";
import { filesIn } from "../diff.ts";
import type { Round } from "../review.ts";
import type { Version } from "../version.ts";
import { unloadedFile } from "./files.ts";
import { keyOf, pathOfKey, type Repository } from "./repository.ts";
import { changesSince, type Since } from "./since.ts";

interface Comparison extends Since {
  earlier: Repository;
}

/** A surface prepares its review again whenever a file loads, and the earlier version can list 5,000 files. */
const comparisons = new WeakMap<Round, Comparison>();

export function compareWithEarlier(round: Round, now: Repository): Comparison {
  const known = comparisons.get(round);
  if (known) return known;
  const earlier = round.earlier?.().repository ?? now;
  const comparison = { earlier, ...changesSince(earlier, now) };
  comparisons.set(round, comparison);
  return comparison;
}

function summaryOf(round: Round, { files, gone }: Since): string {
  // A file and its staged text count as one.
  const differing = new Set([...files.keys(), ...gone].map(pathOfKey)).size;
  // The two versions can also differ in what is staged, or in their commits.
  const otherwise = round.earlier ? "No file's text" : "Nothing";
  const summary = `${differing > 0 ? count(differing, "file") : otherwise} changed since your last review`;
  return round.held ? `Not sent: the repository changed. ${summary}` : summary;
}

export function repositoryRound(
  round: Round,
  now: Repository,
  { parts }: Version,
): { fileChanges: FileChanges; changes: number[]; summary: string } {
  const since = compareWithEarlier(round, now);
  const fileChanges: FileChanges = { files: new Map(), rows: new Set(), dropped: new Map(), gone: [] };
  const gone = new Map(since.earlier.files.filter((entry) => since.gone.has(keyOf(entry))).map((e) => [keyOf(e), e]));
  for (const file of filesIn(parts)) {
    const key = keyOf(file.entry ?? file);
    // Since the last review, a file that has left the changes is drawn like any other.
    const change = since.files.get(key) ?? (gone.delete(key) ? "changed" : undefined);
    if (change) fileChanges.files.set(file, change);
  }
  fileChanges.gone = [...gone.values()].map(unloadedFile);
  return {
    fileChanges,
    changes: [...fileChanges.files.keys()].map(({ line }) => line),
    summary: summaryOf(round, since),
  };
}
