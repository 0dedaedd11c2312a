import { getMarkdownTheme, type Theme } from "@mariozechner/pi-coding-agent";
import { hyperlink, Markdown, truncateToWidth, visibleWidth, wrapTextWithAnsi } from "@mariozechner/pi-tui";
import { splitCode } from "../../../shared/text.ts";

/** Turns text into lines no wider than asked, in Pi's theme. */
export interface TextLayout {
  theme: Theme;
  /** Text that is literal but for its inline code. */
  label(text: string): string;
  markdown(text: string, width: number, muted?: boolean): readonly string[];
  /** The result of `draw`, kept under `key` for as long as `version` is the same. */
  remember(key: string, version: unknown, draw: () => readonly string[]): readonly string[];
  /** Drops what is kept, when the width or theme changes. */
  forget(): void;
}

/** Pi dies on a line wider than the terminal, so this is the last word on every line. */
export function clip(line: string, width: number): string {
  return visibleWidth(line) > width ? truncateToWidth(line, width, "…") : line;
}

export function wrap(text: string, width: number): string[] {
  return wrapTextWithAnsi(text.replaceAll("\t", "   "), width);
}

/** Wraps `text` after `lead`, with its further lines indented to match. */
export function hang(lead: string, text: string, width: number): string[] {
  const indent = visibleWidth(lead);
  return wrap(text, width - indent).map((line, at) => (at === 0 ? lead : " ".repeat(indent)) + line);
}

/** The link alone on its lines, every piece of it clickable. */
export function linkLines(url: string, width: number, theme: Theme): string[] {
  const pieces = url.match(new RegExp(`.{1,${Math.max(1, width)}}`, "g")) ?? [];
  return pieces.map((piece) => theme.fg("mdLink", hyperlink(piece, url)));
}

export function createTextLayout(theme: Theme): TextLayout {
  const kept = new Map<string, { version: unknown; lines: readonly string[] }>();

  const remember: TextLayout["remember"] = (key, version, draw) => {
    const found = kept.get(key);
    if (found && found.version === version) return found.lines;
    const lines = draw();
    kept.set(key, { version, lines });
    return lines;
  };

  function drawMarkdown(text: string, width: number, muted: boolean): string[] {
    const style = muted ? { color: (part: string): string => theme.fg("muted", part) } : undefined;
    try {
      const lines = new Markdown(text, 0, 0, getMarkdownTheme(), style).render(width);
      return lines.flatMap((line) => (visibleWidth(line) > width ? wrap(line.trimEnd(), width) : line));
    } catch {
      // Quotes nested thousands deep overflow the parser's stack.
      return wrap(text, width);
    }
  }

  return {
    theme,
    label: (text) =>
      splitCode(text)
        .map((part, at) => (at % 2 ? theme.fg("mdCode", part) : part))
        .join(""),
    markdown: (text, width, muted = false) =>
      remember(text, `${width}${muted}`, () => drawMarkdown(text, width, muted)),
    remember,
    forget: () => kept.clear(),
  };
}
