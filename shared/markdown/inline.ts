// The inline nodes after parsing: their literal characters back, references resolved, and bare addresses linked.
import type { Definition, PhrasingContent } from "mdast";
import { isRemote } from "../ask/remote.ts";
import { cleanText } from "../text/text.ts";
import { showLiterals } from "./literals.ts";

export interface InlineContext {
  definitionOf(identifier: string): Definition | undefined;
  inTable: boolean;
  inLink?: boolean;
}

const MAX_URL = 2000;
const LIVE = /^(?:https?:\/\/|mailto:)/i;
const ADDRESS =
  /(?<![\w.@/+-])(?:(?:https?:\/\/|www\.)[^\s<>"\u3000-\u303f\uff00-\uffef]{1,2000}|[\w.+-]{1,64}@[\w-]{1,63}(?:\.[a-z]{2,20}){1,4}(?![\w:]))/g;

function text(value: string): PhrasingContent {
  return { type: "text", value };
}

/** Without the punctuation of the sentence around it. */
function trimAddress(address: string): string {
  const ends = address.includes("(") ? ".,:;!?']" : ".,:;!?'])";
  let end = address.length;
  while (ends.includes(address[end - 1] ?? "x")) end--;
  return address.slice(0, end);
}

function linkAddresses(value: string): PhrasingContent[] {
  const nodes: PhrasingContent[] = [];
  let from = 0;
  for (const match of value.matchAll(ADDRESS)) {
    const address = trimAddress(match[0]);
    const url = LIVE.test(address) ? address : `${address.startsWith("www.") ? "https://" : "mailto:"}${address}`;
    nodes.push(text(value.slice(from, match.index)), { type: "link", url, children: [text(address)] });
    from = match.index + address.length;
  }
  return [...nodes, text(value.slice(from))];
}

/** What comes out has no references, only live links, and only local images. */
export function finishInline(nodes: PhrasingContent[], context: InlineContext): PhrasingContent[] {
  // Cleaned again, since an entity can spell an escape sequence or a bidi override.
  const shown = (value?: string | null): string => cleanText(showLiterals(value ?? "", context.inTable));
  const urlOf = (node: { url: string } | { identifier: string }): string =>
    shown("url" in node ? node.url : context.definitionOf(node.identifier)?.url.slice(0, MAX_URL + 1)).replace(
      /[\n\t]/g,
      "",
    );

  return nodes.flatMap((node): PhrasingContent | PhrasingContent[] => {
    switch (node.type) {
      case "text": {
        const lines = context.inTable ? shown(node.value).split(/<br ?\/?>/i) : [shown(node.value)];
        return lines.flatMap((line, at) => [
          ...(at ? [{ type: "break" } as const] : []),
          ...(context.inLink || line.length > 20_000 ? [text(line)] : linkAddresses(line)),
        ]);
      }
      case "inlineCode":
        return { ...node, value: shown(node.value) };
      case "footnoteReference":
        return { ...node, label: shown(node.label) };
      case "link":
      case "linkReference": {
        const url = urlOf(node);
        const children = finishInline(node.children, { ...context, inLink: true });
        if (LIVE.test(url) && url.length <= MAX_URL)
          return { type: "link", url, children: children.length ? children : [text(url)] };
        // It may be no link at all, as in `handlers[0](event)`.
        return [text("["), ...children, text(`](${url})`)];
      }
      case "image":
      case "imageReference": {
        const [url, alt] = [urlOf(node), shown(node.alt)];
        if (!isRemote(url)) return { type: "image", url: url.slice(0, MAX_URL), alt };
        const name = text(alt || url.slice(0, 200));
        return LIVE.test(url) && !context.inLink
          ? { type: "link", url: url.slice(0, MAX_URL), children: [name] }
          : name;
      }
      default:
        return "children" in node ? { ...node, children: finishInline(node.children, context) } : node;
    }
  });
}
