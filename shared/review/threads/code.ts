// Finds the code in a comment. No other markdown is read, so `*.ts` or `__init__` stays as it was typed.

/** A stretch of a paragraph. It can hold newlines unless it is code. */
export interface Span {
  text: string;
  isCode: boolean;
}

/** `language` is the first word after the opening fence, or empty. */
export type CommentBlock = { type: "text"; spans: Span[] } | { type: "code"; language: string; lines: string[] };

/** A run of backticks, and all up to the next run of the same length on that line. */
const INLINE_CODE = /(?<!`)(`{1,3})(?!`)(.+?)(?<!`)\1(?!`)/g;
const OPENING_FENCE = /^( *)(`{3,}(?=[^`]*$)|~{3,}(?!.*~))\s*(\S*)/;

function spansOf(text: string): Span[] {
  const spans: Span[] = [];
  let end = 0;
  for (const { 0: whole, 2: code = "", index } of text.matchAll(INLINE_CODE)) {
    spans.push({ text: text.slice(end, index), isCode: false });
    // As in markdown, a space at each end lets code start or end with a backtick.
    spans.push({ text: /^ .*` $|^ `.* $/.test(code) ? code.slice(1, -1) : code, isCode: true });
    end = index + whole.length;
  }
  spans.push({ text: text.slice(end), isCode: false });
  return spans.filter((span) => span.text !== "");
}

function closes(line: string, fence: string): boolean {
  const trimmed = line.trim();
  return trimmed.startsWith(fence) && trimmed === fence.charAt(0).repeat(trimmed.length);
}

/**
 * Splits the text at its code fences. Only the fences, the backticks and the empty lines around a block are left out.
 * A fence that is never closed runs to the end.
 */
export function commentBlocks(text: string): CommentBlock[] {
  const blocks: CommentBlock[] = [];
  const lines = text.split("\n");
  let textStart = 0;

  function endText(end: number): void {
    const own = lines.slice(textStart, end);
    const isWritten = (line: string): boolean => line.trim() !== "";
    const written = own.slice(own.findIndex(isWritten), own.findLastIndex(isWritten) + 1);
    if (written.length > 0) blocks.push({ type: "text", spans: spansOf(written.join("\n")) });
  }

  for (let start = 0; start < lines.length; start++) {
    const [opening = "", indent = "", fence, language = ""] = OPENING_FENCE.exec(lines[start] ?? "") ?? [];
    // Words after the language would have no place in a block of code, so such a line stays text.
    if (!fence || lines[start]?.trimEnd() !== opening.trimEnd() || start === lines.length - 1) continue;
    let end = start + 1;
    while (end < lines.length && !closes(lines[end] ?? "", fence)) end++;
    endText(start);
    const code = lines
      .slice(start + 1, end)
      .map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line));
    blocks.push({ type: "code", language, lines: code });
    start = end;
    textStart = end + 1;
  }
  endText(lines.length);
  return blocks;
}
