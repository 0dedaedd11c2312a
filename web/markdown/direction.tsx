import type { Nodes, Root } from "mdast";
import { type ComponentChildren, h } from "preact";
import { type Direction, directionOf, hasRtl, splitLtrWords } from "../../shared/markdown/direction.ts";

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

/**
 * Wraps the paths, options and dates of a right-to-left text, so that the browser does not reorder their characters.
 */
export function withLtrWords(text: string): ComponentChildren {
  return splitLtrWords(text).map((part, at) =>
    at % 2 ? (
      <span key={at} class="ltr-word" dir="ltr">
        {part}
      </span>
    ) : (
      part
    ),
  );
}

/** The `dir` for an element that shows `text`. With `auto`, a path at the start would make Arabic run left to right. */
export function dirOf(text: string): Direction | "auto" {
  return (hasRtl(text) && directionOf(text.replace(/`[^`]*`/g, ""))) || "auto";
}

interface WordsProps {
  /** The element. By default the words are part of a line, and do not affect the order of the rest. */
  as?: "bdi" | "span" | "p" | "q" | "dt" | "dd" | "h2";
  class?: string;
  text: string;
}

/** Literal words of the user or the model, which run the way of their language. */
export function Words({ as = "bdi", text, ...props }: WordsProps): ComponentChildren {
  const dir = dirOf(text);
  return h(as, { ...props, dir }, dir === "rtl" ? withLtrWords(text) : text);
}
