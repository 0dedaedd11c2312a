import { getSelectListTheme, type Theme } from "@mariozechner/pi-coding-agent";
import { CURSOR_MARKER, Editor, type TUI } from "@mariozechner/pi-tui";
import type { Input } from "./keys.ts";

/** pi-tui's editor without its frame, its submit key and its folding of long pastes. */
export interface TextBox {
  text(): string;
  /** Moves the caret to the end, unless the text is what the box already holds. */
  setText(text: string): void;
  edit(input: Input, data: string): void;
  /** At most `height` lines, among them the caret's. */
  render(width: number, height: number, focused: boolean): string[];
}

/** The editor would turn a tab into spaces. It holds this instead, which nobody types and which is one cell wide. */
const TAB = "⇥\ufe0e";

export function createTextBox(tui: TUI, theme: Theme): TextBox {
  const editor = new Editor(tui, { borderColor: (line) => line, selectList: getSelectListTheme() });
  editor.disableSubmit = true;
  editor.focused = true;
  let text = "";
  let top = 0;
  let drawn: { size: string; lines: readonly string[] } | undefined;

  return {
    text: () => text,
    setText(value) {
      if (value === text) return;
      text = value;
      drawn = undefined;
      editor.setText(value.replaceAll("\t", TAB));
    },
    edit(input, data) {
      if (input.name === "paste") editor.insertTextAtCursor(input.text.replaceAll("\t", TAB));
      else if (input.name === "newline") editor.insertTextAtCursor("\n");
      else editor.handleInput(data);
      text = editor.getText().replaceAll(TAB, "\t");
      drawn = undefined;
    },
    render(width, height, focused) {
      const size = `${width}x${tui.terminal.rows}`;
      if (drawn?.size !== size) drawn = { size, lines: editor.render(width - 2) };
      const lines = drawn.lines.slice(1, -1);
      const caret = lines.findIndex((line) => line.includes(CURSOR_MARKER));
      top = Math.max(0, caret - height + 1, Math.min(top, caret, lines.length - height));
      const shown = lines.slice(top, top + height);
      // The editor's own frame says when it has scrolled.
      const above = top > 0 || drawn.lines[0]?.includes("↑");
      const below = top + height < lines.length || drawn.lines.at(-1)?.includes("↓");
      return shown.map((line, at) => {
        const edge = (at === 0 && above && "↑") || (at === shown.length - 1 && below && "↓") || "│";
        return `${theme.fg("accent", edge)} ${focused ? line : line.replace(CURSOR_MARKER, "")}`;
      });
    },
  };
}
