// Passes a call's answer from our hook after the tool to the process that watches the call. The transcript gets the
// result only once all the user's hooks have finished, and does not say where a plan was approved.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { quietly } from "../core/quietly.ts";
import { type Allowed, answerIn } from "./events.ts";

/** A receipt is deleted when it is read. One that nobody has read for this long goes at the next write. */
const UNREAD_MS = 60_000;

const receiptsIn = (folder: string): string => join(folder, "ask-web", "claude");
const fileOf = (folder: string, call: string): string => join(receiptsIn(folder), `${encodeURIComponent(call)}.json`);

function prepareFolder(folder: string): void {
  const receipts = receiptsIn(folder);
  mkdirSync(receipts, { recursive: true, mode: 0o700 });
  for (const file of readdirSync(receipts).map((name) => join(receipts, name)))
    quietly(() => Date.now() - statSync(file).mtimeMs > UNREAD_MS && rmSync(file));
}

const claimOf = (folder: string, call: string): string => `${fileOf(folder, call)}.claim`;

/** Notes that this process shows the call's permission prompt. False if another has done so first. */
export function claimCall(folder: string, call: string): boolean {
  try {
    prepareFolder(folder);
    writeFileSync(claimOf(folder, call), "", { flag: "wx", mode: 0o600 });
    return true;
  } catch {
    return false;
  }
}

export const isClaimed = (folder: string, call: string): boolean => existsSync(claimOf(folder, call));

/** Never throws: the transcript has the result too. */
export function writeReceipt(folder: string, call: string, answer: Allowed): void {
  quietly(() => {
    prepareFolder(folder);
    writeFileSync(fileOf(folder, call), JSON.stringify({ at: Date.now(), answer }), { mode: 0o600 });
  });
}

/** Reads and deletes the call's receipt, unless it is from before `since`. */
export function takeReceipt(folder: string, call: string, since: number): Allowed | undefined {
  try {
    const { at, answer }: { at: number; answer: unknown } = JSON.parse(readFileSync(fileOf(folder, call), "utf8"));
    if (at < since) return undefined;
    rmSync(fileOf(folder, call), { force: true });
    return answerIn(answer);
  } catch {
    // There is none, or it is still being written.
    return undefined;
  }
}
