// Neither Pi line exports its way to the external editor, and the old one has no setting for it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { SettingsManager } from "@mariozechner/pi-coding-agent";
import type { TUI } from "@mariozechner/pi-tui";
import * as piTui from "@mariozechner/pi-tui";
import { quietly } from "../../core/quietly.ts";

export interface Edited {
  /** What the file holds now, whether or not the editor succeeded. */
  text: string;
  failure: string | undefined;
  /** It stays until `discard`. */
  file: string;
  discard(): void;
}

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

/** Lends the terminal to the user's editor until that exits. */
export async function editExternally(tui: TUI, cwd: string, text: string): Promise<Edited> {
  const command = editorCommand(cwd);
  const folder = mkdtempSync(join(tmpdir(), "pi-ask-"));
  const file = join(folder, "answer.md");
  const discard = (): void => quietly(() => rmSync(folder, { recursive: true, force: true }));
  try {
    // The line end that editors add is there already, so that an untouched file reads back the same.
    writeFileSync(file, text && `${text}\n`);
    releaseTerminal(tui);
    const failure = await run(command, file).finally(() => {
      tui.start();
      tui.requestRender(true);
    });
    const saved = readFileSync(file, "utf8")
      .replace(/^\ufeff/, "")
      .replace(/\r\n?/g, "\n");
    return { text: saved.replace(/\n$/, ""), failure, file, discard };
  } catch (error) {
    discard();
    throw error;
  }
}
