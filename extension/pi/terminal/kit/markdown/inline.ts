import { getMarkdownTheme, type Theme, type ThemeColor } from "@mariozechner/pi-coding-agent";
import { hyperlink } from "@mariozechner/pi-tui";
import type { PhrasingContent } from "mdast";
import { addressAfter } from "../../../../../shared/markdown/inline.ts";
import { withMarks } from "../marks.ts";
import { markWords } from "./changes.ts";

/** Colours do not nest in a terminal, so `color` is given to each piece of text. */
export function inlineText(nodes: PhrasingContent[], theme: Theme, color?: ThemeColor): string {
  const paint = (text: string): string => (color && text ? theme.fg(color, text) : text);
  return nodes
    .map((node) => {
      switch (node.type) {
        case "text":
          return withMarks(node.value, theme, paint);
        case "inlineCode":
          return withMarks(node.value, theme, (code) => theme.fg("mdCode", code));
        case "strong":
          return theme.bold(inlineText(node.children, theme, color));
        case "emphasis":
          return getMarkdownTheme().italic(inlineText(node.children, theme, color));
        case "delete":
          // Not every terminal strikes through, and the text must not read as if it still held.
          return getMarkdownTheme().strikethrough(paint("~~") + inlineText(node.children, theme, color) + paint("~~"));
        case "link": {
          const { jump, local } = node.data ?? {};
          const place = jump === undefined ? addressAfter(node) : `line ${jump}`;
          const details = [place, node.title].filter(Boolean).join(", ");
          const address = details && theme.fg("mdLinkUrl", ` (${details})`);
          const name = inlineText(node.children, theme, local ? color : "mdLink");
          return (local ? name : hyperlink(name, node.url)) + address;
        }
        case "addedWords":
          return markWords({ text: inlineText(node.children, theme), mark: "added" }, theme);
        case "removedWords":
          return markWords({ text: node.value, mark: "removed" }, theme);
        case "image":
          return theme.fg("muted", `[image: ${node.alt ? `${node.alt}, ` : ""}${node.url}]`);
        case "footnoteReference":
          return theme.fg("muted", `[${node.label}]`);
        default:
          return node.type === "break" ? "\n" : "";
      }
    })
    .join("");
}

export function plainText(nodes: PhrasingContent[]): string {
  return nodes
    .map((node) => ("value" in node ? node.value : "children" in node ? plainText(node.children) : ""))
    .join("");
}
