// The one step that turns the model's markdown into the tree that both surfaces show.
import type { Blockquote, List, Nodes, Root } from "mdast";
import { definitions } from "mdast-util-definitions";
import { fromMarkdown } from "mdast-util-from-markdown";
import { SKIP, visit } from "unist-util-visit";
import { resolveAnchors } from "./anchors.ts";
import { codeNode, plainNode } from "./code.ts";
import { type Allowance, createAllowance } from "./cost.ts";
import { finishInline } from "./inline.ts";
import { joinWrappedLines } from "./line-ends.ts";
import { type Prepared, setAside } from "./set-aside.ts";
import { showLiterals } from "./stand-ins.ts";
import { SYNTAX } from "./syntax.ts";

const CALLOUTS = ["Note", "Tip", "Important", "Warning", "Caution"] as const;
export type Callout = (typeof CALLOUTS)[number];

declare module "mdast" {
  interface Data {
    /** A block's first and last line in the original text, from 1. */
    line?: number;
    lastLine?: number;
  }
  interface BlockquoteData {
    callout?: Callout;
  }
  interface ListItemData {
    /** The number or `+` that its author wrote. */
    marker?: string;
  }
}

const HUGE_CHARS = 300_000;

function markCallout(quote: Blockquote): void {
  const [paragraph] = quote.children;
  const first = paragraph?.type === "paragraph" ? paragraph.children[0] : undefined;
  if (paragraph?.type !== "paragraph" || first?.type !== "text") return;
  const callout = CALLOUTS.find((name) => first.value.toLowerCase().startsWith(`[!${name.toLowerCase()}]`));
  if (!callout) return;
  quote.data = { ...quote.data, callout };
  const rest = first.value.slice(callout.length + 3);
  first.value = rest.trimStart();
  if (/^\s*\n/.test(rest) && paragraph.position)
    paragraph.position.start = { line: paragraph.position.start.line + 1, column: 1 };
  if (!first.value && paragraph.children.length === 1) quote.children.shift();
}

/** Steps keep their numbers, since the question may name one. Only `1. 1. 1.` is counted up. */
function markItems(list: List, text: string): void {
  const written = list.children.map(({ position }) => {
    const at = position?.start.offset ?? 0;
    return /\d+[.)]|[-+*]/.exec(text.slice(at, at + 16))?.[0];
  });
  const repeats = written.every((marker) => marker === written[0]);
  list.children.forEach((item, at) => {
    const counted = list.ordered && repeats && at > 0 ? `${(list.start ?? 1) + at}${written[0]?.at(-1)}` : written[at];
    item.data = { marker: list.ordered || counted === "+" ? counted : undefined };
  });
}

function parse({ lines, origins, blocks }: Prepared, lineCount: number): Root {
  const text = lines.join("\n");
  const root = fromMarkdown(text, SYNTAX);
  const definitionOf = definitions(root);
  const sourceOf = ({ position }: Nodes): string => text.slice(position?.start.offset, position?.end.offset);

  visit(root, (node: Nodes, index, parent) => {
    if (!node.position || !parent || index === undefined) return undefined;
    const { start, end } = node.position;
    const line = origins[start.line - 1] ?? 1;
    const place = { line, lastLine: (origins[end.line] ?? lineCount + 1) - 1 };
    const typed = (): string => showLiterals(sourceOf(node));
    let shown = node;
    if (node.type === "heading") shown = blocks.get(line) ?? node;
    if (node.type === "code") {
      // The label is taken as typed, since the parser has decoded its escapes and entities.
      const fence = /^(?:`{3,}|~{3,})(.*)/.exec(typed());
      shown = codeNode(showLiterals(node.value).split("\n"), fence?.[1]?.trim() ?? "", fence ? line + 1 : line);
    }
    // A definition would vanish with all that it says, and `[ERROR]: timeout` has that form too.
    if (node.type === "definition") shown = { type: "paragraph", children: [{ type: "text", value: typed() }] };
    shown.data = { ...shown.data, ...place };
    Object.assign(parent.children, { [index]: shown });
    if (node.type === "heading") blocks.delete(line);
    if (node.type === "definition") return SKIP;

    if (shown.type === "list") markItems(shown, text);
    if (shown.type === "blockquote") markCallout(shown);
    if (shown.type === "footnoteDefinition") shown.label = showLiterals(shown.label ?? "");
    if (shown.type !== "paragraph" && shown.type !== "heading" && shown.type !== "tableCell") return undefined;
    shown.children = finishInline(shown.children, { definitionOf, sourceOf, inTable: shown.type === "tableCell" });
    return SKIP;
  });
  if (blocks.size > 0) throw new Error("A block that was set aside has lost its place.");
  if (text.includes("#")) resolveAnchors(root);
  return root;
}

export interface PrepareOptions {
  /** The text is a file in this language. Unless that is `markdown`, all of it is code. */
  language?: string;
  allowance?: Allowance;
}

/** Never throws, and takes under a second. What it cannot afford to format becomes plain `code` nodes. */
export function prepareMarkdown(text: string, { language, allowance = createAllowance() }: PrepareOptions = {}): Root {
  const lines = text.split(/\r\n?|\n/);
  const whole = (node: ReturnType<typeof plainNode>): Root => ({
    type: "root",
    children: [{ ...node, data: { ...node.data, line: 1, lastLine: lines.length } }],
  });
  if (language !== undefined && language !== "markdown")
    return whole({ ...codeNode(lines.at(-1) ? lines : lines.slice(0, -1), language, 1), meta: "" });
  // A huge text is mostly left plain in any case, and its plain part takes time too.
  if (text.length > HUGE_CHARS) allowance.left = Math.min(allowance.left, createAllowance(0.25).left);
  try {
    const root = parse(setAside(lines, allowance), lines.length);
    if (language) joinWrappedLines(root);
    return root;
  } catch {
    return whole(plainNode(text, 1));
  }
}
