// A file's lines are wrapped for its editor, so its paragraphs flow. In a message, each break is meant.
import type { Root, Text } from "mdast";
import { visit } from "unist-util-visit";

declare module "mdast" {
  interface TextData {
    /** It stands for the end of a line in the file, which tells a surface the line of the words after it. */
    lineEnd?: true;
  }
}

/** Chinese and Japanese have no spaces between words, so a wrapped line gains none. */
const UNSPACED = "[\\p{scx=Han}\\p{scx=Hiragana}\\p{scx=Katakana}\\u3000-\\u303f\\uff00-\\uff9f]";
const [ENDS_UNSPACED, STARTS_UNSPACED] = [new RegExp(`${UNSPACED}$`, "u"), new RegExp(`^${UNSPACED}`, "u")];

export function joinWrappedLines(root: Root): void {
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
