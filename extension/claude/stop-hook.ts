// `pi-ask-web hook stop`, which has Claude Code listed as idle. It runs after every turn, so it loads nothing more unless
// a tab is connected.
import { json } from "node:stream/consumers";
import { hasTab } from "../../server/quick-look.ts";
import { detachBeforeExit } from "./detach.ts";
import { takeWarning } from "./kept-warning.ts";
import { markIdle } from "./pending.ts";

export interface Stopped {
  session: string;
  cwd: string;
  transcript: string;
  message: string;
  /** When the hook started, by `Date.now()`. */
  since: number;
  /** Claude Code's process id. */
  claude: number;
}

/** `folder` is Pi's agent folder. */
export async function runStopHook(folder: string): Promise<void> {
  const event = process.stdin.isTTY ? undefined : await json(process.stdin).catch(() => undefined);
  const { session_id: session, cwd, transcript_path: transcript, last_assistant_message: message } = Object(event);
  if (typeof session !== "string") throw new Error("This command is for Claude Code to run, with an event on stdin.");
  const warning = process.env.CLAUDE_CODE_ENTRYPOINT === "cli" && takeWarning(folder);
  if (warning) process.stdout.write(JSON.stringify({ systemMessage: `pi-ask-web: ${warning}` }));
  // Only our mod can wake Claude Code with a reply.
  const canWake = process.env.PI_ASK_WEB_MOD === "1" && process.env.CLAUDE_CODE_ENTRYPOINT === "cli";
  if (!canWake || typeof message !== "string" || !message.trim() || !hasTab(folder)) return;
  const stopped: Stopped = { session, cwd, transcript, message, since: performance.timeOrigin, claude: process.ppid };
  // The mod looks for this as soon as the hook has exited.
  markIdle(folder, session, stopped.since);
  await detachBeforeExit("idle", stopped);
}
