// A private copy of the index, with a private folder for new objects. Git can stage the working tree there, and the
// repository stays as it is.
import { copyFile, mkdir, mkdtemp, rm, stat, utimes } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Worktree } from "./revisions.ts";
import type { Git } from "./run.ts";

export interface Scratch {
  /** Reads the repository's objects and the private ones. */
  git: Git;
  /**
   * Sees only the private objects. Anything that writes an object must use this, since git updates the time of the
   * repository's file if it finds the object there.
   */
  isolated: Git;
  packFolder: string;
}

async function copyIndex(from: string, to: string): Promise<void> {
  // A repository in which nothing was ever staged has no index.
  const stats = await stat(from).catch(() => undefined);
  if (!stats) return;
  await copyFile(from, to);
  // Git reads a file again if it is no older than the index. A newer copy would hide an edit made in that moment.
  const seconds = Math.floor(stats.mtimeMs / 1000);
  await utimes(to, seconds, seconds);
}

/** Git splits a list of folders at `:` or `;`, except within quotes. */
const quoted = (path: string): string => `"${path.replace(/["\\]/g, "\\$&")}"`;

export async function withScratch<T>(
  git: Git,
  { index, objects }: Worktree,
  use: (scratch: Scratch) => Promise<T>,
): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), "pi-ask-web-git-"));
  const own = { GIT_INDEX_FILE: join(folder, "index"), GIT_OBJECT_DIRECTORY: join(folder, "objects") };
  const packFolder = join(own.GIT_OBJECT_DIRECTORY, "pack");
  const settings = [
    // Each of these would write in the repository: a shared index, a hook, and the clean filter of Git LFS.
    "core.splitIndex=false",
    `core.hooksPath=${join(folder, "no-hooks")}`,
    `lfs.storage=${join(folder, "lfs")}`,
    // A sparse index names trees, which `isolated` cannot read.
    "index.sparse=false",
    // This would refuse a file whose line endings are mixed.
    "core.safecrlf=false",
    // The objects are read once, and then deleted.
    "core.compression=0",
    "core.looseCompression=0",
    "core.fsync=none",
  ].flatMap((setting) => ["-c", setting]);
  const withAlternates =
    (alternates: string): Git =>
    (args, options) =>
      git([...settings, ...args], { ...options, env: { ...own, GIT_ALTERNATE_OBJECT_DIRECTORIES: alternates } });
  try {
    await Promise.all([mkdir(packFolder, { recursive: true }), copyIndex(index, own.GIT_INDEX_FILE)]);
    return await use({ git: withAlternates(quoted(objects)), isolated: withAlternates(""), packFolder });
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
