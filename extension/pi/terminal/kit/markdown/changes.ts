// Shows what has changed since the last round. The brackets are those of `git diff --word-diff`, and need no colour.
import { stripVTControlCharacters } from "node:util";
import type { Theme } from "@mariozechner/pi-coding-agent";
import type { Code } from "mdast";
import type { Piece } from "../../../../../shared/review/changes/words.ts";
import { inverse } from "../text-box.ts";
import { hang } from "../wrap.ts";
import { type Block, lastResult } from "./block.ts";

export function markWords({ text, mark }: Piece, theme: Theme): string {
  if (!mark) return text;
  const plain = stripVTControlCharacters(text);
  return mark === "added" ? theme.fg("toolDiffAdded", `{+${plain}+}`) : theme.fg("toolDiffRemoved", `[-${plain}-]`);
}

export const asRemoved = (line: string, theme: Theme): string =>
  theme.fg("toolDiffRemoved", stripVTControlCharacters(line));

/** Lines of code that only the last round had. */
export function removedLines(texts: string[], line: number, theme: Theme): Block {
  const render = (width: number): string[] => texts.flatMap((text) => hang("  ", asRemoved(text, theme), width));
  return { line, lastLine: line, source: texts.join("\n"), change: "removed", render: lastResult(render) };
}

/** `blocks` are the code's lines. A very long line is several blocks. */
export function withLineChanges(blocks: Block[], { data = {} }: Code, theme: Theme): Block[] {
  const { lineChanges, firstLine = 1 } = data;
  if (!lineChanges) return blocks;
  // Brackets would read as part of the code. The line's old text stands above it.
  const markCode = (piece: Piece): string =>
    piece.mark === "added" && !data.plain ? inverse(theme.fg("toolDiffAdded", piece.text)) : markWords(piece, theme);
  return blocks.flatMap((block, at) => {
    const { line } = block;
    const { change, moved, pieces, above, below } = lineChanges.get(line - firstLine) ?? {};
    const starts = blocks[at - 1]?.line !== line;
    const ends = blocks[at + 1]?.line !== line;
    const words = (width: number): string[] =>
      hang(data.plain ? "" : "  ", pieces?.map(markCode).join("") ?? "", width);
    return [
      ...(above && starts ? [removedLines(above, line, theme)] : []),
      ...(pieces && !starts ? [] : [{ ...block, change, moved, render: pieces ? lastResult(words) : block.render }]),
      ...(below && ends ? [removedLines(below, line, theme)] : []),
    ];
  });
}
