// Scratch repositories for tests, with real git and none of the machine's settings.
import { execFileSync } from "node:child_process";
import { lstatSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished, vi } from "vitest";

export interface ScratchRepository {
  root: string;
  /** Runs git in the repository, and gives its output. */
  git(...args: string[]): string;
  /** Writes each file, or deletes it if its content is null. */
  write(files: Record<string, string | Buffer | null>): void;
  /** Writes the files, commits everything, and gives the commit's id. */
  commit(files: Record<string, string | Buffer | null>, message?: string): string;
}

export function scratchFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "ask repository-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** Treats an existing folder as a repository, such as a linked worktree. */
export function repositoryAt(root: string): ScratchRepository {
  const git: ScratchRepository["git"] = (...args) =>
    execFileSync("git", args, { cwd: root, encoding: "utf8", stdio: "pipe" }).trim();
  const write: ScratchRepository["write"] = (files) => {
    for (const [name, content] of Object.entries(files)) {
      const path = join(root, name);
      if (content === null) rmSync(path, { recursive: true, force: true });
      else {
        mkdirSync(dirname(path), { recursive: true });
        writeFileSync(path, content);
      }
    }
  };
  return {
    root,
    git,
    write,
    commit(files, message = "Change") {
      write(files);
      git("add", "-A");
      git("commit", "--quiet", "--allow-empty", "-m", message);
      return git("rev-parse", "HEAD");
    },
  };
}

/** The name, time and size of everything under `.git`. */
export function gitFiles({ git }: ScratchRepository): string[] {
  const folder = git("rev-parse", "--path-format=absolute", "--git-common-dir");
  return readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => {
    const { mtimeNs, size } = lstatSync(join(folder, name), { bigint: true });
    return `${name} ${mtimeNs} ${size}`;
  });
}

export function scratchRepository(...options: string[]): ScratchRepository {
  for (const name of Object.keys(process.env)) if (name.startsWith("GIT_")) vi.stubEnv(name, undefined);
  vi.stubEnv("GIT_CONFIG_GLOBAL", devNull);
  vi.stubEnv("GIT_CONFIG_NOSYSTEM", "1");
  for (const role of ["AUTHOR", "COMMITTER"]) {
    vi.stubEnv(`GIT_${role}_NAME`, "Test");
    vi.stubEnv(`GIT_${role}_EMAIL`, "test@example.com");
  }
  const repository = repositoryAt(scratchFolder());
  repository.git("init", "--quiet", "--template=", "--initial-branch=main", ...options);
  return repository;
}
