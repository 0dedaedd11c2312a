import type { Nodes, Root } from "mdast";
import { type Direction, directionOf } from "../../shared/markdown/direction.ts";

declare module "mdast" {
  interface Data {
    /** Set on a block that does not run the way of the block around it. */
    dir?: Direction;
  }
}

const BLOCKS = new Set(["paragraph", "heading", "list", "listItem", "blockquote", "table", "tableCell"]);

/** A node's text without its code, which is in Latin letters whatever the language is. */
function proseOf(node: Nodes): string {
  return node.type === "text" ? node.value : "children" in node ? node.children.map(proseOf).join(" ") : "";
}

/** Gives each block the direction of its own prose, and returns that of the whole text. */
export function markDirections(root: Root): Direction {
  function mark(node: Nodes, around: Direction): void {
    const own = (BLOCKS.has(node.type) && directionOf(proseOf(node))) || around;
    if (own !== around) node.data = { ...node.data, dir: own };
    if ("children" in node) for (const child of node.children) mark(child, own);
  }
  const whole = directionOf(proseOf(root)) ?? "ltr";
  mark(root, whole);
  return whole;
}
