// How a repository's changes differ from those that the user last reviewed.
import { type Entry, isSameContent, keyOf, type Repository } from "./repository.ts";

export interface Since {
  /** By the key of each file that is new or differs. The others are as the user last saw them. */
  files: Map<string, "added" | "changed">;
  /** The keys of the last round's files that have left the changes. */
  gone: Set<string>;
  /** For each file of the present changes, and then for each that has left: from what the user saw to what is there now. */
  entries: Entry[];
}

/** A file that left the changes is as its base has it again. That is only known if the base is the same. */
function reverted(entry: Entry): Entry {
  const { path, oldPath, old, next, added, removed, unshown } = entry;
  const names = oldPath ? { path: oldPath, oldPath: path } : { path };
  return { ...names, old: next, next: old, added: removed, removed: added, unshown };
}

export function changesSince(earlier: Repository, now: Repository): Since {
  const unpaired = new Map(earlier.files.map((entry) => [keyOf(entry), entry]));
  const namesakes = now.files.map((entry) => unpaired.get(keyOf(entry)));
  for (const entry of now.files) unpaired.delete(keyOf(entry));

  /** A file that was renamed meanwhile had its base's name, or another new name, or else the very same bytes. */
  const byOrigin = new Map([...unpaired.values()].map((entry) => [entry.oldPath ?? entry.path, entry]));
  const byContent = new Map([...unpaired.values()].map((entry) => [!entry.old && entry.next?.id, entry]));
  function takeRenamed({ path, oldPath, old, next, isStagedText }: Entry): Entry | undefined {
    const found = byOrigin.get(oldPath ?? path) ?? (old || !next ? undefined : byContent.get(next.id));
    return found && !isStagedText && !found.isStagedText && unpaired.delete(keyOf(found)) ? found : undefined;
  }

  const files: Since["files"] = new Map();
  const entries = now.files.map((entry, at): Entry => {
    const seen = namesakes[at] ?? takeRenamed(entry);
    if (!seen) {
      files.set(keyOf(entry), "added");
      return entry;
    }
    const oldPath = seen.path === entry.path ? undefined : seen.path;
    if (oldPath || !isSameContent(seen.old, entry.old) || !isSameContent(seen.next, entry.next))
      files.set(keyOf(entry), "changed");
    // The earlier text of a file that was too large, or binary, is not stored.
    return { ...entry, oldPath, old: seen.next, added: 0, removed: 0, unshown: entry.unshown ?? seen.unshown };
  });
  const left = earlier.base === now.base ? [...unpaired.values()].filter(({ isStagedText }) => !isStagedText) : [];
  // A staged text also leaves when its working file is staged, and that file is still there to read.
  const paths = new Set(now.files.map(({ path }) => path));
  const gone = [...unpaired.values()].filter(({ path, isStagedText }) => !isStagedText || !paths.has(path));
  return { files, gone: new Set(gone.map(keyOf)), entries: [...entries, ...left.map(reverted)] };
}
