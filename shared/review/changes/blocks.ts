// A markdown tree as the smallest blocks that a round compares, each with its words.
import type { Nodes, Parents, PhrasingContent, Root, RootContent, TableCell, TableRow } from "mdast";
import { addressAfter } from "../../markdown/inline.ts";
import { countsRows, withoutStepNumber } from "./numbering.ts";
import { wordsOf } from "./words.ts";

export interface Word {
  text: string;
  /** What is compared. */
  key: string;
  /** The emphasis, links and code that it is in. */
  style?: string;
  /**
   * The text node that it is part of, the inline node that is one word, the link whose target it is, or an empty cell.
   * Absent between cells.
   */
  node?: PhrasingContent | TableCell;
}

/** A paragraph, heading, table row, rule, or one line of code. */
export interface Block {
  node: RootContent;
  parent: Parents;
  /** The child of the root that it is in. */
  top: RootContent;
  /** The lists, items and quotes that it is in, outermost first. */
  containers: string[];
  line: number;
  lastLine: number;
  /** For a line of code: its index in the node, and its text. */
  code?: { index: number; text: string };
}

/** What a reader sees of a container, apart from the numbers of a list. */
function describeContainer(node: RootContent): string {
  if (node.type === "list") return node.ordered ? "numbers" : "bullets";
  if (node.type === "listItem") return `item ${node.checked ?? ""}`;
  if (node.type === "blockquote") return `quote ${node.data?.callout ?? ""}`;
  return node.type === "footnoteDefinition" ? `footnote ${node.label}` : node.type;
}

export function blocksOf(root: Root): Block[] {
  const blocks: Block[] = [];
  function add(node: RootContent, parent: Parents, top: RootContent, containers: string[]): void {
    const { line = 1, lastLine = line } = node.data ?? {};
    if (node.type === "code") {
      const first = node.data?.firstLine ?? line;
      node.value.split("\n").forEach((text, index) => {
        const own = first + index;
        blocks.push({ node, parent, top, containers, line: own, lastLine: own, code: { index, text } });
      });
    } else if (/^(?:paragraph|heading|tableRow|thematicBreak)$/.test(node.type))
      blocks.push({ node, parent, top, containers, line, lastLine });
    else if ("children" in node) {
      const inner = [...containers, describeContainer(node)];
      for (const child of node.children) add(child, node, top, inner);
    }
  }
  for (const child of root.children) add(child, root, child, []);
  return blocks;
}

/** The block's text in the pieces that have one style. A piece of plain text has all its words. */
function piecesIn(node: Nodes, style: string): Word[] {
  if (node.type === "text") return [{ text: node.value, key: node.value, style, node }];
  if (node.type === "tableCell" && node.children.length === 0) return [{ text: "", key: "", node }];
  if (node.type === "thematicBreak") return [{ text: "───", key: "---" }];
  if (node.type === "tableRow")
    return node.children.flatMap((cell) => [...piecesIn(cell, ""), { text: " | ", key: " | " }]).slice(0, -1);
  if ("children" in node) {
    const own = /^(?:paragraph|heading|tableCell)$/.test(node.type) ? "" : node.type;
    const inner = node.children.flatMap((child) => piecesIn(child, style + own));
    const target = node.type === "link" && [addressAfter(node), node.title].filter(Boolean).join(", ");
    return target ? [...inner, { text: ` (${target})`, key: ` (${target})`, node }] : inner;
  }
  const name = "value" in node ? node.value : "alt" in node ? node.alt : "label" in node ? node.label : " ";
  const text = "url" in node ? `${name} (${[node.url, node.title].filter(Boolean).join(", ")})` : (name ?? "");
  return [{ text, key: text.replaceAll("\n", " "), style: style + node.type, node: node as PhrasingContent }];
}

const joined = (pieces: Word[]): string => pieces.map(({ key }) => key).join("");

/** The text with 1 in place of a number that only counts steps or rows. */
function unnumbered({ node, parent }: Block, text: string): string {
  if (node.type !== "tableRow") return withoutStepNumber(text);
  if (!/^\d/.test(text)) return text;
  const rows = parent.children as TableRow[];
  const [cell = "", above, below] = [0, -1, 1].map((far) => {
    const first = rows[rows.indexOf(node) + far]?.children[0];
    return first && joined(piecesIn(first, ""));
  });
  return countsRows(cell, above, below) ? text.replace(/\d+/, "1") : text;
}

/** What a block says, whatever its wrapping, its padding and its number. */
export function keyOf(block: Block): string {
  if (block.code) return block.code.text.trim();
  return unnumbered(block, joined(piecesIn(block.node, "")).replace(/\s+/g, " "));
}

/** What kind of block it is, and what it stands in. Other lines than its own can decide that. */
export function settingOf({ node, parent, containers }: Block): string {
  const alignment = parent.type === "table" && parent.children[0] === node && parent.align;
  return JSON.stringify([node.type, node.type === "heading" && node.depth, alignment, containers]);
}

/** What its key leaves out and a reader sees: emphasis, and the spaces in code. */
export function styleOf({ node, code }: Block): string {
  if (code) return code.text;
  const styled = piecesIn(node, "").filter(({ style }) => style);
  // Rewrapping divides a styled piece, and renumbering changes its number. Neither changes a letter's style.
  const styles = styled.flatMap(({ key, style }) =>
    [...key.replace(/\s/g, "").replace(/\d[\d.]*/g, "1")].map((letter) => style + letter),
  );
  const codes = styled.flatMap(({ key, style }) => (style?.endsWith("inlineCode") ? key : []));
  return JSON.stringify([styles.join(""), codes]);
}

export function wordsIn(block: Block): Word[] {
  if (block.code) return wordsOf(block.code.text).map((text) => ({ text, key: text }));
  const pieces = piecesIn(block.node, "");
  const words = pieces.flatMap((piece): Word[] =>
    piece.node?.type === "text"
      ? wordsOf(piece.text).map((text) =>
          text.trim() ? { ...piece, text, key: text } : { text, key: " ", node: piece.node },
        )
      : [piece],
  );
  const text = joined(pieces);
  const number = unnumbered(block, text) !== text && words.find(({ key }) => /^\d/.test(key));
  if (number) number.key = "1";
  return words;
}

/** The block as plain text. */
export function textOf(block: Block): string {
  return block.code?.text ?? piecesIn(block.node, "").reduce((all, { text }) => all + text, "");
}
