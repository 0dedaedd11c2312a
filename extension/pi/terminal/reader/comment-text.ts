// The words of a comment, with its code as code and its suggestion as a small diff.
import { highlightCode, type Theme } from "@mariozechner/pi-coding-agent";
import type { Comment } from "../../../../shared/review/schema.ts";
import { type CommentBlock, commentBlocks } from "../../../../shared/review/threads/code.ts";
import { suggestionRows } from "../../../../shared/review/threads/suggestion.ts";
import { cleanText } from "../../../../shared/text/text.ts";
import { ifTimeLeft } from "../kit/markdown/block.ts";
import { SIGNS } from "../kit/marks.ts";
import { inverse } from "../kit/text-box.ts";
import { hang, wrap } from "../kit/wrap.ts";
import { ROW_COLORS } from "./row-text.ts";

export interface Words extends Pick<Comment, "text" | "replacement"> {
  /** The lines that its suggestion would replace, if they are known. */
  replaced?: string;
  /** Said in brackets after the text. */
  remark?: string;
}

function blockLines(block: CommentBlock, ending: string, width: number, theme: Theme): string[] {
  if (block.type === "text") {
    const spans = block.spans.map(({ text, isCode }) => (isCode ? theme.fg("mdCode", text) : text));
    return wrap(spans.join("") + ending, width);
  }
  const { language, lines } = block;
  const highlighted = language ? ifTimeLeft(() => highlightCode(lines.join("\n"), language)) : undefined;
  const code = highlighted ?? lines.map((line) => theme.fg("mdCodeBlock", line));
  return hang("  ", code.join("\n"), width);
}

function suggestedLines(replacement: string, { replaced }: Words, width: number, theme: Theme): string[] {
  const caption = replacement === "" ? "Suggestion: delete these lines" : "Suggestion:";
  const rows = suggestionRows(replacement, replaced).flatMap(({ kind, pieces }) => {
    const paint = (part: string): string => theme.fg(ROW_COLORS[kind] ?? "toolDiffContext", part);
    const text = pieces.map((piece) => (piece.mark ? inverse(paint(piece.text)) : paint(piece.text)));
    return hang(paint(`${SIGNS[kind]} `), text.join(""), width);
  });
  return [...wrap(theme.fg("muted", caption), width), ...rows];
}

export function wordLines(words: Words, width: number, theme: Theme): string[] {
  const { replacement } = words;
  const blocks = commentBlocks(cleanText(words.text));
  const remark = words.remark ? theme.fg("dim", `(${words.remark})`) : "";
  const endsInText = replacement === undefined && blocks.at(-1)?.type === "text";
  return [
    ...blocks.flatMap((block, at) => {
      const ending = remark && endsInText && at === blocks.length - 1 ? ` ${remark}` : "";
      return blockLines(block, ending, width, theme);
    }),
    ...(replacement === undefined ? [] : suggestedLines(replacement, words, width, theme)),
    ...(remark && !endsInText ? wrap(remark, width) : []),
  ];
}
