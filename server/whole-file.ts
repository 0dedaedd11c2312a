// Files that one process replaces while others read them. Windows refuses the rename for as long as a reader has the
// file open, and a reader while the rename is under way, so both are tried again.
import { existsSync, rmSync, writeFileSync } from "node:fs";
import stubborn from "stubborn-fs";

/** The process is blocked meanwhile, so it does not wait out a program that keeps the file open. */
const RENAME_MS = 500;
const OPEN_MS = 50;

export function readWholeFile(path: string): string {
  return stubborn.retry.readFileSync({ timeout: OPEN_MS })(path, "utf8");
}

/** Throws EEXIST if the file is there. Windows also refuses the name for a moment after the file was deleted. */
export function createFile(path: string, text: string): void {
  stubborn.retry.writeFileSync({ timeout: OPEN_MS })(path, text, { flag: "wx", mode: 0o600 });
}

/** Windows also refuses a new file's rename while a virus scanner reads it. */
export function renameFile(from: string, to: string): void {
  stubborn.retry.renameSync({ timeout: RENAME_MS })(from, to);
}

interface Replacing {
  /** The default is a fixed name, so the next call replaces a draft that a kill left. Writers that overlap each need their own. */
  draft?: string;
  /** Waits for the disk, so that a power cut cannot leave the file empty. That is too slow for each key. */
  flush?: boolean;
}

/** Leaves either the old text or the new, in a file that only this user can read. */
export function replaceFile(path: string, text: string, { draft = `${path}.tmp`, flush }: Replacing = {}): void {
  try {
    writeFileSync(draft, text, { mode: 0o600, flush });
    renameFile(draft, path);
  } catch (error) {
    if (existsSync(draft)) rmSync(draft);
    throw error;
  }
}
