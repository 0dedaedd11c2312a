import { existsSync } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { LIMITS } from "../../shared/ask/limits.ts";
import type { Questionnaire } from "../../shared/ask/question.ts";
import { isRemote } from "../../shared/ask/remote.ts";
import { excerpt } from "../../shared/text/excerpt.ts";
import { cleanText } from "../../shared/text/text.ts";
import { decodeText } from "./text/decode.ts";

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

async function readText(file: string, cwd: string): Promise<string> {
  const path = locateFile(file, cwd);
  const stats = await stat(path).catch(() => Promise.reject(new Error("does not exist")));
  // Reading a pipe or a device would never end.
  if (!stats.isFile()) throw new Error("is not a regular file");
  if (stats.size > LIMITS.fileBytes) throw new Error("is over 1 MB");
  const bytes = await readFile(path).catch(() => Promise.reject(new Error("cannot be read")));
  const decoded = await decodeText(bytes).catch(({ message }) => Promise.reject(new Error(`is ${message}`)));
  // The detector can mistake a binary file with many zero bytes for UTF-16.
  if (decoded.includes("\0")) throw new Error("is binary");
  const text = cleanText(decoded.replace(/\r\n?/g, "\n")).trimEnd();
  if (!text) throw new Error("is empty");
  return text;
}

/** Adds the text of the file that the ask names. If the file cannot be shown, throws an error that tells the model why. */
export async function withFileText(questionnaire: Questionnaire, cwd: string): Promise<Questionnaire> {
  const { file } = questionnaire;
  if (!file) return questionnaire;
  try {
    return { ...questionnaire, fileText: await readText(file, cwd) };
  } catch (error) {
    const fault = `file ${JSON.stringify(excerpt(file, 200))} ${(error as Error).message}`;
    throw new Error(`${fault}. Name a markdown, diff or text file, or put the text in context.`);
  }
}
