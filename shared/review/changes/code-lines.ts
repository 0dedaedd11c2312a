// The marks on lines of code, which their node holds by index.
import type { Code } from "mdast";
import type { Block } from "./blocks.ts";
import type { Moved } from "./pair-blocks.ts";
import type { Piece } from "./words.ts";

export interface LineChange {
  change?: "added" | "changed";
  moved?: Moved;
  /** A changed line's text, with its new words marked. Only plain text has its removed words in between. */
  pieces?: Piece[];
  /** The lines that stood above it, and below it, in the last round. */
  above?: string[];
  below?: string[];
}

export function lineChangeOf({ node, code }: Block): LineChange {
  const data = (node as Code).data ?? {};
  data.lineChanges ??= new Map();
  node.data = data;
  const index = code?.index ?? 0;
  const change = data.lineChanges.get(index) ?? {};
  data.lineChanges.set(index, change);
  return change;
}

/** Code is shown as a diff is, with old lines above new ones. Text that is too long to format has its words marked. */
export function isByLine({ node }: Block): boolean {
  return node.type === "code" && !node.data?.plain;
}

/** Whether it is a line of code that is new or edited. */
export function isMarkedCode(block: Block | undefined): boolean {
  return (
    block?.code !== undefined && (block.node as Code).data?.lineChanges?.get(block.code.index)?.change !== undefined
  );
}
