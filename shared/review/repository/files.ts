// The files of a repository's changes, before any text has been loaded.
import type { DiffFile, DiffPart } from "../diff.ts";
import type { ChangedFile, Stretch, VersionFile } from "../file.ts";
import type { Entry } from "./repository.ts";

/** Each file has this many lines of the view to itself, so loading or expanding one file moves no other. */
const LINES_OF_FILE = 2 ** 24;
/** A line of the view that is below every file. */
export const LINE_AFTER_FILES = LINES_OF_FILE * 2 ** 16;

function statusOf({ old, next, oldPath }: Entry): ChangedFile["status"] {
  if (!next) return "deleted";
  if (!old) return "added";
  return oldPath ? "renamed" : "modified";
}

/** What stands in place of the lines of a file that has none to show. */
function notesOn({ old, next, unshown }: Entry): string[] {
  if (unshown === "large") {
    const megabytes = Math.max(old?.size ?? 0, next?.size ?? 0) / 1024 / 1024;
    return [`This file is too large to show: it has ${megabytes.toFixed(1)} MB.`];
  }
  if (unshown !== "submodule") return [];
  const commits = [old, next].flatMap((content) => content?.id.slice(0, 12) || []);
  const which = commits.length > 0 ? `Commit ${[...new Set(commits)].join(" → ")}. ` : "";
  return [`${which}The files of this repository are not shown.`];
}

/** The file at this position of the list, from 0. It is pending if it has lines to load. */
export function unloadedFile(entry: Entry, position: number): DiffFile {
  const { path, oldPath, old, next, added, removed, unshown } = entry;
  const line = (position + 1) * LINES_OF_FILE;
  const notes = notesOn(entry);
  return {
    type: "file",
    entry,
    path,
    oldPath,
    status: statusOf(entry),
    binary: unshown === "binary" || unshown === "image",
    mode: (next ?? old)?.mode,
    oldMode: old && next && old.mode !== next.mode ? old.mode : undefined,
    index: `${old?.id ?? ""}..${next?.id ?? ""}`,
    text: [],
    oldText: [],
    line,
    lastLine: line + notes.length,
    added,
    removed,
    rows: notes.map((text, at) => ({ kind: "note", line: line + 1 + at, text })),
    ...(!unshown && { pending: true }),
  };
}

/** The two lists of a version that has this commit message and these files. */
export function listsOf(
  message: string,
  files: DiffFile[],
): { files: [VersionFile, ...DiffFile[]]; parts: DiffPart[] } {
  const own: Stretch[] = message ? [{ line: 1, text: message }] : [];
  const above = own.map((stretch): DiffPart => ({ type: "text", ...stretch }));
  return { files: [{ text: own }, ...files], parts: [...above, ...files] };
}
