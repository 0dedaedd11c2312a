// What `git status` says of each file that is not clean.
import { type Blob, blobOf, NO_MODE } from "./diff.ts";
import { fieldsOf, type Git } from "./run.ts";

export interface FileStatus {
  /** The index differs from HEAD. */
  isStaged: boolean;
  /** The working file differs from the index, or the index has no one text for it. */
  isDirty: boolean;
  isUntracked?: true;
  hasConflict?: true;
  /** The working tree has no file of this name. It may have a folder. */
  isGone?: boolean;
  inIndex?: Blob;
}

export interface Status {
  /** By path, as `fieldsOf` gives it. */
  files: Map<string, FileStatus>;
  /** Submodules with uncommitted changes. */
  dirtySubmodules: string[];
  /** Repositories inside the working tree that git does not track. */
  nested: string[];
}

/** Splits off this many fields. The rest is the path, which may hold spaces. */
function split(record: string, fields: number): { parts: string[]; path: string } {
  const parts = record.split(" ", fields);
  return { parts, path: record.slice(parts.join(" ").length + 1) };
}

export async function readStatus(git: Git): Promise<Status> {
  const options = ["--untracked-files=all", "--no-renames", "--ignore-submodules=none", "--ignored=no"];
  const files: Status["files"] = new Map();
  const dirtySubmodules: string[] = [];
  const nested: string[] = [];
  for (const record of fieldsOf(await git(["status", "--porcelain=v2", "-z", ...options]))) {
    if (record.startsWith("1 ")) {
      const { parts, path } = split(record, 8);
      const [, [staged, working] = "", submodule = "", , indexMode, workingMode, , indexId] = parts;
      if (/^S.(?:M.|.U)$/.test(submodule)) dirtySubmodules.push(path);
      const isGone = workingMode === NO_MODE;
      const inIndex = working === "A" ? undefined : blobOf(indexMode, indexId);
      // A submodule is only a commit to this repository, whatever its own files hold.
      const isDirty = working !== "." && !(working === "M" && submodule.startsWith("S."));
      files.set(path, { isStaged: staged !== ".", isDirty, isGone, inIndex });
    } else if (record.startsWith("u ")) {
      const { parts, path } = split(record, 10);
      files.set(path, { isStaged: false, isDirty: true, hasConflict: true, isGone: parts[6] === NO_MODE });
    } else if (record.startsWith("? ")) {
      const path = record.slice(2);
      // After `git rm --cached`, a file is listed as a staged deletion too.
      const isStaged = files.has(path);
      if (path.endsWith("/")) nested.push(path.slice(0, -1));
      else files.set(path, { isStaged, isDirty: true, isUntracked: true });
    }
  }
  return { files, dirtySubmodules, nested };
}
