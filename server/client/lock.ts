import { readFileSync, rmSync, statSync } from "node:fs";
import { markedProcess, processMark } from "../store/mark.ts";
import { createFile } from "../whole-file.ts";

/** A holder that takes longer than this may be suspended. */
const STALE_MS = 10_000;

/**
 * Keeps agents that ask at the same moment from each starting a server. The lock need not be perfect: if two servers
 * do start, the later one exits. Delete the file to release it.
 */
export function takeLock(lock: string): boolean {
  try {
    createFile(lock, processMark());
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") {
      // On a full disk the file is created, and only the write fails.
      rmSync(lock, { force: true });
      throw error;
    }
  }
  try {
    const holder = markedProcess(readFileSync(lock, "utf8"));
    if (holder?.running === false || Math.abs(Date.now() - statSync(lock).mtimeMs) > STALE_MS) rmSync(lock);
  } catch {
    // The holder has just released the lock.
  }
  return false;
}
