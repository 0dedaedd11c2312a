// The file or the changes that an ask shows can change on disk while it waits. The send is then held, and a new ask shows
// what is there now.
import type { Finding } from "../../server/store/life.ts";
import type { Texts } from "../../server/store/texts.ts";
import { isSameRepository } from "../../shared/review/repository/repository.ts";
import type { Documents } from "../../shared/review/review.ts";
import { describeError, excerpt } from "../../shared/text/excerpt.ts";
import { openFile, type ShownFile, shownFile } from "./file.ts";
import type { Changes } from "./git/changes.ts";
import { onDemand } from "./load.ts";

/** What one ask shows of the disk. */
export interface DiskVersion {
  /** The absolute path of the file, or of the worktree. */
  path?: string;
  documents: Pick<Documents, "fileText" | "repository">;
  texts?: Texts;
  /** The id of the ask that showed the version before. */
  replaces?: string;
  /** Set if comparing takes time, as it does with git. It must then run just before `check`. Never rejects. */
  look?(): Promise<void>;
  /** What git has found, if this shows changes. */
  found?: ShownChanges;
  /** Takes the place of `look` if git has just read the same changes. */
  compareWith?(found: ShownChanges): void;
  /** Compares it with the disk, and says what becomes of an answer. */
  check(mayGoAhead: boolean): Finding;
  /** The version that `check` found. */
  next(replaces: string): DiskVersion;
}

/** A file may never stop changing, as a log does. After this many holds, only an approval is held again. */
const MAX_FILE_HOLDS = 3;

const FILE_IS_GONE = { reason: "Not sent: the file is gone or cannot be shown. You can still use Reply instead." };

const loadGit = onDemand(() => import("./git/changes.ts"));

function fileVersion(file: ShownFile | undefined, holds = 0, replaces?: string): DiskVersion {
  let now = file;
  return {
    path: file?.path,
    documents: { fileText: file?.text },
    replaces,
    check(mayGoAhead) {
      now = file?.reread();
      if (now === file) return "same";
      if (!now) return mayGoAhead ? FILE_IS_GONE : "outdated";
      return mayGoAhead || holds < MAX_FILE_HOLDS ? "new" : "outdated";
    },
    next: (id) => fileVersion(now, holds + 1, id),
  };
}

/** Those from the store have no digest. */
type ShownChanges = Pick<Changes, "top" | "repository"> & { texts?: Texts; digest?: string };

/** An agent that goes on working changes its files all the time, so only an approval is held more than once. */
function changesVersion(changes: string, shown: ShownChanges, replaces?: string): DiskVersion {
  let now = shown;
  /** Why the changes could not be read at the last look. */
  let problem: string | undefined;

  function compareWith(found: ShownChanges): void {
    now = isSameRepository(found.repository, shown.repository) ? shown : found;
    problem = undefined;
  }

  return {
    path: shown.top,
    documents: { repository: shown.repository },
    texts: shown.texts,
    replaces,
    found: shown,
    compareWith,
    async look() {
      try {
        compareWith((await (await loadGit()).readIfChanged(changes, shown.top, shown.digest)) ?? shown);
      } catch (error) {
        problem = describeError(error);
      }
    },
    check(mayGoAhead) {
      if (problem && mayGoAhead) return { reason: `Not sent: these are no longer the changes, since ${problem}.` };
      if (problem) return "outdated";
      if (now === shown) return "same";
      return mayGoAhead || !replaces ? "new" : "outdated";
    },
    next: (id) => changesVersion(changes, now, id),
  };
}

/** Reads what the ask names. If that cannot be shown, rejects with an error that tells the model why. */
export async function readFromDisk(
  { file, changes }: Documents,
  cwd: string,
  signal?: AbortSignal,
): Promise<DiskVersion> {
  if (!changes) return fileVersion(file ? await openFile(file, cwd) : undefined);
  try {
    return changesVersion(changes, await (await loadGit()).readChanges(changes, cwd, signal));
  } catch (error) {
    const cause = `${(error as Error).message}.`;
    throw new Error(`changes ${JSON.stringify(excerpt(changes, 200))} cannot be shown: ${cause}`, { cause });
  }
}

/** What a stored ask shows. */
export function storedVersion(documents: Documents, path: string | undefined, texts: Texts | undefined): DiskVersion {
  const { fileText = "", changes, repository } = documents;
  if (path !== undefined && changes && repository) return changesVersion(changes, { top: path, repository, texts });
  return fileVersion(path === undefined ? undefined : shownFile(path, fileText));
}

/** `check` with the look that it may need. */
export function checkNow(version: DiskVersion): (mayGoAhead: boolean) => Finding | Promise<Finding> {
  return (mayGoAhead) => version.look?.().then(() => version.check(mayGoAhead)) ?? version.check(mayGoAhead);
}
