import { type Node, type ParseError, parseTree } from "jsonc-parser";

/** Claude Code skips a file that is not strict JSON, so nothing that we add to such a file would work. */
export function parseStrictly(text: string): unknown {
  if (!text.trim()) return {};
  try {
    return JSON.parse(text);
  } catch {
    const errors: ParseError[] = [];
    parseTree(text, errors, { disallowComments: true });
    const line = text.slice(0, errors[0]?.offset).split("\n").length;
    throw new Error(`It is not valid JSON at line ${line}. Claude Code allows no comments and no trailing commas`);
  }
}

/** Claude Code reads the last of two equal keys, and an edit would change the first. */
export function refuseRepeatedKeys(node: Node | undefined): void {
  const keys = node?.type === "object" ? (node.children ?? []).map((property) => property.children?.[0]?.value) : [];
  if (new Set(keys).size < keys.length) throw new Error("It has the same key more than once");
}
