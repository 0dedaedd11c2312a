// The changes that end in the working tree or in the index.
import { createHash } from "node:crypto";
import type { BigIntStats } from "node:fs";
import { lstat } from "node:fs/promises";
import { join, sep } from "node:path";
import { LIMITS } from "../../../shared/limits.ts";
import { SUBMODULE_MODE } from "../../../shared/review/file.ts";
import { count } from "../../../shared/text/text.ts";
import { type Blob, type Difference, diffIndex } from "./diff.ts";
import { checkBytes, checkFiles, shownPath } from "./entries.ts";
import { inputOf } from "./run.ts";
import type { Scratch } from "./scratch.ts";
import { type FileStatus, readStatus, type Status } from "./status.ts";

export interface Found {
  differences: Difference[];
  notes: string[];
  /** Set if the changes end in the working tree, and so take in those of these submodules. */
  dirtySubmodules?: string[];
}

/** A file that differs from the index. `stats` is absent if it is gone. */
interface Dirty {
  path: string;
  inIndex?: Blob;
  stats?: BigIntStats;
}

const NAMED_IN_NOTE = 5;
/** Starting thousands of these in one go would hold the agent's event loop. */
const STATS_AT_ONCE = 200;

const isLarge = ({ stats }: Dirty): boolean => stats?.isFile() === true && stats.size > LIMITS.changedFileBytes;

async function dirtyFiles(top: string, { files }: Status): Promise<Dirty[]> {
  const dirty = [...files].filter(([, { isDirty }]) => isDirty);
  // A rename that is not staged is two files here.
  checkFiles(Math.ceil(dirty.length / 2), dirty.length);
  const folder = Buffer.from(top + sep);
  async function look([path, { isGone, inIndex }]: [string, FileStatus]): Promise<Dirty> {
    const absolute = Buffer.concat([folder, Buffer.from(path, "latin1")]);
    const stats = isGone ? undefined : await lstat(absolute, { bigint: true }).catch(() => undefined);
    return { path, inIndex, stats };
  }
  const found: Dirty[] = [];
  for (let start = 0; start < dirty.length; start += STATS_AT_ONCE)
    found.push(...(await Promise.all(dirty.slice(start, start + STATS_AT_ONCE).map(look))));
  return found;
}

/** Makes the private index hold what the working tree has. Git applies its filters and line-ending settings. */
async function stage({ git, isolated, packFolder }: Scratch, dirty: Dirty[], base: string): Promise<void> {
  const present = dirty.filter((file) => file.stats && !isLarge(file));
  checkBytes(present.reduce((sum, { stats }) => sum + Number(stats?.size), 0));
  const noId = "0".repeat(base.length);
  const removals = dirty.filter((file) => !file.stats || isLarge(file)).map(({ path }) => `0 ${noId}\t${path}`);
  // With `text=auto`, git leaves a file's CRLF alone if its text in the index has some. So it must be able to read that.
  const indexed = present.flatMap(({ inIndex }) => (inIndex && inIndex.mode !== SUBMODULE_MODE ? inIndex.id : []));
  await Promise.all([
    // This also expands a sparse index, while the repository's trees can be read.
    git(["update-index", "--force-write-index", "-z", "--index-info"], { input: inputOf(removals) }),
    indexed.length > 0 &&
      git(["pack-objects", "--quiet", "--window=0", join(packFolder, "index")], { input: inputOf(indexed, "\n") }),
  ]);
  const input = inputOf(present.map(({ path }) => path));
  await isolated(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], { input });
}

/** Reading a file of several gigabytes would take minutes, so its size and times stand for its bytes. */
function largeBlob({ size, mtimeNs, ctimeNs, mode }: BigIntStats): Blob {
  const id = createHash("sha256").update(`${size} ${mtimeNs} ${ctimeNs}`).digest("hex").slice(0, 32);
  return { id, mode: mode & 0o100n ? "100755" : "100644", size: Number(size) };
}

/** The large files were taken out of the private index, so git lists those that the base has as deleted. */
function withLargeFiles(differences: Difference[], dirty: Dirty[]): Difference[] {
  const byPath = new Map(differences.map((difference) => [difference.path, difference]));
  const renamedFrom = new Map(differences.map((difference) => [difference.oldPath, difference]));
  for (const { path, stats } of dirty.filter(isLarge)) {
    const renamed = renamedFrom.get(path);
    if (renamed) byPath.set(renamed.path, { path: renamed.path, next: renamed.next });
    byPath.set(path, { path, old: (renamed ?? byPath.get(path))?.old, next: stats && largeBlob(stats) });
  }
  return [...byPath.values()];
}

/** `plain` is the word for a change that is not staged, which in a review of uncommitted changes needs none. */
function describeStatus(status: FileStatus | undefined, plain: string | undefined): string | undefined {
  if (status?.hasConflict) return "conflict";
  if (status?.isUntracked) return "untracked";
  if (status?.isStaged) return status.isDirty ? "not as staged" : "staged";
  return status?.isDirty ? plain : undefined;
}

function listPaths(paths: string[]): string {
  const more = paths.length - NAMED_IN_NOTE;
  return paths.slice(0, NAMED_IN_NOTE).map(shownPath).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

const byPathAndText = (a: Difference, b: Difference): number =>
  a.path === b.path ? Number(a.isStagedText ?? 0) - Number(b.isStagedText ?? 0) : a.path < b.path ? -1 : 1;

/** `head` is the commit that the index is compared with, or the empty tree. */
export async function workingTreeChanges(scratch: Scratch, top: string, base: string, head: string): Promise<Found> {
  const status = await readStatus(scratch.git);
  const isStagedApart = (path: string): boolean => {
    const file = status.files.get(path);
    return file?.isStaged === true && file.isDirty;
  };
  const apart = [...status.files.keys()].filter(isStagedApart);
  // A commit would take these texts, which neither HEAD nor the working file shows.
  const stagedTexts = (apart.length > 0 ? await diffIndex(scratch.git, head) : [])
    .filter(({ path, oldPath = path }) => isStagedApart(path) || isStagedApart(oldPath))
    .map((difference): Difference => ({ ...difference, status: "as staged", isStagedText: true }));

  const dirty = await dirtyFiles(top, status);
  if (dirty.length > 0) await stage(scratch, dirty, base);
  const plain = base === head ? undefined : "uncommitted";
  const working = withLargeFiles(await diffIndex(scratch.git, base), dirty).map(
    (difference): Difference => ({ ...difference, status: describeStatus(status.files.get(difference.path), plain) }),
  );
  const notes = [
    apart.length > 0 &&
      `What is staged differs from the working file in ${listPaths(apart)}. The staged text is listed too.`,
    status.nested.length > 0 && `Changes inside another repository are not shown: ${listPaths(status.nested)}.`,
  ];
  return {
    differences: [...working, ...stagedTexts].sort(byPathAndText),
    notes: notes.flatMap((note) => note || []),
    dirtySubmodules: status.dirtySubmodules,
  };
}

export async function stagedChanges({ git }: Scratch, head: string): Promise<Found> {
  const [status, all] = await Promise.all([readStatus(git), diffIndex(git, head)]);
  const isDirty = (path: string): boolean => status.files.get(path)?.isDirty === true;
  const differences = all
    .filter(({ isUnmerged }) => !isUnmerged)
    .map((difference) =>
      isDirty(difference.path) ? { ...difference, status: "changed since it was staged" } : difference,
    );
  const others = [...status.files.values()].filter((file) => file.isDirty && !file.isStaged);
  const conflicts = others.filter(({ hasConflict }) => hasConflict).length;
  const which = conflicts > 0 ? `, ${conflicts} with a conflict` : "";
  return {
    differences,
    notes: others.length > 0 ? [`Left out: ${count(others.length, "other changed file")}${which}.`] : [],
  };
}
