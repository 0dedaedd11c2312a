// Flattens prepared markdown into the terminal's blocks.
import { getMarkdownTheme, type Theme, type ThemeColor } from "@mariozechner/pi-coding-agent";
import type { Blockquote, Code, Heading, ListItem, Nodes, Root } from "mdast";
import type { Callout } from "../../../../../shared/markdown/prepare.ts";
import { columns, widthOf, wrap } from "../wrap.ts";
import { type Block, lastResult } from "./block.ts";
import { asRemoved, removedLines, withLineChanges } from "./changes.ts";
import { codeBlocks } from "./code.ts";
import { diagram } from "./diagram.ts";
import { inlineText, plainText } from "./inline.ts";
import { tableRows } from "./table.ts";

interface Context {
  theme: Theme;
  color?: ThemeColor;
  /** The original text. */
  lines: string[];
}

const CALLOUT_COLORS: Record<Callout, ThemeColor> = {
  Note: "accent",
  Tip: "success",
  Important: "accent",
  Warning: "warning",
  Caution: "error",
};
/** Indents stop growing where they would leave less than this. */
const MIN_WIDTH = 10;

function locationOf(
  { data }: Nodes,
  { lines }: Context,
): Pick<Block, "line" | "lastLine" | "source" | "change" | "moved"> {
  const { line = 1, lastLine = line, change, moved } = data ?? {};
  return {
    line,
    lastLine,
    change,
    moved,
    source: change === "removed" ? "" : lines.slice(line - 1, lastLine).join("\n"),
  };
}

function around(block: Block, above: Block["render"], below: readonly string[] = []): Block {
  return { ...block, render: (width, offset) => [...above(width), ...block.render(width, offset), ...below] };
}

/**
 * Indents the blocks. The very first line starts with `first`, and every other line with `rest`, which is equally wide.
 */
function indent(blocks: Block[], first: string, rest: string): Block[] {
  const size = widthOf(rest);
  const taken = (width: number): number => Math.max(0, Math.min(size, width - MIN_WIDTH));
  return blocks.map(({ naturalWidth, maxOffset, ...block }, index) => ({
    ...block,
    naturalWidth: naturalWidth && (() => naturalWidth() + size),
    maxOffset: maxOffset && ((width) => maxOffset(width - taken(width))),
    render: (width, offset) =>
      block.render(width - taken(width), offset).map((line, at) => {
        const lead = index === 0 && at === 0 ? first : rest;
        return (taken(width) < size ? columns(lead, 0, taken(width)) : lead) + line;
      }),
  }));
}

function sequence(nodes: Nodes[], context: Context, spaced: boolean): Block[] {
  const groups = nodes.map((node) => blocksOf(node, context)).filter((group) => group.length > 0);
  return groups.flatMap((group, at) => {
    const last = group.at(-1);
    return spaced && last && at < groups.length - 1
      ? group.with(
          -1,
          around(last, () => [], [""]),
        )
      : group;
  });
}

function filled(node: Nodes, blocks: Block[], context: Context): Block[] {
  return blocks.length > 0 ? blocks : [{ ...locationOf(node, context), render: () => [""] }];
}

function item(node: ListItem, context: Context): Block[] {
  const box = typeof node.checked === "boolean" ? `[${node.checked ? "x" : " "}]` : undefined;
  const marker = `${[node.data?.marker, box].filter(Boolean).join(" ") || "-"} `;
  const blocks = filled(node, sequence(node.children, context, node.spread === true), context);
  return indent(blocks, context.theme.fg("mdListBullet", marker), " ".repeat(marker.length));
}

function quote(node: Blockquote, context: Context): Block[] {
  const { theme } = context;
  const callout = node.data?.callout;
  const color = callout ? CALLOUT_COLORS[callout] : "mdQuoteBorder";
  const inner = { ...context, color: callout ? undefined : ("mdQuote" as const) };
  const blocks = filled(node, sequence(node.children, inner, true), context).map((block, at) =>
    callout && at === 0
      ? { ...around(block, () => [theme.bold(theme.fg(color, callout))]), line: locationOf(node, context).line }
      : block,
  );
  return indent(blocks, theme.fg(color, "▎ "), theme.fg(color, "▎ "));
}

function heading({ depth, children }: Heading, theme: Theme): string {
  const text = theme.bold(inlineText(children, theme, depth > 2 ? undefined : "mdHeading"));
  if (depth === 1) return getMarkdownTheme().underline(text);
  return depth > 3 ? getMarkdownTheme().italic(text) : text;
}

function code(node: Code, context: Context): Block[] {
  const { theme } = context;
  const location = locationOf(node, context);
  if (location.change === "removed") return [removedLines(node.value.split("\n"), location.line, theme)];
  const lines = withLineChanges(codeBlocks(node, theme), node, theme);
  // A drawn diagram cannot show what changed in it, so the changed lines of its source follow it.
  const blocks =
    node.lang === "mermaid"
      ? [{ ...location, ...diagram(node.value, theme) }, ...lines.filter(({ change, moved }) => change ?? moved)]
      : lines;
  const { meta } = node;
  return blocks.map((block, at) =>
    meta && at === 0 ? around(block, (width) => wrap(theme.fg("dim", meta), width)) : block,
  );
}

function blocksOf(node: Nodes, context: Context): Block[] {
  const { theme, color } = context;
  const single = (text: () => string): Block => ({
    ...locationOf(node, context),
    render: lastResult((width) => wrap(text(), width)),
  });
  switch (node.type) {
    case "paragraph":
      return [single(() => inlineText(node.children, theme, color))];
    case "heading":
      return [
        { ...single(() => heading(node, theme)), heading: { depth: node.depth, text: plainText(node.children) } },
      ];
    case "thematicBreak":
      return [{ ...locationOf(node, context), render: (width) => [theme.fg("mdHr", "─".repeat(Math.min(width, 40)))] }];
    case "list":
      return sequence(node.children, context, node.spread === true);
    case "listItem":
      return item(node, context);
    case "blockquote":
      return quote(node, context);
    case "footnoteDefinition": {
      const blocks = filled(node, sequence(node.children, { ...context, color: "muted" }, true), context);
      const label = `[${node.label}] `;
      return indent(blocks, theme.fg("muted", label), " ".repeat(widthOf(label)));
    }
    case "code":
      return code(node, context);
    case "table":
      return tableRows(node, theme, color).map((render, at) => {
        const location = locationOf(node.children[at] ?? node, context);
        const paint = (line: string): string => (location.change === "removed" ? asRemoved(line, theme) : line);
        return { ...location, render: lastResult((width) => render(width).map(paint)) };
      });
    default:
      return [];
  }
}

/** `lines` are those of the original text. */
export function toBlocks(root: Root, lines: string[], theme: Theme, muted: boolean): Block[] {
  const blocks = sequence(root.children, { theme, color: muted ? "muted" : undefined, lines }, true);
  return blocks.map((block) =>
    block.moved === "first" ? around(block, () => [theme.fg("mdLink", "Moved here:")]) : block,
  );
}
