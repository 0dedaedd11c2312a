import { execFile } from "node:child_process";
import { setTimeout as delay } from "node:timers/promises";

export const EXIT = { done: 0, usage: 2, notFound: 5, busy: 6, timedOut: 7, unsupported: 8 } as const;
const COMMAND_MS = 5000;
const BUSY_TRIES = 3;
const BUSY_PAUSE_MS = 200;

interface Reply {
  code: number;
  json: unknown;
}

function runOnce(gui: string, args: string[], env: NodeJS.ProcessEnv): Promise<Reply> {
  return new Promise((resolve) => {
    const options = { env, timeout: COMMAND_MS, killSignal: "SIGKILL", windowsHide: true } as const;
    const child = execFile(gui, [...args, "--json"], options, (error, stdout) => {
      process.off("exit", kill);
      const code = error?.killed ? EXIT.timedOut : Number(error ? (error.code ?? Number.NaN) : EXIT.done);
      try {
        resolve({ code, json: JSON.parse(stdout) });
      } catch {
        resolve({ code, json: undefined });
      }
    });
    // The timeout stops working when this process exits, so a command that hangs must be killed then.
    const kill = (): void => void child.kill("SIGKILL");
    process.once("exit", kill);
  });
}

/** Runs one command of the GUI, and retries if the GUI is busy. A command that hangs counts as timed out. */
export async function run(gui: string, args: string[], env = process.env): Promise<Reply> {
  for (let attempt = 1; ; attempt++) {
    const reply = await runOnce(gui, args, env);
    if (reply.code !== EXIT.busy || attempt === BUSY_TRIES) return reply;
    await delay(BUSY_PAUSE_MS * attempt);
  }
}
