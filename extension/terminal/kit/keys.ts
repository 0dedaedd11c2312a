// biome-ignore-all lint/suspicious/noControlCharactersInRegex: terminal input is made of them
import { decodeKittyPrintable, isKeyRepeat, isKittyProtocolActive, type KeyId, matchesKey } from "@mariozechner/pi-tui";
import type { GuardedKey } from "../../../shared/steps/guard.ts";
import { cleanText } from "../../../shared/text.ts";

/**
 * Alt chords, since Pi and its editor have taken the Ctrl ones. Each has a function key too, for macOS
 * terminals where Option types characters. `newline` comes before `enter`, which a bare line feed also matches.
 */
const BINDINGS = {
  newline: ["shift+enter", "ctrl+j"],
  enter: ["enter"],
  escape: ["escape"],
  interrupt: ["ctrl+c"],
  up: ["up"],
  down: ["down"],
  left: ["left"],
  right: ["right"],
  tab: ["tab"],
  backTab: ["shift+tab"],
  backspace: ["backspace"],
  shiftUp: ["shift+up"],
  shiftDown: ["shift+down"],
  lineUp: ["alt+up"],
  lineDown: ["alt+down"],
  pageUp: ["pageUp"],
  pageDown: ["pageDown"],
  help: ["alt+h", "f1"],
  // Not Alt+N, which pi-tui takes for Alt+Down.
  note: ["alt+c", "f2"],
  skip: ["alt+s", "f3"],
  delegate: ["alt+a", "f4"],
  reply: ["alt+r", "f5"],
  open: ["alt+o", "f6"],
  useOffer: ["alt+u", "f7"],
  startOver: ["alt+x", "f8"],
  shiftLeft: ["shift+left"],
  shiftRight: ["shift+right"],
  read: ["alt+v", "f12"],
  review: ["alt+g", "f9"],
  fill: ["alt+l", "f10"],
} satisfies Record<string, KeyId[]>;

export type KeyName = keyof typeof BINDINGS;

export type Input = { name: KeyName | "other" } | { name: "char" | "paste"; text: string };

/** What pi-tui's editor would take for text, but is not. */
const UNPRINTABLE = /[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/;

function printable(data: string): string | undefined {
  // xterm's modifyOtherKeys reports a shifted character like this.
  const shifted = /^\x1b\[27;2;(\d{2,6})~$/.exec(data)?.[1];
  const text = shifted ? String.fromCodePoint(Number(shifted)) : (decodeKittyPrintable(data) ?? data);
  return UNPRINTABLE.test(text) ? undefined : text;
}

export function readInput(data: string): Input {
  if (data.startsWith("\x1b[200~")) {
    // Terminals paste line breaks as carriage returns, and tmux may encode them as Ctrl+J.
    return { name: "paste", text: cleanText(data.replace(/\r\n?|\x1b\[106;5u/g, "\n")) };
  }
  for (const [name, keys] of Object.entries(BINDINGS) as [KeyName, KeyId[]][]) {
    if (keys.some((key) => matchesKey(data, key))) return { name };
  }
  const text = printable(data);
  if (text) return { name: "char", text };
  return data.charCodeAt(0) > 0x7f ? { name: "paste", text: cleanText(data) } : { name: "other" };
}

export function guardedKey(input: Input): GuardedKey {
  if ("text" in input) return { text: input.text };
  if (input.name === "enter" || input.name === "newline") return { text: "\n" };
  if (input.name === "up" || input.name === "down" || input.name === "tab") return "wake";
  return input.name === "backspace" ? input.name : "other";
}

/** The longest wait before a held key starts to repeat, and the longest gap between its repeats. */
const REPEAT_DELAY_MS = 800;
export const REPEAT_GAP_MS = 110;

export interface EnterFilter {
  press(data: string): void;
  /** Any other key shows that Enter is not held. */
  release(): void;
  dispose(): void;
}

/**
 * Passes on each press of Enter, but not its repeats. Most terminals do not mark those, so an Enter soon after
 * another waits for one repeat gap: if a third follows within it, the key is being held.
 */
export function createEnterFilter(onEnter: () => void): EnterFilter {
  let lastAt = Number.NEGATIVE_INFINITY;
  let held = false;
  let waiting: NodeJS.Timeout | undefined;

  function dispose(): void {
    clearTimeout(waiting);
    waiting = undefined;
  }
  function flush(): void {
    if (!waiting) return;
    dispose();
    onEnter();
  }

  return {
    press(data) {
      if (isKeyRepeat(data)) return;
      const gap = Date.now() - lastAt;
      lastAt = Date.now();
      held = waiting !== undefined || (held && gap < REPEAT_GAP_MS);
      dispose();
      if (held) return;
      // A bare carriage return has no repeat mark even under the Kitty protocol.
      if (gap > REPEAT_DELAY_MS || (isKittyProtocolActive() && data !== "\r")) onEnter();
      else waiting = setTimeout(flush, REPEAT_GAP_MS);
    },
    release() {
      flush();
      lastAt = Number.NEGATIVE_INFINITY;
    },
    dispose,
  };
}
