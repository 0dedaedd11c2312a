// `pi-ask-web hook mask`. Our mod has no access to our code, so it sends here what Claude Code is about to keep.
import { json } from "node:stream/consumers";
import { createSecretFiles } from "../core/secrets.ts";

/** Prints the JSON value on stdin with each secret masked, or nothing if it holds none. `folder` is Pi's agent folder. */
export async function runMaskCommand(folder: string): Promise<void> {
  const value: unknown = process.stdin.isTTY ? undefined : await json(process.stdin).catch(() => undefined);
  if (value === undefined) throw new Error("This command is for our mod in Claude Code to run.");
  const masked = createSecretFiles(folder).hide(value);
  if (masked !== value) process.stdout.write(JSON.stringify(masked));
}
