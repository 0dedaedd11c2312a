// A markdown tree as the smallest blocks that a round compares, each with its words.
import type { Nodes, Parents, PhrasingContent, Root, RootContent, TableCell } from "mdast";
import { wordsOf } from "./words.ts";

export interface Word {
  text: string;
  /** What is compared. It has the word's emphasis and link target, so that a change of those is seen too. */
  key: string;
  /** The text node that it is part of, the inline node that is one word, or an empty cell. Absent between cells. */
  node?: PhrasingContent | TableCell;
}

/** A paragraph, heading, table row, rule, or one line of code. */
export interface Block {
  node: RootContent;
  parent: Parents;
  /** The child of the root that it is in. */
  top: RootContent;
  line: number;
  lastLine: number;
  /** For a line of code: its index in the node, and its text. */
  code?: { index: number; text: string };
}

export function blocksOf(root: Root): Block[] {
  const blocks: Block[] = [];
  function add(node: RootContent, parent: Parents, top: RootContent): void {
    const { line = 1, lastLine = line } = node.data ?? {};
    if (node.type === "code") {
      const first = node.data?.firstLine ?? line;
      node.value.split("\n").forEach((text, index) => {
        blocks.push({ node, parent, top, line: first + index, lastLine: first + index, code: { index, text } });
      });
    } else if (/^(?:paragraph|heading|tableRow|thematicBreak)$/.test(node.type))
      blocks.push({ node, parent, top, line, lastLine });
    else if ("children" in node) for (const child of node.children) add(child, node, top);
  }
  for (const child of root.children) add(child, root, child);
  return blocks;
}

function inlineWords(node: Nodes, style: string): Word[] {
  if (node.type === "text")
    return wordsOf(node.value).map((text) => ({ text, key: text.trim() ? `${text}\n${style}` : " ", node }));
  if (node.type === "tableCell" && node.children.length === 0) return [{ text: "", key: "", node }];
  const target = "url" in node ? node.url : "";
  if (node.type === "tableRow")
    return node.children.flatMap((cell) => [...inlineWords(cell, ""), { text: " | ", key: "|" }]).slice(0, -1);
  if ("children" in node) {
    const own = /^(?:paragraph|heading|tableCell)$/.test(node.type) ? "" : `${node.type} ${target}`;
    return node.children.flatMap((child) => inlineWords(child, style + own));
  }
  const text = "value" in node ? node.value : "alt" in node ? node.alt : "label" in node ? node.label : " ";
  return [{ text: text ?? "", key: `${text}\n${node.type} ${target}`, node: node as PhrasingContent }];
}

export function wordsIn({ node, code }: Block): Word[] {
  if (code) return wordsOf(code.text).map((text) => ({ text, key: text }));
  return node.type === "thematicBreak" ? [{ text: "───", key: "---" }] : inlineWords(node, "");
}
