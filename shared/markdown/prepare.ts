// The one step that turns the model's markdown into the tree that both surfaces show.
import type { Blockquote, List, Nodes, Root, Text } from "mdast";
import { definitions } from "mdast-util-definitions";
import { fromMarkdown } from "mdast-util-from-markdown";
import { SKIP, visit } from "unist-util-visit";
import { resolveAnchors } from "./anchors.ts";
import { codeNode, plainNode } from "./code.ts";
import { type Allowance, createAllowance } from "./cost.ts";
import { finishInline } from "./inline.ts";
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
  interface TextData {
    /** This text node stands for a line break in the file. A surface counts these nodes to find the line of a word. */
    lineEnd?: true;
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

/**
 * Gives each item the number that its author wrote, since the question may refer to it. Only a list that repeats one
 * number, as in `1. 1. 1.`, is counted up.
 */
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
    // A link's definition is shown as typed. Markdown would hide it, and `[ERROR]: timeout` has that form too.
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

/** Chinese and Japanese have no spaces between words, so a wrapped line gains none. */
const UNSPACED = "[\\p{scx=Han}\\p{scx=Hiragana}\\p{scx=Katakana}\\u3000-\\u303f\\uff00-\\uff9f]";
const ENDS_UNSPACED = new RegExp(`${UNSPACED}$`, "u");
const STARTS_UNSPACED = new RegExp(`^${UNSPACED}`, "u");

/** A file's lines are wrapped for its editor, so its paragraphs flow. In a message, each line break is meant. */
function joinWrappedLines(root: Root): void {
  const ends: [end: Text, before: string][] = [];
  let before = "";
  visit(root, "text", (node, index, parent) => {
    const lines = node.value.split("\n");
    const nodes = lines.flatMap((value, at): Text[] => {
      const end: Text = { type: "text", value: " ", data: { lineEnd: true } };
      if (at > 0) ends.push([end, before]);
      // The words on either side of a break may be in other nodes, such as bold ones.
      for (const [open, last] of value ? ends.splice(0) : [])
        if (ENDS_UNSPACED.test(last) && STARTS_UNSPACED.test(value)) open.value = "";
      before = value.slice(-2) || before;
      return [...(at > 0 ? [end] : []), ...(value ? [{ ...node, value }] : [])];
    });
    if (lines.length === 1 || !parent || index === undefined) return undefined;
    parent.children.splice(index, 1, ...nodes);
    return index + nodes.length;
  });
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
  // A huge text gets less time for parsing, since laying out its plain part takes time too.
  if (text.length > HUGE_CHARS) allowance.left = Math.min(allowance.left, createAllowance(0.25).left);
  try {
    const root = parse(setAside(lines, allowance), lines.length);
    if (language) joinWrappedLines(root);
    return root;
  } catch {
    return whole(plainNode(text, 1));
  }
}
