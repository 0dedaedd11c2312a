import { spawn } from "node:child_process";
import { homedir } from "node:os";
import { join } from "node:path";
import { DIST } from "../../../server/build.ts";
import { findNode } from "../../../server/client/find-node.ts";
import { findProgram } from "../../../server/client/find-program.ts";
import { isFields } from "../../../shared/repair/values.ts";
import { herdrPane, type Pane } from "./environment.ts";
import { EXIT, run } from "./gui-command.ts";
import { focusPane, workspaceIdOf } from "./pane.ts";

/**
 * `tab` means that we opened a tab, and must close it. `elsewhere` means that the page opened in the system browser or
 * through the SSH shim, with nothing to close. `unknown` means that the command timed out, so a tab may yet appear.
 */
export type Opened = "tab" | "elsewhere" | "unknown" | "failed";

const CLOSE_TAB = join(DIST, "server", "close-tab.js");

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

/**
 * Opens the page beside the terminal. The tab takes the focus only if the user `asked` for it, so that a background
 * agent does not interrupt them. Without the focus, the tab can stay hidden behind another tab.
 */
export async function openPane(gui: string, url: string, asked: boolean): Promise<Opened> {
  const pane = herdrPane();
  const workspace = pane && (await workspaceIdOf(pane));
  const env = { ...process.env, ...(workspace && { HERDR_WORKSPACE_ID: workspace }) };
  async function open(...place: string[]): ReturnType<typeof run> {
    const args = ["browser", "open", url, ...place];
    const reply = await run(gui, [...args, asked ? "--focus" : "--no-focus"], env);
    // Older builds refuse `--focus`, and focus the tab by default.
    return asked && reply.code === EXIT.usage ? run(gui, args, env) : reply;
  }
  let reply = await open("--beside");
  // The SSH shim cannot place a tab.
  if (reply.code === EXIT.unsupported) reply = await open();
  if (reply.code !== EXIT.done) return reply.code === EXIT.timedOut ? "unknown" : "failed";
  return isFields(reply.json) && reply.json.opened_in === "tab" ? "tab" : "elsewhere";
}

/**
 * Gives a function that closes the tab that shows `url`, and says whether it is gone. That function starts its work
 * synchronously and the work outlives this process, so it can be called at exit.
 */
export function tabCloser(gui: string, url: string): () => Promise<boolean> {
  const node = findNode();
  const args = [CLOSE_TAB, gui, url, herdrPane()?.id ?? ""];
  return () =>
    new Promise((resolve) => {
      const child = spawn(node.path, args, { ...node.options, detached: true, stdio: "ignore" });
      child.on("error", () => resolve(false)).on("exit", (code) => resolve(code === 0));
      child.unref();
    });
}

/** Brings the pane to the front, and then the GUI's window if there is one. */
export async function goToPane(pane: Pane): Promise<void> {
  await focusPane(pane);
  const gui = findGui();
  if (gui) await run(gui, ["app", "focus"]);
}
