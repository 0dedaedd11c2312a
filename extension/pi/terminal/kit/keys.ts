// biome-ignore-all lint/suspicious/noControlCharactersInRegex: terminal input is made of them
import { decodeKittyPrintable, isKeyRepeat, isKittyProtocolActive, type KeyId, matchesKey } from "@mariozechner/pi-tui";
import type { GuardedKey } from "../../../../shared/steps/guard.ts";
import { cleanText } from "../../../../shared/text/text.ts";
import { bindings, type KeyName } from "./bindings.ts";

export type Input = { name: KeyName | "other" } | { name: "char" | "paste"; text: string };

/** Characters that are not text, although pi-tui's editor would insert them. */
const UNPRINTABLE = /[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/;

function printable(data: string): string | undefined {
  // xterm's modifyOtherKeys reports a shifted character like this.
  const shifted = /^\x1b\[27;2;(\d{2,6})~$/.exec(data)?.[1];
  const text = shifted ? String.fromCodePoint(Number(shifted)) : (decodeKittyPrintable(data) ?? data);
  return UNPRINTABLE.test(text) ? undefined : text;
}

/** `typing` is whether a text box has the keys. */
export function readInput(data: string, typing = true): Input {
  if (data.startsWith("\x1b[200~")) {
    // Terminals paste line breaks as carriage returns, and tmux may encode them as Ctrl+J.
    return { name: "paste", text: cleanText(data.replace(/\r\n?|\x1b\[106;5u/g, "\n")) };
  }
  // A bare line feed is Ctrl+J, although pi-tui would take it for Enter as well.
  const matches = (key: KeyId): boolean => matchesKey(data, key) && !(key === "enter" && data === "\n");
  for (const [name, keys] of bindings(typing)) if (keys.some(matches)) return { name };
  const text = printable(data);
  if (text) return { name: "char", text };
  return data.charCodeAt(0) > 0x7f ? { name: "paste", text: cleanText(data) } : { name: "other" };
}

export function guardedKey(input: Input): GuardedKey {
  if ("text" in input) return { text: input.text };
  if (input.name === "enter" || input.name === "newline") return { text: "\n" };
  if (input.name === "up" || input.name === "down" || input.name === "tab") return "wake";
  return input.name === "backspace" || input.name === "escape" ? input.name : "other";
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
 * Passes on each press of Enter, but not the repeats of a held key. Most terminals do not mark repeats. So an Enter
 * that comes soon after another is delayed by one repeat gap, and is dropped if a third follows within that gap.
 */
export function createEnterFilter(onEnter: (data: string) => void): EnterFilter {
  let lastAt = Number.NEGATIVE_INFINITY;
  let held = false;
  let pressed = "";
  let waiting: NodeJS.Timeout | undefined;

  function dispose(): void {
    clearTimeout(waiting);
    waiting = undefined;
  }
  function flush(): void {
    if (!waiting) return;
    dispose();
    onEnter(pressed);
  }

  return {
    press(data) {
      if (isKeyRepeat(data)) return;
      pressed = data;
      const gap = performance.now() - lastAt;
      lastAt = performance.now();
      held = waiting !== undefined || (held && gap < REPEAT_GAP_MS);
      dispose();
      if (held) return;
      // A bare carriage return has no repeat mark even under the Kitty protocol.
      if (gap > REPEAT_DELAY_MS || (isKittyProtocolActive() && data !== "\r")) onEnter(pressed);
      else waiting = setTimeout(flush, REPEAT_GAP_MS);
    },
    release() {
      flush();
      lastAt = Number.NEGATIVE_INFINITY;
    },
    dispose,
  };
}
