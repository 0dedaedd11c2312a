import { getMarkdownTheme, type Theme, type ThemeColor } from "@mariozechner/pi-coding-agent";
import type { Code } from "mdast";
import {
  diffRoles,
  highlightGroups,
  isDrawing,
  PLAIN_NOTICE,
  plainPieces,
} from "../../../../../shared/markdown/code.ts";
import { indentOf } from "../../../../../shared/markdown/unfenced.ts";
import { hasMarks } from "../../../../../shared/text/hidden.ts";
import { withMarks } from "../marks.ts";
import { codeLine, columns, widthOf, wrap } from "../wrap.ts";
import { type Block, ifTimeLeft, once } from "./block.ts";

/** Plain text usually gets one block for each line. Beyond this many lines, only the parts that have changed do. */
const MAX_PLAIN_BLOCKS = 60_000;
const DIFF_COLORS = { added: "toolDiffAdded", removed: "toolDiffRemoved", header: "dim" } as const;

/** A line of a drawing, with a mark at each edge that cuts it. */
function drawingLine(text: string, offset: number, width: number, theme: Theme): string {
  const left = offset > 0 ? 1 : 0;
  const right = widthOf(text) > offset + width ? 1 : 0;
  const shown = columns(text, offset + left, width - left - right);
  return (left ? theme.fg("dim", "‹") : "") + shown + (right ? theme.fg("dim", "›") : "");
}

function expandTabs(line: string): string {
  const pieces = line.split("\t");
  return pieces
    .map((piece, at) => (at < pieces.length - 1 ? piece + " ".repeat(4 - (widthOf(piece) % 4)) : piece))
    .join("");
}

/**
 * For each line, a function that gives it in colour. A group of lines is highlighted when the first of them is shown.
 */
function painters(lines: string[], language: string, theme: Theme): (() => string)[] {
  if (language === "diff") {
    const color = (role: ReturnType<typeof diffRoles>[number]): ThemeColor =>
      role ? DIFF_COLORS[role] : "toolDiffContext";
    return diffRoles(lines).map(
      (role, at) => () => withMarks(lines[at] ?? "", theme, (part) => theme.fg(color(role), part)),
    );
  }
  return highlightGroups(lines).flatMap((group) => {
    const highlighted = once(() => {
      const result = language ? ifTimeLeft(() => getMarkdownTheme().highlightCode?.(group.join("\n"), language)) : [];
      // Wrapping at an unlimited width breaks nothing, but repeats on each line the colours that are open at its start.
      return result?.length === group.length ? wrap(result.join("\n"), Number.MAX_SAFE_INTEGER) : [];
    });
    // Syntax colours would mislead beside a mark: what looks like a comment may end at the hidden character.
    return group.map((line, at) => () => (hasMarks(line) ? withMarks(line, theme) : (highlighted()[at] ?? line)));
  });
}

function plainBlocks(node: Code, theme: Theme): Block[] {
  const { firstLine = 1, lineChanges } = node.data ?? {};
  const pieces = plainPieces(node);
  const isHuge = (pieces.at(-1)?.line ?? 0) - firstLine > MAX_PLAIN_BLOCKS;
  const parts = pieces.flatMap(({ line, text }) => {
    const lines = text.split("\n");
    return isHuge && !lines.some((_, at) => lineChanges?.has(line + at - firstLine))
      ? [{ line, lastLine: line + lines.length - 1, text }]
      : lines.map((own, at) => ({ line: line + at, lastLine: line + at, text: own }));
  });
  return parts.map(({ line, lastLine, text }, at) => ({
    line,
    lastLine,
    source: text,
    render: (width) => [...(at ? [] : wrap(theme.fg("dim", PLAIN_NOTICE), width)), ...wrap(text, width)],
  }));
}

/** Returns one block for each line of the code. */
export function codeBlocks(node: Code, theme: Theme): Block[] {
  if (node.data?.plain) return plainBlocks(node, theme);
  const sources = node.value.split("\n");
  const lines = sources.map(expandTabs);
  const place = (at: number): Pick<Block, "line" | "lastLine" | "source"> => ({
    line: (node.data?.firstLine ?? 1) + at,
    lastLine: (node.data?.firstLine ?? 1) + at,
    source: sources[at] ?? "",
  });
  if (isDrawing(node)) {
    const natural = Math.max(...lines.map(widthOf));
    const maxOffset = (width: number): number => Math.max(0, natural - width);
    return lines.map((text, at) => ({
      ...place(at),
      naturalWidth: () => natural,
      maxOffset,
      render: (width, offset = 0) => [drawingLine(text, Math.min(offset, maxOffset(width)), width, theme)],
    }));
  }
  const margin = node.lang === "diff" ? "" : "  ";
  return painters(lines, node.lang ?? "", theme).map((paint, at) => ({
    ...place(at),
    render(width) {
      const line = lines[at] ?? "";
      const indent = margin ? indentOf(line) : indentOf(line.slice(1)) + 1;
      return codeLine(paint(), indent, width - margin.length).map((piece) => margin + piece);
    },
  }));
}
