import { getSelectListTheme, type Theme } from "@mariozechner/pi-coding-agent";
import { type AutocompleteProvider, CURSOR_MARKER, Editor, matchesKey, type TUI } from "@mariozechner/pi-tui";
import type { Written } from "../../../../shared/steps/written.ts";
import { createElisions, isHeavy } from "./elisions.ts";
import type { Input } from "./keys.ts";
import { wrap } from "./wrap.ts";

/** pi-tui's editor without its frame and its submit key. Text that would stall it is elided, and stays whole. */
export interface TextBox {
  text(): string;
  /** Moves the caret to the end, unless the text is what the box already holds. */
  setText(text: string): void;
  /** Whether all of the text is selected, so that typing or deleting replaces it. Any key ends that. */
  selected: boolean;
  edit(input: Input, data: string): void;
  /** Whether a menu of file names is open. */
  isCompleting(): boolean;
  /** Opens that menu for an `@` at the end, which was typed before the box opened. */
  suggest(): void;
  /** At most `height` lines, among them the caret's. */
  render(width: number, height: number, focused: boolean): string[];
}

/** An open box, and the way to put its text into the draft. */
export interface Writing {
  box: TextBox;
  /** The field of the drafts that the box shows, with its text. A filter or a search has none. */
  origin?: Written;
  save(text: string): void;
}

export const inverse = (text: string): string => `\x1b[7m${text}\x1b[27m`;

/** A drawn line with its text in inverse, but not its caret or its padding. */
function highlighted(line: string): string {
  const end = line.includes(CURSOR_MARKER) ? line.indexOf(CURSOR_MARKER) : line.trimEnd().length;
  return inverse(line.slice(0, end)) + line.slice(end);
}

/**
 * The editor would turn a tab into spaces, so it holds this sign in its place. Nobody types the sign, and it is one
 * cell wide.
 */
const TAB = "⇥\ufe0e";

function createEditor(tui: TUI, files?: AutocompleteProvider): Editor {
  const editor = new Editor(tui, { borderColor: (line) => line, selectList: getSelectListTheme() });
  editor.disableSubmit = true;
  editor.focused = true;
  if (files) editor.setAutocompleteProvider(files);
  return editor;
}

/** As much of the menu as fits, with its highlighted row. */
function menuWindow(menu: string[], height: number): string[] {
  const top = Math.max(0, menu.findIndex((line) => line.includes("→")) - height + 1);
  return menu.slice(top, top + height).map((line) => `  ${line}`);
}

export function createTextBox(tui: TUI, theme: Theme, files?: AutocompleteProvider): TextBox {
  let editor = createEditor(tui, files);
  let elisions = createElisions();
  let text = "";
  let top = 0;
  let drawn: { size: string; lines: readonly string[] } | undefined;

  function held(value: string, beside = ""): string {
    return elisions.elide(value, beside).replaceAll("\t", TAB);
  }

  function fill(): void {
    // The editor's undo history would keep every earlier elision alive.
    if (elisions.any()) {
      editor = createEditor(tui, files);
      elisions = createElisions();
    }
    editor.setText(held(text));
  }

  function draw(width: number): string[] {
    return editor.render(width).flatMap((line) => {
      const named = elisions.name(line, (name) => theme.fg("accent", name));
      return named === line ? line : wrap(named.trimEnd(), width);
    });
  }

  const box: TextBox = {
    selected: false,
    text: () => text,
    setText(value) {
      if (value === text) return;
      text = value;
      drawn = undefined;
      fill();
    },
    edit(input, data) {
      const erases = input.name === "backspace" || matchesKey(data, "delete");
      if (box.selected && (erases || "text" in input)) editor.setText("");
      box.selected = false;
      if (input.name === "paste") editor.insertTextAtCursor(held(input.text, editor.getText()));
      else if (input.name === "newline") editor.insertTextAtCursor("\n");
      else editor.handleInput(data);
      text = elisions.expand(editor.getText().replaceAll(TAB, "\t"));
      if (isHeavy(editor.getText(), 1.5)) fill();
      drawn = undefined;
    },
    isCompleting: () => editor.isShowingAutocomplete(),
    suggest() {
      if (!text.endsWith("@")) return;
      editor.setText(editor.getText().slice(0, -1));
      editor.handleInput("@");
    },
    render(width, room, focused) {
      const completing = editor.isShowingAutocomplete();
      const size = `${width}x${tui.terminal.rows} ${completing}`;
      // The menu changes between keys, as names are found.
      if (completing || drawn?.size !== size) drawn = { size, lines: draw(width - 2) };
      // The editor draws its menu under its frame.
      const bottom = completing ? drawn.lines.findLastIndex((line) => line.startsWith("─")) : drawn.lines.length - 1;
      const menu = menuWindow(drawn.lines.slice(bottom + 1), room - 1);
      const height = room - menu.length;
      const lines = drawn.lines.slice(1, bottom);
      const caret = lines.findIndex((line) => line.includes(CURSOR_MARKER));
      top = Math.max(0, caret - height + 1, Math.min(top, caret, lines.length - height));
      const shown = lines.slice(top, top + height);
      // The editor's own frame says when it has scrolled.
      const above = top > 0 || drawn.lines[0]?.includes("↑");
      const below = top + height < lines.length || drawn.lines[bottom]?.includes("↓");
      const framed = shown.map((plain, at) => {
        const line = box.selected ? highlighted(plain) : plain;
        const edge = (at === 0 && above && "↑") || (at === shown.length - 1 && below && "↓") || "│";
        return `${theme.fg("accent", edge)} ${focused ? line : line.replace(CURSOR_MARKER, "")}`;
      });
      return [...framed, ...menu];
    },
  };
  return box;
}
