import { existsSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { decodeDocument, isBinary } from "../../server/store/decode.ts";
import { LIMITS } from "../../shared/limits.ts";
import { excerpt } from "../../shared/text/excerpt.ts";
import { INVALID_BYTES } from "../../shared/text/hidden.ts";
import { withoutBlankEnd, withPlainLineEnds } from "../../shared/text/line-ends.ts";
import { isRemote } from "../../shared/text/remote.ts";

const TOO_LARGE = "is over 1 MB";

/** The ways to read the model's `file`, starting with the path as written. Pi's own tools accept the same forms. */
function spellingsOf(file: string): string[] {
  // A user mentions a file as `@plan.md`, and the model may copy the `@`.
  const spellings = [file, file.replace(/^@/, "")].flatMap((path) => [path, path.replace(/\p{Zs}/gu, " ")]);
  if (process.platform !== "win32") return spellings;
  // Git Bash, Cygwin and WSL write `C:/` as `/c/`, `/cygdrive/c/` and `/mnt/c/`.
  return spellings.flatMap((path) => [path, path.replace(/^(?:\/cygdrive|\/mnt)?\/([a-z])\//i, "$1:/")]);
}

/** The absolute path, or `undefined` for a bad URL or a place on another machine. */
function localPath(spelling: string, cwd: string): string | undefined {
  if (/^~[\\/]/.test(spelling)) return join(homedir(), spelling.slice(2));
  try {
    const path = /^file:\//i.test(spelling) ? fileURLToPath(spelling) : spelling;
    return isRemote(path) ? undefined : resolve(cwd, path);
  } catch {
    return undefined;
  }
}

/** The absolute path of the first spelling of `file` that exists, or else of the first. Throws if `file` is not local. */
export function locateFile(file: string, cwd: string): string {
  const paths = spellingsOf(file).flatMap((spelling) => localPath(spelling, cwd) ?? []);
  const path = paths.find((candidate) => existsSync(candidate)) ?? paths[0];
  if (!path) throw new Error("is not a local path");
  return path;
}

function attempt<T>(step: () => T, fault: string): T {
  try {
    return step();
  } catch {
    throw new Error(fault);
  }
}

function readBytes(path: string): Buffer {
  const stats = attempt(() => statSync(path), "does not exist");
  // Reading a pipe or a device would never end.
  if (!stats.isFile()) throw new Error("is not a regular file");
  if (stats.size > LIMITS.fileBytes) throw new Error(TOO_LARGE);
  return attempt(() => readFileSync(path), "cannot be read");
}

function textOf(bytes: Buffer): string {
  if (isBinary(bytes))
    throw new Error("is binary. UTF-16 without a byte order mark looks so too, and must be saved as UTF-8");
  const text = withoutBlankEnd(decodeDocument(bytes).text);
  if (!text) throw new Error("is empty");
  return text;
}

/** The file that an ask shows. */
export interface ShownFile {
  path: string;
  /** As it is saved, with its hidden characters. `versionOf` makes it safe to show. */
  text: string;
  /** The file as it is now, which is this object if its text is the same. Undefined if it can no longer be shown. */
  reread(): ShownFile | undefined;
}

/** `bytes` are what `text` was read from, if they are known. They save decoding a file that has not changed. */
export function shownFile(path: string, text: string, bytes?: Buffer): ShownFile {
  const file: ShownFile = {
    path,
    text,
    reread() {
      try {
        const now = readBytes(path);
        const next = bytes?.equals(now) ? file : shownFile(path, textOf(now), now);
        // All invalid bytes read alike, so equal texts do not prove that these files are equal.
        if (bytes && text.includes(INVALID_BYTES)) return next;
        // An editor may save the whole file again with other line endings, which changes nothing that the user saw.
        return withPlainLineEnds(next.text) === withPlainLineEnds(text) ? file : next;
      } catch {
        return undefined;
      }
    },
  };
  return file;
}

/** If the file cannot be shown, rejects with an error that tells the model why. Its `cause` is without advice. */
export async function openFile(file: string, cwd: string): Promise<ShownFile> {
  try {
    const path = locateFile(file, cwd);
    const bytes = readBytes(path);
    return shownFile(path, textOf(bytes), bytes);
  } catch (error) {
    const { message } = error as Error;
    const advice =
      message === TOO_LARGE
        ? "Split it and ask about each part, or leave generated files out of a patch."
        : "Name a markdown, diff or text file, or put the text in context.";
    const cause = `file ${JSON.stringify(excerpt(file, 200))} ${message}.`;
    throw new Error(`${cause} ${advice}`, { cause });
  }
}
