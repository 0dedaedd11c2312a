// A file that changes on disk while its ask waits. The send is held, and a new ask shows the new text.
import type { ShownFile } from "./file.ts";

/** The text of the file that one ask shows. */
export interface FileVersion {
  file?: ShownFile;
  /** The id of the ask that showed the text before. */
  replaces?: string;
  check(): "same" | "new" | "lost";
  /** The version that `check` found. */
  next(replaces: string): FileVersion;
}

/** A file that never stops changing, such as a log, must not make the ask unanswerable. */
const MAX_HOLDS = 3;

function versionOf(file: ShownFile | undefined, holds: number, replaces?: string): FileVersion {
  let now = file;
  return {
    file,
    replaces,
    check() {
      now = file?.reread();
      return now === file ? "same" : now && holds < MAX_HOLDS ? "new" : "lost";
    },
    next: (id) => versionOf(now, holds + 1, id),
  };
}

export const firstVersion = (file: ShownFile | undefined): FileVersion => versionOf(file, 0);
