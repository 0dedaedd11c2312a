import type { Theme } from "@mariozechner/pi-coding-agent";
import { CURSOR_MARKER, matchesKey } from "@mariozechner/pi-tui";
import { inverse, type TextBox } from "./text-box.ts";

/**
 * A box that draws only dots. It edits only at the end, and has no undo or kill ring that would keep deleted text. A
 * paste straight after another paste replaces it, since the dots would not show that the two were joined.
 */
export function createSecretBox(theme: Theme): TextBox {
  let text = "";
  let pasted = false;
  const box: TextBox = {
    selected: false,
    text: () => text,
    isCompleting: () => false,
    suggest() {},
    setText(value) {
      text = value;
    },
    edit(input, data) {
      const kept = box.selected || (pasted && input.name === "paste") ? "" : text;
      if ("text" in input) text = kept + input.text;
      else if (input.name === "newline") text = `${kept}\n`;
      else if (input.name === "backspace") text = [...kept].slice(0, -1).join("");
      else if (matchesKey(data, "ctrl+u") || matchesKey(data, "ctrl+w")) text = "";
      else return;
      box.selected = false;
      pasted = input.name === "paste";
    },
    render(width, _height, focused) {
      const { length } = [...text];
      const room = Math.max(1, width - 11);
      const dots = "•".repeat(Math.min(length, room));
      const caret = `${focused ? CURSOR_MARKER : ""}${inverse(" ")}`;
      const size = length > room ? theme.fg("dim", ` ${length}`) : "";
      return [`${theme.fg("accent", "│")} ${box.selected ? inverse(dots) : dots}${caret}${size}`];
    },
  };
  return box;
}
