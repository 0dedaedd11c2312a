import type { Theme } from "@mariozechner/pi-coding-agent";
import { CURSOR_MARKER, matchesKey } from "@mariozechner/pi-tui";
import type { TextBox } from "./text-box.ts";

/** A box that draws only dots. It edits at its end, and has no undo or kill ring to keep what was deleted. */
export function createSecretBox(theme: Theme): TextBox {
  let text = "";
  return {
    text: () => text,
    isCompleting: () => false,
    suggest() {},
    setText(value) {
      text = value;
    },
    edit(input, data) {
      if ("text" in input) text += input.text;
      else if (input.name === "newline") text += "\n";
      else if (input.name === "backspace") text = [...text].slice(0, -1).join("");
      else if (matchesKey(data, "ctrl+u") || matchesKey(data, "ctrl+w")) text = "";
    },
    render(width, _height, focused) {
      const { length } = [...text];
      const room = Math.max(1, width - 11);
      const caret = `${focused ? CURSOR_MARKER : ""}\x1b[7m \x1b[27m`;
      const size = length > room ? theme.fg("dim", ` ${length}`) : "";
      return [`${theme.fg("accent", "│")} ${"•".repeat(Math.min(length, room))}${caret}${size}`];
    },
  };
}
