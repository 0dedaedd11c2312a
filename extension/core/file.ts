import { readFile, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { LIMITS } from "../../shared/ask/limits.ts";
import type { Questionnaire } from "../../shared/ask/question.ts";
import { isRemote } from "../../shared/ask/remote.ts";
import { excerpt } from "../../shared/text/excerpt.ts";
import { cleanText } from "../../shared/text/text.ts";
import { decodeText } from "./text/decode.ts";

/** As Pi's own tools read a path: a leading `@` is dropped, and `~` is the home folder. */
export function locateFile(file: string, cwd: string): string {
  const path = file.replace(/^@/, "");
  return /^~[\\/]/.test(path) ? join(homedir(), path.slice(2)) : resolve(cwd, path);
}

async function readText(file: string, cwd: string): Promise<string> {
  if (isRemote(file)) throw new Error("is not a local path");
  const path = locateFile(file, cwd);
  const stats = await stat(path).catch(() => Promise.reject(new Error("does not exist")));
  // Reading a pipe or a device would never end.
  if (!stats.isFile()) throw new Error("is not a regular file");
  if (stats.size > LIMITS.fileBytes) throw new Error("is over 1 MB");
  const bytes = await readFile(path).catch(() => Promise.reject(new Error("cannot be read")));
  const decoded = await decodeText(bytes).catch(({ message }) => Promise.reject(new Error(`is ${message}`)));
  // A binary file full of zeros can pass for UTF-16.
  if (decoded.includes("\0")) throw new Error("is binary");
  const text = cleanText(decoded.replace(/\r\n?/g, "\n")).trimEnd();
  if (!text) throw new Error("is empty");
  return text;
}

/** Adds the text of the file that the ask names, read once. Throws the reason, for the model, if it cannot be shown. */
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
