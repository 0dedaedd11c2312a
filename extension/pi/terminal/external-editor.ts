// Neither Pi line exports its way to the external editor, and the old one has no setting for it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { SettingsManager } from "@mariozechner/pi-coding-agent";
import type { TUI } from "@mariozechner/pi-tui";
import * as piTui from "@mariozechner/pi-tui";

/** Never from the project's settings: the user may not have trusted it to name a program. */
function editorCommand(cwd: string): string {
  const settings: object = SettingsManager.create(cwd).getGlobalSettings();
  const chosen =
    "externalEditor" in settings && typeof settings.externalEditor === "string" && settings.externalEditor.trim();
  return chosen || process.env.VISUAL || process.env.EDITOR || (process.platform === "win32" ? "notepad" : "nano");
}

/** Through a shell, since the command may have arguments and quotes. Resolves to why it failed, if it did. */
async function run(command: string, file: string): Promise<string | undefined> {
  const child =
    process.platform === "win32"
      ? spawn(`${command} "${file}"`, { stdio: "inherit", shell: true })
      : spawn("sh", ["-c", `${command} "$1"`, "sh", file], { stdio: "inherit" });
  const [code, signal] = await once(child, "close");
  return code === 0 ? undefined : `${command} ended with ${signal ?? `code ${code}`}`;
}

/** What the current Pi has for its fullscreen mode. The old Pi has neither the mode nor its types. */
interface Fullscreen {
  mode?: string;
  stop(options: { preserveScreen: boolean }): void;
}
type MainScreen = new (terminal: TUI["terminal"], showCursor: boolean) => TUI & { renderNow(force: boolean): void };

/** Leaves the conversation on screen, where the user can read it while an editor is open in another window. */
function releaseTerminal(tui: TUI): void {
  const screen: Fullscreen = tui;
  const { TuiMainScreen } = piTui as { TuiMainScreen?: MainScreen };
  if (!TuiMainScreen || screen.mode === "regular") return void tui.stop();
  // A plain stop of the fullscreen mode would print only one row of the conversation.
  screen.stop({ preserveScreen: true });
  const printout = new TuiMainScreen(tui.terminal, tui.getShowHardwareCursor());
  printout.children.push(...tui.children);
  printout.renderNow(true);
  printout.stop();
}

/** Lends the terminal to the user's editor until that exits. Resolves to why the editor failed, if it did. */
export async function editExternally(tui: TUI, cwd: string, file: string): Promise<string | undefined> {
  const command = editorCommand(cwd);
  releaseTerminal(tui);
  return run(command, file).finally(() => {
    tui.start();
    tui.requestRender(true);
  });
}
