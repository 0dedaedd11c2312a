// When a key was last pressed in the agent's terminal. A hook or an MCP server sees no keys, and Pi's prompt takes
// those that are not for an ask. But the system notes when a terminal was last read, which is how `w` finds idle users.
import { execFile } from "node:child_process";
import { fstatSync, statSync } from "node:fs";
import { readlink } from "node:fs/promises";
import { isatty } from "node:tty";
import { promisify } from "node:util";

/** Linux moves that time only once in each such period, so that it does not give away the rhythm of typing. */
const LINUX_PERIOD_MS = 8000;

/** The terminal of the program that started this process, which for a hook or an MCP server is the agent. */
async function parentTerminal(): Promise<string | undefined> {
  if (process.platform === "linux") return readlink(`/proc/${process.ppid}/fd/0`);
  const { stdout } = await promisify(execFile)("ps", ["-o", "tty=", "-p", String(process.ppid)], { timeout: 2000 });
  return `/dev/${stdout.trim()}`;
}

async function lastRead(): Promise<number> {
  if (isatty(0)) return fstatSync(0).atimeMs;
  const device = await parentTerminal();
  return device && /^\/dev\/(pts|tty)/.test(device) ? statSync(device).atimeMs : 0;
}

/** The latest that it can have been, by `Date.now()`. 0 if there is no terminal, or the system does not tell. */
export async function lastTerminalActivity(): Promise<number> {
  if (process.platform === "win32") return 0;
  const at = await lastRead().catch(() => 0);
  return at > 0 && process.platform === "linux" ? at - (at % LINUX_PERIOD_MS) + LINUX_PERIOD_MS : at;
}
