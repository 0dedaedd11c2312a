// Finishes the inline nodes after parsing: restores hidden marks, resolves references, and links bare addresses.
import type { Definition, Link, LinkReference, Nodes, PhrasingContent, Text } from "mdast";
import { isRemote } from "../text/remote.ts";
import { findAddresses } from "./addresses.ts";
import { MAX_NESTING } from "./cost.ts";
import { showLiterals } from "./stand-ins.ts";

declare module "mdast" {
  interface LinkData {
    /** The link names a path or a place in the text, so it must never be opened as a web address. */
    local?: boolean;
  }
}

export interface InlineContext {
  definitionOf(identifier: string): Definition | undefined;
  /** What the parser read for this node. */
  sourceOf(node: Nodes): string;
  inTable: boolean;
  inLink?: boolean;
  /** How many levels of emphasis are around the nodes. */
  depth?: number;
}

type Position = Nodes["position"];

const MAX_URL = 2000;
const PATH = /[/#]|\.[a-z]\w*(?::\d+)*$/;
const LIVE = /^(?:https?:\/\/|mailto:)/i;

export function textOf(node: Nodes): string {
  return "value" in node ? node.value : "children" in node ? node.children.map(textOf).join("") : "";
}

/** Whether `url` is neither a URL nor a network path. In `a.ts:12`, the colon introduces a line and ends no scheme. */
function isLocal(url: string): boolean {
  return url !== "" && (!isRemote(url) || /^[\w.-]+\.\w+:\d/.test(url));
}

/** Whether a reference is meant as a link. `[ERROR]` beside `[ERROR]: timeout` has that form too. */
function isMeantAsLink(reference: LinkReference, url: string): boolean {
  return isLocal(url) && (reference.referenceType !== "shortcut" || PATH.test(url));
}

function text(value: string, position: Position): Text {
  return { type: "text", value, position };
}

/**
 * Returns a function that makes a text node for each consecutive piece of one text, with the piece's own lines. Its
 * columns are not known.
 */
function splitter(whole: Position): (value: string) => Text {
  let line = whole?.start.line ?? 1;
  return (value) => {
    const start = { line, column: 1 };
    line += value.split("\n").length - 1;
    return text(value, whole && { start, end: { line, column: 1 } });
  };
}

function finishText(value: string, position: Position, { inTable, inLink }: InlineContext): PhrasingContent[] {
  const piece = splitter(position);
  const nodes: PhrasingContent[] = [];
  for (const line of inTable ? value.split(/<br ?\/?>/i) : [value]) {
    if (nodes.length > 0) nodes.push({ type: "break", position });
    let from = 0;
    for (const { at, text: address, url } of inLink || line.length > 20_000 ? [] : findAddresses(line)) {
      nodes.push(piece(line.slice(from, at)));
      const name = piece(address);
      nodes.push({ type: "link", url, children: [name], position: name.position });
      from = at + address.length;
    }
    nodes.push(piece(line.slice(from)));
  }
  return nodes.length === 1 ? [text(value, position)] : nodes;
}

/** Whether a link that is neither web nor mail is meant as a link. `handlers[0](event)` has that form, but is code. */
function isLocalLink(node: Link | LinkReference, url: string, before: PhrasingContent | undefined): boolean {
  if (node.type === "linkReference") return isMeantAsLink(node, url);
  if (!isLocal(url) || node.children.length === 0) return false;
  if (/^(?:#|\.\.?\/)|^[\w./-]+\.md\b/.test(url)) return true;
  if (before?.type === "text" && /[\w\])]$/.test(showLiterals(before.value))) return false;
  return PATH.test(url) || /\p{L}{2}/u.test(textOf(node)) || node.children[0]?.type !== "text";
}

/**
 * The result has no references, and its images are all local. Each link is either a web or mail link, or is marked
 * `local`.
 */
export function finishInline(nodes: PhrasingContent[], context: InlineContext): PhrasingContent[] {
  const shown = (value?: string | null): string => showLiterals(value ?? "", context.inTable);
  function targetOf(node: { url: string; title?: string | null } | { identifier: string }) {
    const target = "url" in node ? node : context.definitionOf(node.identifier);
    const url = shown(target?.url.slice(0, MAX_URL + 1)).replace(/[\n\t]/g, "");
    return { url, title: shown(target?.title) || undefined };
  }

  return nodes.flatMap((node, at): PhrasingContent | PhrasingContent[] => {
    const { position } = node;
    switch (node.type) {
      case "text":
        return finishText(shown(node.value), position, context);
      case "inlineCode":
        return { ...node, value: shown(node.value) };
      case "footnoteReference":
        return { ...node, label: shown(node.label) };
      case "link":
      case "linkReference": {
        const { url, title } = targetOf(node);
        const local = !LIVE.test(url);
        if (url.length > MAX_URL || (local && !isLocalLink(node, url, nodes[at - 1])))
          return text(shown(context.sourceOf(node)), position);
        const name = finishInline(node.children, { ...context, inLink: true });
        const children = name.length > 0 ? name : [text(url, position)];
        return { type: "link", url, title, children, position, data: { local } };
      }
      case "image":
      case "imageReference": {
        const { url, title } = targetOf(node);
        const source = shown(context.sourceOf(node));
        // Alt text keeps only the names of the links in it, and would lose their addresses.
        if (url.length > MAX_URL || source.indexOf("](") !== source.lastIndexOf("](")) return text(source, position);
        const alt = [...new Set([shown(node.alt), title])].filter(Boolean).join(": ");
        if (!isRemote(url)) return { type: "image", url, alt, position };
        if (!LIVE.test(url) || context.inLink) return text(alt ? `${alt} (${url})` : url, position);
        return { type: "link", url, children: [text(alt || url, position)], position };
      }
      default: {
        if (!("children" in node)) return node;
        const depth = (context.depth ?? 0) + 1;
        if (depth > MAX_NESTING) return text(shown(context.sourceOf(node)), position);
        return { ...node, children: finishInline(node.children, { ...context, depth }) };
      }
    }
  });
}

/** The address to show after a link's text, unless the text already says it. */
export function addressAfter(link: Link): string | undefined {
  const name = textOf(link);
  return ["", "./", "https://", "mailto:"].some((start) => start + name === link.url) ? undefined : link.url;
}
