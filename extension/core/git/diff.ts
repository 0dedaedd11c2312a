// Lists the files that differ. Git's plumbing commands ignore its settings for displaying a diff.
import { LIMITS } from "../../../shared/limits.ts";
import { fieldsOf, type Git } from "./run.ts";

/** One side of a file. `size` is set only if the file is too large to give to git. */
export interface Blob {
  id: string;
  mode: string;
  size?: number;
}

/** Paths are as `fieldsOf` gives them. */
export interface Difference {
  path: string;
  oldPath?: string;
  old?: Blob;
  next?: Blob;
  /** Absent if git takes the file for binary, which an attribute can also make it do. */
  counts?: { added: number; removed: number };
  /** The index has a conflict here, and so no one text. */
  isUnmerged?: true;
  status?: string;
  isStagedText?: true;
}

export const NO_MODE = "000000";

/** Looking for renames with edits takes time that grows with the square of this. Exact renames are always found. */
const RENAME_CANDIDATES = 400;
const FORMAT = ["-z", "--raw", "--numstat", "--no-abbrev", "--ignore-submodules=none"];
const SETTINGS = ["-c", `core.bigFileThreshold=${LIMITS.changedFileBytes}`];
const RENAMES = ["-M", `-l${RENAME_CANDIDATES}`];

export const blobOf = (mode = NO_MODE, id = ""): Blob | undefined => (mode === NO_MODE ? undefined : { id, mode });

/** The output has a record for each file, and then each file's counts. */
function parse(output: Buffer): Difference[] {
  const fields = fieldsOf(output).reverse();
  const take = (): string => fields.pop() ?? "";
  const byPath = new Map<string, Difference>();
  while (fields.at(-1)?.startsWith(":")) {
    const [oldMode, mode, oldId, id, kind = ""] = take().slice(1).split(" ");
    const oldPath = kind.startsWith("R") ? take() : undefined;
    const path = take();
    const sides = { old: blobOf(oldMode, oldId), next: blobOf(mode, id) };
    byPath.set(path, { path, oldPath, ...sides, ...(kind === "U" && { isUnmerged: true }) });
  }
  while (fields.length > 0) {
    const [, added, removed, named] = /^(\S+)\t(\S+)\t(.*)$/s.exec(take()) ?? [];
    // A renamed file's two names follow as fields of their own.
    if (!named) take();
    const difference = byPath.get(named || take());
    if (difference && added !== "-") difference.counts = { added: Number(added), removed: Number(removed) };
  }
  return [...byPath.values()];
}

export async function diffTrees(git: Git, base: string, tip: string): Promise<Difference[]> {
  return parse(await git([...SETTINGS, "diff-tree", "-r", ...FORMAT, ...RENAMES, base, tip, "--"]));
}

/** A file that was only announced with `git add -N` is not in the index that a commit would take. */
export async function diffIndex(git: Git, base: string): Promise<Difference[]> {
  const command = ["diff-index", "--cached", "--ita-invisible-in-index", ...FORMAT, ...RENAMES, base, "--"];
  return parse(await git([...SETTINGS, ...command]));
}
