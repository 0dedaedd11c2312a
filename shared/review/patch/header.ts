// What the lines above a file's first hunk say about the file.
import { parsePatch } from "diff/lib/patch/parse.js";
import { markHidden } from "../../text/hidden.ts";
import type { ChangedFile } from "../file.ts";

export type Header = Pick<ChangedFile, "path" | "oldPath" | "status" | "binary" | "oldMode" | "mode" | "index">;

const NO_FILE = "/dev/null";
/** Git's `a/` and `b/`, or the letters that `diff.mnemonicPrefix` puts in their place. */
const PREFIX = /^[abciow12]\//;

/** Git writes an unusual name in quotes, with escapes. The library can read those, but only in a whole header. */
function unquoted(name: string): string {
  if (!name.startsWith('"')) return name;
  const read = parsePatch(`--- ${name}\n+++ ${name}`)[0]?.newFileName ?? name;
  // If the name is not UTF-8, its escapes say more than a replacement character does.
  return read.includes("\ufffd") ? name.slice(1, -1) : read;
}

/** A name can hold any character, and must stay on one line. */
function printable(name: string): string {
  return markHidden(name).replaceAll("\n", "\\n").replaceAll("\t", "\\t");
}

/** The names in a `diff --git` line. Unless the file was renamed, both have the same number of spaces. */
function namesInCommand(line: string): string[] {
  const [, combined, rest] = /^diff --(?:(cc|combined)|git) (.*)/.exec(line) ?? [];
  if (!rest) return [];
  if (combined) return [rest, rest];
  const words = rest.split(" ");
  const half = Math.ceil(words.length / 2);
  return [words.slice(0, half).join(" "), words.slice(half).join(" ")];
}

/** The name after `---` or `+++`. A new, deleted or binary file has its name only in the `diff --git` line. */
function nameOf(written: string | undefined, inCommand = ""): string {
  return unquoted(written && written !== NO_FILE ? written : inCommand);
}

/** The folders and the file name in which both paths end. */
function commonEnd(old: string, next: string): string {
  const oldParts = old.split("/");
  const nextParts = next.split("/");
  let shared = 0;
  while (shared < nextParts.length && oldParts.at(-shared - 1) === nextParts.at(-shared - 1)) shared++;
  return nextParts.slice(nextParts.length - shared).join("/");
}

/** The path of a file that was not renamed, from its names on the two sides. */
function pathOf(old: string, next: string, isGit: boolean): string {
  // With `diff.noprefix` both names are the same, and a folder may be called `a`.
  if (old === next) return next;
  if (PREFIX.test(next) && (!old || PREFIX.test(old))) return next.slice(2);
  // Git can be given any prefixes. In the output of `diff -r`, the first folders are real ones.
  return (isGit && commonEnd(old, next)) || next;
}

export function readHeader(lines: string[]): Header {
  /** What follows the pattern, in the first line that starts with it. */
  function field(start: RegExp): string | undefined {
    return lines.find((line) => start.test(line))?.replace(start, "");
  }
  const command = namesInCommand(lines[0] ?? "");
  // A tab ends a name. Other programs write a date after it.
  const oldName = field(/^--- /)?.split("\t")[0];
  const newName = field(/^\+\+\+ /)?.split("\t")[0];
  const movedFrom = field(/^(?:rename|copy) from /);
  const movedTo = field(/^(?:rename|copy) to /);
  const addedMode = field(/^new file mode /);
  const deletedMode = field(/^deleted file mode /);
  const index = field(/^index /);
  // A merge's combined diff writes `mode 100644,100644..100755`.
  const mergedModes = field(/^mode /)?.split(/,|\.\./) ?? [];

  function status(): Header["status"] {
    if (addedMode || oldName === NO_FILE) return "added";
    if (deletedMode || newName === NO_FILE) return "deleted";
    if (!movedFrom) return "modified";
    return field(/^copy from /) ? "copied" : "renamed";
  }

  function path(): string {
    if (movedTo) return unquoted(movedTo);
    const old = nameOf(oldName, command[0]);
    const next = nameOf(newName, command[1]);
    return next ? pathOf(old, next, command.length > 0) : pathOf("", old, false);
  }

  return {
    path: printable(path()) || "(no name)",
    oldPath: movedFrom && printable(unquoted(movedFrom)),
    status: status(),
    binary: lines.some((line) => /^(?:Binary files |GIT binary patch)/.test(line)),
    oldMode: field(/^old mode /) ?? mergedModes.find((mode) => mode !== mergedModes.at(-1)),
    mode: field(/^new mode /) ?? addedMode ?? deletedMode ?? mergedModes.at(-1) ?? index?.split(" ")[1],
    index,
  };
}
