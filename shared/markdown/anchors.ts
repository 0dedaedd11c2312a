// Finds where a link such as `[Seeds](#seeds)` leads.
import type { Root } from "mdast";
import { visit } from "unist-util-visit";
import { textOf } from "./inline.ts";

declare module "mdast" {
  interface LinkData {
    /** The `anchor` of the block in this text that the link leads to. */
    jump?: number;
  }
  interface Data {
    /** The block's first line. It is set only on a block that a link leads to. */
    anchor?: number;
  }
}

/** Sites differ in what they make of a heading's spaces and punctuation, so only letters and digits count. */
function keyOf(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

function decode(fragment: string): string {
  try {
    return decodeURIComponent(fragment);
  } catch {
    return fragment;
  }
}

export function resolveAnchors(root: Root): void {
  const targets = new Map<string, { line?: number; anchor?: number }>();
  const repeats = new Map<string, number>();
  visit(root, (node) => {
    if ((node.type !== "heading" && node.type !== "paragraph") || !node.data) return;
    const text = textOf(node);
    for (const [, name = ""] of text.matchAll(/(?:<\w{1,9} (?:name|id)=["']|\{#)([\w.-]{1,200})/g))
      targets.set(keyOf(name), node.data);
    if (node.type !== "heading") return;
    const key = keyOf(text);
    const earlier = repeats.get(key) ?? 0;
    repeats.set(key, earlier + 1);
    // The second "Usage" is `#usage-1`, unless a heading is called "Usage 1".
    if (!earlier || !targets.has(key + earlier)) targets.set(earlier ? key + earlier : key, node.data);
  });
  visit(root, "link", (link) => {
    const target = link.url.startsWith("#") && targets.get(keyOf(decode(link.url)));
    if (!target) return;
    target.anchor = target.line;
    link.data = { ...link.data, jump: target.line };
  });
}
