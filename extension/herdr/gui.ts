import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { findProgram } from "../../server/find-program.ts";
import { isFields } from "../../shared/repair/values.ts";

/**
 * `tab`: ours to close. `elsewhere`: in the system browser or through the SSH shim, with nothing to close.
 * `unknown`: it timed out, so a tab may yet appear.
 */
export type Opened = "tab" | "elsewhere" | "unknown" | "failed";

const EXIT = { done: 0, notFound: 5, busy: 6, timedOut: 7, unsupported: 8 } as const;
const COMMAND_MS = 5000;
const BUSY_TRIES = 3;
const BUSY_PAUSE_MS = 200;

/** The executable of Sheprd, formerly herdr-gpui. */
export function findGui(): string | undefined {
  const bundles = process.platform === "darwin" ? ["Sheprd.app", "Herdr.app"] : [];
  return findProgram(
    ["sheprd", "herdr-gpui"],
    [
      ...bundles.map((bundle) => join("/Applications", bundle, "Contents", "MacOS")),
      join(homedir(), ".local", "state", "herdr", "gpui", "bin"),
    ],
  );
}

interface Reply {
  code: number;
  json: unknown;
}

function runOnce(gui: string, args: string[]): Promise<Reply> {
  return new Promise((resolve) => {
    const options = { timeout: COMMAND_MS, killSignal: "SIGKILL", windowsHide: true } as const;
    const child = execFile(gui, [...args, "--json"], options, (error, stdout) => {
      process.off("exit", kill);
      const code = error?.killed ? EXIT.timedOut : Number(error ? (error.code ?? Number.NaN) : EXIT.done);
      try {
        resolve({ code, json: JSON.parse(stdout) });
      } catch {
        resolve({ code, json: undefined });
      }
    });
    // The timeout dies with Pi, and a command that hangs would then stay for good.
    const kill = (): void => void child.kill("SIGKILL");
    process.once("exit", kill);
  });
}

async function run(gui: string, args: string[]): Promise<Reply> {
  for (let attempt = 1; ; attempt++) {
    const reply = await runOnce(gui, args);
    if (reply.code !== EXIT.busy || attempt === BUSY_TRIES) return reply;
    await delay(BUSY_PAUSE_MS * attempt);
  }
}

/** Opens the page beside the terminal. Never without `--no-focus`, or a background agent would pull the user away. */
export async function openPane(gui: string, url: string): Promise<Opened> {
  let reply = await run(gui, ["browser", "open", url, "--beside", "--no-focus"]);
  // The SSH shim cannot place a tab.
  if (reply.code === EXIT.unsupported) reply = await run(gui, ["browser", "open", url, "--no-focus"]);
  if (reply.code !== EXIT.done) return reply.code === EXIT.timedOut ? "unknown" : "failed";
  return isFields(reply.json) && reply.json.opened_in === "tab" ? "tab" : "elsewhere";
}

/** Closes the tab that shows `url`, and says whether it is gone. It is found by its token, since the port may be remapped. */
export async function closePane(gui: string, url: string, paneId: string | undefined): Promise<boolean> {
  const { json } = await run(gui, ["browser", "list"]);
  const { hash } = new URL(url);
  const tabs = (Array.isArray(json) ? json : []).filter(isFields);
  const showing = tabs.filter((tab) => typeof tab.location === "string" && tab.location.endsWith(hash));
  const ours = showing.find((tab) => tab.opened_by === paneId) ?? showing.find((tab) => !paneId || !tab.opened_by);
  if (!ours) return false;
  const { code } = await run(gui, ["tab", "close", String(ours.id)]);
  return code === EXIT.done || code === EXIT.notFound;
}
