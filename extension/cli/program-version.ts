// Asks another program for its version, and lets it write nothing.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";

const REPLY_SECONDS = 10;

/** Whether `version` comes before `other`. Both are numbers with dots between them. */
export function isOlder(version: string, other: string): boolean {
  return version.localeCompare(other, "en", { numeric: true }) < 0;
}

/** Gives only the number. Rejects with words that follow the program's name, and never quote its output. */
export async function versionOf(program: string): Promise<string> {
  // Codex fills its home folder even for `--version`, unless that path is a file.
  const env = { ...process.env, CODEX_HOME: process.execPath };
  const signal = AbortSignal.timeout(REPLY_SECONDS * 1000);
  const child = spawn(program, ["--version"], { env, signal, stdio: ["ignore", "pipe", "ignore"], windowsHide: true });
  const [output, [code]] = await Promise.all([text(child.stdout), once(child, "close")]).catch(
    (error: NodeJS.ErrnoException) => {
      // A program that ignores the signal, or one that it has started, must not keep this process running.
      child.stdout.destroy();
      child.unref();
      throw new Error(signal.aborted ? `did not answer in ${REPLY_SECONDS} s` : `cannot be run (${error.code})`);
    },
  );
  const version = /\b\d+\.\d+\.\d+/.exec(output)?.[0];
  if (code !== 0 || !version) throw new Error("fails when it is asked for its version");
  return version;
}
