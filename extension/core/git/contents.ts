// Finds the changed files of a repository and reads their texts. Those of its submodules are listed under their folders.
import { join } from "node:path";
import { SUBMODULE_MODE } from "../../../shared/review/file.ts";
import type { Entry } from "../../../shared/review/repository/repository.ts";
import { describeError } from "../../../shared/text/excerpt.ts";
import { diffTrees } from "./diff.ts";
import { checkBytes, checkFiles, readEntries, shownPath } from "./entries.ts";
import { emptyTree, findWorktree, headOf, type Worktree } from "./revisions.ts";
import { type Git, gitIn, unlessRefused } from "./run.ts";
import { withScratch } from "./scratch.ts";
import { type Found, stagedChanges, workingTreeChanges } from "./working-tree.ts";

export interface Contents {
  files: Entry[];
  /** The bytes of the files, by their ids. */
  texts: Map<string, Buffer>;
  notes: string[];
}

/** What to compare. Without `tip`, the changes end in the working tree, or with `isStaged` in the index. */
export interface Ends {
  base: string;
  tip?: string;
  isStaged?: boolean;
  /** Absent before the first commit. */
  head?: string;
}

/** Without `base`, the changes start at the submodule's own HEAD. `path` is as `fieldsOf` gives it. */
interface Submodule extends Partial<Pick<Ends, "base" | "tip">> {
  path: string;
}

/** A submodule that is new or removed is only named, since all its files would count as changed. */
export function changedSubmodules({ differences, dirtySubmodules }: Found): Submodule[] {
  const moved = differences.flatMap(({ path, old, next, isStagedText }): Submodule[] => {
    const hasMoved = old?.mode === SUBMODULE_MODE && next?.mode === SUBMODULE_MODE && !isStagedText;
    return hasMoved ? [{ path, base: old.id, tip: dirtySubmodules ? undefined : next.id }] : [];
  });
  const onlyDirty = (dirtySubmodules ?? []).filter((path) => !moved.some((submodule) => submodule.path === path));
  return [...moved, ...onlyDirty.map((path) => ({ path }))];
}

async function readSubmodule(top: string, { path, base, tip }: Submodule, signal?: AbortSignal): Promise<Contents> {
  const folder = join(top, Buffer.from(path, "latin1").toString());
  const git = gitIn(folder, signal);
  const worktree = await findWorktree(git, folder).catch(() => undefined);
  // In the empty folder of a submodule that was never cloned, git finds the outer repository.
  if (worktree?.top !== folder) throw new Error("it is not checked out");
  for (const commit of [base, tip]) {
    if (commit && !(await git(["cat-file", "-e", commit]).catch(unlessRefused)))
      throw new Error("its clone lacks one of the two commits");
  }
  const head = await headOf(git);
  const ends = { base: base ?? head ?? (await emptyTree(git)), tip, head };
  return withDifferences(worktree, ends, signal, (reader, found) => readContents(reader, folder, found, signal));
}

/** Throws if the two are past a limit together. */
function withSubmodule(outer: Contents, folder: string, inner: Contents): Contents {
  const inFolder = ({ path, oldPath, ...entry }: Entry): Entry => ({
    ...entry,
    path: `${folder}/${path}`,
    oldPath: oldPath && `${folder}/${oldPath}`,
  });
  const files = [...outer.files, ...inner.files.map(inFolder)];
  const sizeOf = ({ old, next, unshown }: Entry): number =>
    unshown === "large" ? 0 : Math.max(old?.size ?? 0, next?.size ?? 0);
  checkFiles(files.filter(({ isStagedText }) => !isStagedText).length);
  checkBytes(files.reduce((sum, file) => sum + sizeOf(file), 0));
  return {
    files: files.sort((a, b) => Number(a.path > b.path) - Number(a.path < b.path)),
    texts: new Map([...outer.texts, ...inner.texts]),
    notes: [...outer.notes, ...inner.notes.map((note) => `In ${folder}: ${note}`)],
  };
}

/** The git that `use` gets can read the texts of what was found. */
export async function withDifferences<T>(
  worktree: Worktree,
  { base, tip, isStaged, head = base }: Ends,
  signal: AbortSignal | undefined,
  use: (git: Git, found: Found) => Promise<T>,
): Promise<T> {
  const { top } = worktree;
  const git = gitIn(top, signal);
  if (tip) return use(git, { differences: await diffTrees(git, base, tip), notes: [] });
  return withScratch(git, worktree, async (scratch) => {
    const found = await (isStaged ? stagedChanges(scratch, base) : workingTreeChanges(scratch, top, base, head));
    return use(scratch.git, found);
  });
}

/** A submodule that cannot be read gets a note. Throws if the repository's own changes are past a limit. */
export async function readContents(git: Git, top: string, found: Found, signal?: AbortSignal): Promise<Contents> {
  let contents: Contents = { ...(await readEntries(git, found.differences)), notes: [...found.notes] };
  for (const submodule of changedSubmodules(found)) {
    const folder = shownPath(submodule.path);
    try {
      contents = withSubmodule(contents, folder, await readSubmodule(top, submodule, signal));
    } catch (error) {
      signal?.throwIfAborted();
      contents.notes.push(`Changes inside ${folder} are not shown, since ${describeError(error)}.`);
    }
  }
  return contents;
}
