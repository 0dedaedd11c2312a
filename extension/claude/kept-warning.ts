// Claude Code ignores what a hook prints once its dialog is answered. So a warning for a user who is away is kept in a
// file, and the hook that runs at the end of the next turn shows it.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { quietly } from "../core/quietly.ts";

const fileIn = (folder: string): string => join(folder, "ask-web", "claude-warning");

export function keepWarning(folder: string, message: string): void {
  quietly(() => {
    mkdirSync(dirname(fileIn(folder)), { recursive: true, mode: 0o700 });
    writeFileSync(fileIn(folder), message, { mode: 0o600 });
  });
}

export function takeWarning(folder: string): string | undefined {
  try {
    const message = readFileSync(fileIn(folder), "utf8");
    rmSync(fileIn(folder));
    return message;
  } catch {
    // There is none, or another session has just taken it.
    return undefined;
  }
}
