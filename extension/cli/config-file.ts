// Edits files that belong to another program: all of them, or none.
import { chmodSync, chownSync, constants, existsSync, lstatSync, mkdirSync, realpathSync, statSync } from "node:fs";
import { access, open, readFile, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { replaceFile } from "../../server/whole-file.ts";
import { describeError } from "../../shared/text/excerpt.ts";
import { quietly } from "../core/quietly.ts";

const BOM = "\ufeff";

export interface FileEdit {
  file: string;
  /** Gets the text without its BOM, and an empty text for a missing file. Throws to refuse the text. */
  edit(text: string): string;
}

interface Change {
  file: string;
  /** Undefined if there was no file. */
  before: string | undefined;
  after: string;
}

export interface Edited {
  /** The files whose text is now different. */
  changed: string[];
  undo(): Promise<void>;
}

async function readWithBom(file: string): Promise<string | undefined> {
  if (!existsSync(file)) {
    if (lstatSync(file, { throwIfNoEntry: false })) throw new Error("It is a link to a file that does not exist");
    return undefined;
  }
  if (!statSync(file).isFile()) throw new Error("It is not a file");
  const bytes = await readFile(file);
  const text = bytes.toString("utf8");
  // Any other encoding would be damaged when it is written back.
  if (text.includes("\0") || !bytes.equals(Buffer.from(text))) throw new Error("It is not saved as UTF-8");
  return text;
}

const withoutBom = (text = ""): string => (text.startsWith(BOM) ? text.slice(BOM.length) : text);

/** The text as an edit gets it. Throws a sentence without its full stop. */
export const readConfigFile = async (file: string): Promise<string> => withoutBom(await readWithBom(file));

async function changeFor({ file, edit }: FileEdit): Promise<Change | undefined> {
  const before = await readWithBom(file);
  const after = (before?.startsWith(BOM) ? BOM : "") + edit(withoutBom(before));
  if (after === (before ?? "")) return undefined;
  // The file is replaced by a rename, which would succeed on a read-only file too. So the permission is checked first.
  if (before !== undefined)
    await access(file, constants.W_OK).catch(() => Promise.reject(new Error("It is read-only")));
  return { file, before, after };
}

/** Cuts the file only after the write, so that the old text still has its room on a disk that turns out to be full. */
async function overwrite(file: string, text: string): Promise<void> {
  const handle = await open(file, "r+");
  try {
    await handle.writeFile(text);
    await handle.truncate(Buffer.byteLength(text));
  } finally {
    await handle.close();
  }
}

/** Keeps the file's mode and owner, and every link to it. A new file is private. */
async function write(file: string, text: string): Promise<void> {
  const replace = (path: string): void =>
    replaceFile(path, text, { draft: `${path}.pi-ask-web-${process.pid}.tmp`, flush: true });
  if (!existsSync(file)) {
    mkdirSync(dirname(file), { recursive: true });
    return replace(file);
  }
  const target = realpathSync(file);
  const { nlink, dev, mode, uid, gid } = statSync(target);
  // A replacement is a new file. Other hard links would keep the old text, and a file mounted into a container refuses it.
  if (nlink > 1 || dev !== statSync(dirname(target)).dev) return overwrite(target, text);
  replace(target);
  // Only root may give a file to another user, and some file systems have no owners or modes.
  quietly(() => chownSync(target, uid, gid));
  quietly(() => chmodSync(target, mode));
}

async function restore(changes: Change[]): Promise<void> {
  for (const { file, before } of changes.toReversed()) {
    try {
      const now = existsSync(file) ? await readFile(file, "utf8") : undefined;
      if (now === before) continue;
      await (before === undefined ? rm(file) : write(file, before));
    } catch (error) {
      throw new Error(`${file} was changed, and could not be put back after a failure. ${describeError(error)}.`);
    }
  }
}

const refusal = (file: string, error: unknown): Error => new Error(`${file} was not changed. ${describeError(error)}.`);

/** Replaces each file's text with what its `edit` makes of it, and keeps its BOM. After a failure, all are as they were. */
export async function editFiles(edits: FileEdit[]): Promise<Edited> {
  const changes: Change[] = [];
  for (const edit of edits) {
    const change = await changeFor(edit).catch((error) => Promise.reject(refusal(edit.file, error)));
    if (change) changes.push(change);
  }
  for (const [at, { file, after }] of changes.entries()) {
    try {
      await write(file, after);
    } catch (error) {
      await restore(changes.slice(0, at + 1));
      throw refusal(file, error);
    }
  }
  return { changed: changes.map(({ file }) => file), undo: () => restore(changes) };
}
