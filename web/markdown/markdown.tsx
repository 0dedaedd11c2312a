// Markdown becomes elements and never an HTML string, so nothing that the model writes can be markup.
import type { Nodes, Paragraph, Parents, Table } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { gfm } from "micromark-extension-gfm";
import { type ComponentChildren, h } from "preact";
import { isRemote } from "../../shared/image.ts";
import { cleanText } from "../../shared/text.ts";
import { Picture } from "../view/picture.tsx";
import { Code, Scroller } from "./code.tsx";
import "../styles/markdown.css";

interface Source {
  text: string;
  /** The addresses of reference links and images. */
  definitions: Map<string, string>;
}

const TAGS = { emphasis: "em", strong: "strong", delete: "del", blockquote: "blockquote" } as const;

/** Box characters, ASCII boxes or aligned columns: a diagram that its author did not fence. */
const DRAWING = /[─-╿]|\+[-=]{2,}\+|\S {3,}\S/;

function link(url: string, children: ComponentChildren): ComponentChildren {
  if (!/^(?:https?:\/\/|mailto:)/i.test(url)) return children;
  return (
    <a href={url} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

function image(url: string, alt: string): ComponentChildren {
  if (isRemote(url)) return link(url, alt || url.slice(0, 200));
  return <Picture key={url} kind="file" source={url} alt={alt} />;
}

function table(node: Table, source: Source): ComponentChildren {
  const rows = node.children.map((row, at) =>
    h(
      "tr",
      null,
      row.children.map((cell, column) =>
        h(at ? "td" : "th", { class: node.align?.[column], dir: "auto" }, inner(cell, source)),
      ),
    ),
  );
  return (
    <Scroller>
      <table>
        <thead>{rows[0]}</thead>
        <tbody>{rows.slice(1)}</tbody>
      </table>
    </Scroller>
  );
}

function paragraph(node: Paragraph, source: Source): ComponentChildren {
  const { start, end } = node.position ?? {};
  const lineStart = source.text.lastIndexOf("\n", start?.offset ?? 0) + 1;
  const typed = source.text.slice(lineStart, end?.offset);
  const stands = source.text.slice(lineStart, start?.offset).trim() === "";
  if (stands && typed.includes("\n") && DRAWING.test(typed)) return <Code code={typed} language="" />;
  return <p dir="auto">{inner(node, source)}</p>;
}

function inner(node: Parents, source: Source): ComponentChildren {
  return node.children.map((child) => element(child, source));
}

function element(node: Nodes, source: Source): ComponentChildren {
  switch (node.type) {
    case "text":
    case "html":
      // Cleaned again, since an entity can spell a bidi override.
      return cleanText(node.value);
    case "paragraph":
      return paragraph(node, source);
    case "emphasis":
    case "strong":
    case "delete":
    case "blockquote":
      return h(TAGS[node.type], null, inner(node, source));
    case "heading":
      // All on the level below the question's, whatever the model chose, so that the outline has no gaps.
      return h("h2", { class: `level-${node.depth}`, dir: "auto" }, inner(node, source));
    case "list":
      return h(node.ordered ? "ol" : "ul", { start: node.start ?? undefined, dir: "auto" }, inner(node, source));
    case "listItem":
      return h(
        "li",
        { class: typeof node.checked === "boolean" ? `task ${node.checked ? "done" : ""}` : undefined },
        inner(node, source),
      );
    case "inlineCode":
      return <code>{node.value}</code>;
    case "code":
      return <Code code={node.value} language={node.lang?.toLowerCase() ?? ""} />;
    case "table":
      return table(node, source);
    case "link":
      return link(node.url, inner(node, source));
    case "linkReference":
      return link(source.definitions.get(node.identifier) ?? "", inner(node, source));
    case "image":
      return image(node.url, cleanText(node.alt ?? ""));
    case "imageReference":
      return image(source.definitions.get(node.identifier) ?? "", cleanText(node.alt ?? ""));
    case "break":
      return <br />;
    case "thematicBreak":
      return <hr />;
    case "footnoteReference":
      return <sup>{node.label}</sup>;
    case "footnoteDefinition":
      return h("div", { class: "aside" }, <sup>{node.label}</sup>, inner(node, source));
    default:
      return "children" in node ? inner(node, source) : null;
  }
}

/** Deeper than any real document, and shallow enough for the browser to lay out. */
const MAX_DEPTH = 40;

/** Nothing if the text cannot be rendered, so that the caller shows it plain. */
export function renderMarkdown(text: string): ComponentChildren {
  // Without HTML, `<T>` is text like any other, and the markdown around it still works.
  const extensions = [gfm({ singleTilde: false }), { disable: { null: ["htmlFlow", "htmlText"] } }];
  try {
    const root = fromMarkdown(text, { extensions, mdastExtensions: [gfmFromMarkdown()] });
    const definitions = new Map<string, string>();
    let level: Nodes[] = [root];
    for (let depth = 0; level.length > 0; depth++) {
      if (depth > MAX_DEPTH) return undefined;
      for (const node of level) {
        if (node.type === "definition" && !definitions.has(node.identifier)) definitions.set(node.identifier, node.url);
      }
      level = level.flatMap((node): Nodes[] => ("children" in node ? node.children : []));
    }
    return element(root, { text, definitions });
  } catch {
    return undefined;
  }
}
