// What the lines above a file's first hunk say about the file.
import { parsePatch, type StructuredPatch } from "diff";
import { cleanText } from "../text/text.ts";
import type { DiffFile } from "./model.ts";

export type Header = Pick<DiffFile, "path" | "oldPath" | "status" | "binary" | "modes" | "index">;

const NO_FILE = "/dev/null";
/** Git's `a/` and `b/`, or the letters that `diff.mnemonicPrefix` puts in their place. */
const PREFIX = /^[abciow12]\//;

function read(lines: string[]): Partial<StructuredPatch> {
  try {
    return parsePatch(lines.join("\n"))[0] ?? {};
  } catch {
    return {};
  }
}

/** The library reads the names in this line only if they start with `a/` and `b/`, or are quoted. */
function namesInCommand(line: string): [string, string] | undefined {
  const [, combined, rest] = /^diff --(?:(cc|combined)|git) (.*)/.exec(line) ?? [];
  if (!rest) return undefined;
  if (combined) return [rest, rest];
  const { oldFileName, newFileName } = read([line]);
  const half = Math.floor(rest.length / 2);
  return oldFileName && newFileName ? [oldFileName, newFileName] : [rest.slice(0, half), rest.slice(half + 1)];
}

/** A name can hold any character, and must stay on one line. */
function printable(name: string): string {
  return cleanText(name.replace(/\p{Cc}/gu, (character) => JSON.stringify(character).slice(1, -1)));
}

export function readHeader(lines: string[]): Header {
  const { oldFileName, newFileName, isRename, isCopy, isCreate, isDelete, oldMode, newMode } = read(lines);
  const moved = read(lines.filter((line) => /^(?:diff --git|rename|copy) /.test(line)));
  const command = namesInCommand(lines[0] ?? "") ?? [];
  const named = isRename || isCopy ? [moved.oldFileName, moved.newFileName] : [oldFileName, newFileName];
  // The library trims the names after `---` and `+++`.
  const [old, next] = named.map((name, side) =>
    !name || name === NO_FILE || name === command[side]?.trim() ? command[side] : name,
  );
  // With `diff.noprefix` both names are the same, and a folder may be called `a`.
  const prefixed = old !== next && [old, next].every((name) => name === undefined || PREFIX.test(name));
  const [oldPath, newPath] = [old, next].map((name) => name && printable(prefixed ? name.slice(2) : name));
  const [added, deleted] = [isCreate || oldFileName === NO_FILE, isDelete || newFileName === NO_FILE];
  return {
    path: (deleted ? oldPath : newPath) ?? oldPath ?? "(no name)",
    oldPath: isRename || isCopy ? oldPath : undefined,
    status: added ? "added" : deleted ? "deleted" : isRename ? "renamed" : isCopy ? "copied" : "modified",
    binary: lines.some((line) => /^(?:Binary files |GIT binary patch)/.test(line)),
    modes: oldMode && newMode ? [oldMode, newMode] : undefined,
    index: lines.find((line) => line.startsWith("index ")),
  };
}
