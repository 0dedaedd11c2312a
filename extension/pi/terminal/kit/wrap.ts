// biome-ignore-all lint/suspicious/noControlCharactersInRegex: styled text is made of them
// Measures, wraps and cuts styled text in linear time. On Node 20, pi-tui's own functions are quadratic in a line.
import { visibleWidth } from "@mariozechner/pi-tui";

const ESCAPE = /\x1b(?:\[[\d;:]*m|[\]_][^\x07\x1b]*(?:\x07|\x1b\\))/g;
/** An escape sequence, a flag, or a character with its marks and joined emoji. */
const CELL = new RegExp(
  `${ESCAPE.source}|\\p{RI}{2}|[^](?:[\\p{M}\\p{Emoji_Modifier}\\u{e0020}-\\u{e007f}]|\\u200d\\p{Extended_Pictographic}?){0,30}`,
  "uy",
);
const PRINTABLE_ASCII = /^[ -~]*$/;
const NEVER_FIRST = "、。，．）」』】〉》！？：；ー";
const MAX_KNOWN = 30_000;
const known = new Map<string, number>();

function cellAt(text: string, at: number): string {
  const code = text.charCodeAt(at);
  if (code < 0x7f && code !== 0x1b && !(text.charCodeAt(at + 1) >= 0x300)) return text.charAt(at);
  CELL.lastIndex = at;
  return CELL.exec(text)?.[0] ?? text.charAt(at);
}

function cellWidth(cell: string): number {
  if (cell[0] === "\x1b") return 0;
  if (cell.length === 1 && cell < "\x7f") return 1;
  // Widths are cached because measuring is slow. No real text has enough different characters to fill the cache.
  if (!known.has(cell) && known.size < MAX_KNOWN) known.set(cell, visibleWidth(cell));
  return known.get(cell) ?? 2;
}

export function widthOf(line: string): number {
  if (PRINTABLE_ASCII.test(line)) return line.length;
  let width = 0;
  for (let at = 0; at < line.length; ) {
    const cell = cellAt(line, at);
    width += cellWidth(cell);
    at += cell.length;
  }
  return width;
}

/** The `width` columns from `offset`, with all the line's styles. Half of a wide character becomes a space. */
export function columns(line: string, offset: number, width: number): string {
  let kept = "";
  let column = 0;
  const end = offset + width;
  for (let at = 0; at < line.length; ) {
    if (column >= end) return kept + (line.slice(at).match(ESCAPE) ?? []).join("");
    const cell = cellAt(line, at);
    const next = column + cellWidth(cell);
    if (cell[0] === "\x1b" || (column >= offset && next <= end)) kept += cell;
    else kept += " ".repeat(Math.max(0, Math.min(next, end) - Math.max(column, offset)));
    column = next;
    at += cell.length;
  }
  return kept;
}

/** The sequence that ends the style which `sequence` starts or ends. */
function closerOf(sequence: string): string | undefined {
  if (sequence.startsWith("\x1b]8;")) return `\x1b]8;;${sequence.endsWith("\x07") ? "\x07" : "\x1b\\"}`;
  if (sequence[1] !== "[") return undefined;
  const code = Number.parseInt(sequence.slice(2), 10) || 0;
  if (code >= 30) return (code >= 40 && code < 50) || code >= 100 ? "\x1b[49m" : "\x1b[39m";
  return `\x1b[${code === 0 || code > 20 ? code : Math.max(22, code + 20)}m`;
}

/**
 * Makes each line independent of the others: it reopens the styles that are open at its start, and closes them at its
 * end.
 */
function carryStyles(lines: string[]): string[] {
  const open = new Map<string, string>();
  return lines.map((line) => {
    const start = [...open.values()].join("");
    for (const sequence of line.match(ESCAPE) ?? []) {
      const closer = closerOf(sequence);
      if (closer === "\x1b[0m") open.clear();
      else if (closer === sequence) open.delete(closer);
      else if (closer) open.set(closer, sequence);
    }
    return start + line + [...open.keys()].join("");
  });
}

/** Breaks after spaces and beside wide characters, and inside a word only if it is longer than a line. */
function breakLine(line: string, firstWidth: number, restWidth: number, lines: string[]): void {
  let start = 0;
  let used = 0;
  let room = firstWidth;
  let breakAt = 0;
  let usedAtBreak = 0;
  let mayBreak = false;
  let hasText = false;
  for (let at = 0; at < line.length; ) {
    const cell = cellAt(line, at);
    const width = cellWidth(cell);
    if (cell === " ") mayBreak = hasText;
    else if (width > 0) {
      if (hasText && (mayBreak || width > 1) && !NEVER_FIRST.includes(cell)) {
        breakAt = at;
        usedAtBreak = used;
      }
      while (used > 0 && used + width > room) {
        if (breakAt <= start) {
          breakAt = at;
          usedAtBreak = used;
        }
        const piece = line.slice(start, breakAt);
        lines.push(usedAtBreak > room ? columns(piece, 0, room).trimEnd() : piece.trimEnd());
        start = breakAt;
        used -= usedAtBreak;
        room = restWidth;
      }
      mayBreak = width > 1;
      hasText = true;
    }
    used += width;
    at += cell.length;
  }
  lines.push(used > room ? columns(line.slice(start), 0, room) : line.slice(start));
}

/** Wraps styled text. Continuation lines are at most `restWidth` wide, which leaves room for a hanging indent. */
export function wrap(text: string, width: number, restWidth = width): string[] {
  const lines: string[] = [];
  for (const line of text.replaceAll("\t", "   ").split("\n")) {
    if (line.length <= width && PRINTABLE_ASCII.test(line)) lines.push(line);
    else breakLine(line, Math.max(2, width), Math.max(2, restWidth), lines);
  }
  return lines.length > 1 && text.includes("\x1b") ? carryStyles(lines) : lines;
}

/** Wraps `text` after `lead`, with its further lines indented to match. */
export function hang(lead: string, text: string, width: number): string[] {
  const indent = widthOf(lead);
  return wrap(text, width - indent).map((line, at) => (at === 0 ? lead : " ".repeat(indent)) + line);
}

/** Wraps a line of code, and indents its continuation lines a little further than the line itself. */
export function codeLine(styled: string, indent: number, width: number): string[] {
  const hanging = Math.min(indent + 2, width >> 1);
  return wrap(styled, width, width - hanging).map((line, at) => (at ? " ".repeat(hanging) : "") + line);
}

/**
 * Cuts a line to `width` by Pi's own measure. Every line passes through here last, since Pi crashes on a line wider
 * than the terminal.
 */
export function clip(line: string, width: number): string {
  if (widthOf(line) <= width && line.length < 20_000 && visibleWidth(line) <= width) return line;
  for (let room = width - 1; room > 0; room--) {
    const cut = `${columns(line.slice(0, 20_000), 0, room)}\x1b[0m…`;
    if (visibleWidth(cut) <= width) return cut;
  }
  return width > 0 ? "…" : "";
}
