import pty from "@lydell/node-pty";
import { expect } from "@playwright/test";
import xterm from "@xterm/headless";
import { call, type Host, type Launch, LINK, LINK_MS, poll, until } from "./host.ts";

export const KEY = {
  enter: "\r",
  esc: "\x1b",
  up: "\x1b[A",
  down: "\x1b[B",
  right: "\x1b[C",
  left: "\x1b[D",
  tab: "\t",
  backTab: "\x1b[Z",
  pageUp: "\x1b[5~",
  pageDown: "\x1b[6~",
  ctrlB: "\x02",
  ctrlC: "\x03",
  ctrlG: "\x07",
  ctrlJ: "\n",
  ctrlR: "\x12",
  ctrlS: "\x13",
  alt: (letter: string) => `\x1b${letter}`,
  paste: (text: string) => `\x1b[200~${text}\x1b[201~`,
};

export interface TuiLaunch extends Launch {
  cols?: number;
  rows?: number;
}

/** A program on a real pseudo-terminal, with an emulator to read its screen. */
export function startTerminal(host: Host, { program = process.execPath, args, cwd, env }, cols = 100, rows = 36) {
  const terminal = new xterm.Terminal({ cols, rows, allowProposedApi: true });
  const options = { name: "xterm-256color", cols, rows, cwd, env: { ...env, COLORTERM: "truecolor" } };
  const child = pty.spawn(program, args, options);
  let raw = "";
  let running = true;
  let bells = 0;
  terminal.onBell(() => bells++);
  const exited = new Promise<{ exitCode: number }>((resolve) => child.onExit(resolve)).finally(() => {
    running = false;
  });
  child.onData((data) => {
    raw += data;
    terminal.write(data);
  });
  terminal.onData((data) => running && child.write(data));
  const kill = (signal: string) => running && process.kill(child.pid, signal);
  host.stops.push(() => kill("SIGKILL") && exited);

  function screen(): string {
    const { active } = terminal.buffer;
    const line = (row: number) =>
      active
        .getLine(active.baseY + row)
        ?.translateToString(true)
        .trimEnd() ?? "";
    return Array.from({ length: terminal.rows }, (_, row) => line(row)).join("\n");
  }
  const shows = (text: string | RegExp) =>
    typeof text === "string" ? screen().includes(text) : screen().search(text) >= 0;

  return {
    child,
    terminal,
    exited,
    kill,
    screen,
    raw: () => raw,
    bells: () => bells,
    type: (...keys: string[]) => child.write(keys.join("")),
    async sees(text: string | RegExp) {
      if (!(await poll(() => shows(text)))) expect(screen()).toMatch(text);
    },
    async lacks(text: string | RegExp) {
      if (!(await poll(() => !shows(text)))) expect(screen()).not.toMatch(text);
    },
    /** What the terminal sends for a click, or a turn of the wheel, on the last place that shows `text`. */
    mouse(text: string, action: "click" | "wheelDown" = "click") {
      const lines = screen().split("\n");
      const row = lines.findLastIndex((line) => line.includes(text));
      const cell = `${lines[row].indexOf(text) + 1};${row + 1}`;
      return action === "click" ? `\x1b[<0;${cell}M\x1b[<0;${cell}m` : `\x1b[<65;${cell}M`;
    },
    link: () => until(() => raw.match(LINK)?.at(-1), "a link", LINK_MS),
    resize(newCols: number, newRows: number) {
      terminal.resize(newCols, newRows);
      child.resize(newCols, newRows);
    },
  };
}

/** Real Pi in its TUI. */
export function startTui(host: Host, { cols, rows, ...launch }: TuiLaunch = {}) {
  const tui = startTerminal(host, host.command(launch), cols, rows);
  /** The wizard holds its key hint back for as long as it ignores keys. */
  const listening = () => tui.sees(/enter (next|send)/);
  return {
    ...tui,
    listening,
    /** Has the model call the tool again, once Pi is idle. */
    async askAgain(args: unknown) {
      await tui.sees("Understood.");
      host.turns.push(call(args));
      tui.type("Go on.");
      await tui.sees(/Go on\.\s*\n.*──/);
      tui.type(KEY.enter);
    },
  };
}

/** Starts Pi on a prompt that makes the model call the tool. */
export function askInTui(host: Host, args: unknown, launch: TuiLaunch = {}) {
  host.turns.push(call(args));
  return startTui(host, { ...launch, args: [...(launch.args ?? []), "Ask me."] });
}

/** The same, once the wizard takes keys. */
export async function openWizard(host: Host, args: unknown, launch: TuiLaunch = {}) {
  const tui = askInTui(host, args, launch);
  await tui.listening();
  return tui;
}

/** Stock dialogs do not show when they start to take keys, so this presses ↓ until it has an effect. */
export async function moveOffFirstRow(tui) {
  await tui.sees("→ (choose below)");
  await expect(async () => {
    if (tui.screen().includes("→ (choose below)")) tui.type(KEY.down);
    await expect.poll(tui.screen, { timeout: 1500, intervals: [20] }).not.toContain("→ (choose below)");
  }).toPass();
}
