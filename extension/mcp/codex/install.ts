// The Codex that started this server: its program, its home folder, and what it records there of a thread.
// Codex passes neither path on, but it puts two folders of its own at the start of the server's PATH.
import { execFile } from "node:child_process";
import { createReadStream, existsSync, realpathSync } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, delimiter, dirname, isAbsolute, join } from "node:path";
import { text } from "node:stream/consumers";
import { findProgram } from "../../../server/client/find-program.ts";

const QUEUE_TIMEOUT_MS = 30_000;
/** The event that ends a turn is in this last part of a transcript, unless it quotes a very long message. */
const TAIL_BYTES = 256_000;
/** A turn that has written nothing for this long counts as over, so that an end which we miss only delays the answer. */
const QUIET_MS = 60_000;

const foldersOnPath = (): string[] => (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);

/** `CODEX_HOME/tmp/arg0…/codex-arg0…`, which holds Codex's other names for its own program. */
const aliasFolder = (): string | undefined =>
  foldersOnPath().find((folder) => basename(folder).startsWith("codex-arg0"));

export function codexHome(): string {
  const aliases = aliasFolder();
  return process.env.CODEX_HOME || (aliases ? join(aliases, "..", "..", "..") : join(homedir(), ".codex"));
}

/** Always a real program. On Windows, the `codex` that npm puts on the PATH is a script, which would need a shell. */
function codexProgram(): string | undefined {
  const name = process.platform === "win32" ? "codex.exe" : "codex";
  // In a package of Codex, `codex-path` is next to `bin`.
  const tools = foldersOnPath().find((folder) => basename(folder) === "codex-path");
  const packaged = tools && join(dirname(tools), "bin", name);
  if (packaged && existsSync(packaged)) return packaged;
  // A symbolic link to the program, except on Windows.
  const aliases = aliasFolder();
  const alias = aliases && join(aliases, "apply_patch");
  return alias && existsSync(alias) ? realpathSync(alias) : findProgram(["codex"]);
}

/**
 * Queues a user message, which Codex gives to the model once the thread is running and idle. Other users of the machine
 * can read `message` in the list of processes. Rejects with the reason.
 */
export async function queueMessage(thread: string, message: string): Promise<void> {
  const program = codexProgram();
  if (!program) throw new Error("the program codex was not found");
  const args = ["queue", `--thread=${thread}`, `--message=${message}`];
  const options = { env: { ...process.env, CODEX_HOME: codexHome() }, timeout: QUEUE_TIMEOUT_MS, windowsHide: true };
  await new Promise<void>((resolve, reject) => {
    const child = execFile(program, args, options, (error, _, stderr) => {
      if (!error) return resolve();
      const lines = stderr.trim().split("\n");
      const said = lines.find((line) => /^error/i.test(line)) ?? lines.at(-1);
      reject(new Error(said || `codex queue ended with ${error.code ?? error.signal}`));
    });
    child.stdin?.end();
  });
}

/** The path of a thread's transcript, if this Codex has one. Never rejects. */
export async function findTranscript(thread: string): Promise<string | undefined> {
  const sessions = join(codexHome(), "sessions");
  const names = await readdir(sessions, { recursive: true }).catch(() => []);
  const name = names.find((candidate) => candidate.endsWith(`${thread}.jsonl`));
  return name && join(sessions, name);
}

/** Whether the model is in the middle of a turn. False if the transcript cannot be read. */
export async function isInTurn(transcript: string): Promise<boolean> {
  try {
    const { size, mtimeMs } = await stat(transcript);
    if (Date.now() - mtimeMs > QUIET_MS) return false;
    const tail = await text(createReadStream(transcript, { start: Math.max(0, size - TAIL_BYTES) }));
    const last = tail.match(/(?<="type":")(task_started|task_complete|turn_aborted)(?=")/g)?.at(-1);
    return last === undefined || last === "task_started";
  } catch {
    return false;
  }
}
