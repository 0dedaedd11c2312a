// Runs the user's own git, without a shell.
import { spawn } from "node:child_process";
import { findProgram } from "../../../server/client/find-program.ts";
import { excerpt } from "../../../shared/text/excerpt.ts";

export interface RunOptions {
  input?: Buffer;
  env?: NodeJS.ProcessEnv;
}

/** Gives the command's output. If git fails, rejects with a `GitError`. */
export type Git = (args: string[], options?: RunOptions) => Promise<Buffer>;

export class GitError extends Error {}

/** Git would otherwise write to the repository while it only reads: a refreshed index, or a monitor's files. */
const READ_ONLY = ["--no-optional-locks", "-c", "core.fsmonitor=false"];

/** A filter that asks for a password, or a stalled network drive, must not hold a send for ever. */
const TIMEOUT_MS = 120_000;

function failure(stderr: string): GitError {
  const lines = stderr.trim().split(/\r?\n/);
  const cause = lines.find((line) => /^(?:fatal|error): /.test(line)) ?? lines[0];
  return new GitError(`git says: ${excerpt(cause?.replace(/^(?:fatal|error): /, "") || "it was stopped", 300)}`);
}

/** Throws if there is no git. */
export function gitIn(cwd: string, signal?: AbortSignal): Git {
  const program = findProgram(["git"]);
  if (!program) throw new Error("git is not installed, or not on the PATH");
  return (args, { input, env } = {}) =>
    new Promise((resolve, reject) => {
      const child = spawn(program, [...READ_ONLY, ...args], {
        cwd,
        signal,
        timeout: TIMEOUT_MS,
        windowsHide: true,
        // Its messages go to the model, and some are told apart by their words.
        env: { ...process.env, LANGUAGE: "en", GIT_TERMINAL_PROMPT: "0", ...env },
      });
      const output: Buffer[] = [];
      const errors: Buffer[] = [];
      child.stdout.on("data", (chunk: Buffer) => output.push(chunk));
      child.stderr.on("data", (chunk: Buffer) => errors.push(chunk));
      // If git exits before it has read its input, its exit code says why.
      child.stdin.on("error", () => {});
      child.stdin.end(input);
      child.on("error", reject);
      child.on("close", (code) => {
        if (code === 0) resolve(Buffer.concat(output));
        else reject(failure(Buffer.concat(errors).toString()));
      });
    });
}

export function linesOf(output: Buffer): string[] {
  return output.toString().split("\n").filter(Boolean);
}

/** The fields of a `-z` output. Each byte is one character, since a file's name need not be valid UTF-8. */
export function fieldsOf(output: Buffer): string[] {
  return output.toString("latin1").split("\0").slice(0, -1);
}

/** The reverse of `fieldsOf`. */
export function inputOf(fields: string[], terminator = "\0"): Buffer {
  return Buffer.from(fields.map((field) => field + terminator).join(""), "latin1");
}

/** Gives undefined in place of git's own refusal, for a question whose answer may be "there is none". */
export function unlessRefused(error: unknown): undefined {
  if (error instanceof GitError) return undefined;
  throw error;
}
