// Markdown becomes elements and never an HTML string, so nothing that the model writes can be markup.
import type { Code as CodeNode, List, ListItem, Nodes, Parents, Root } from "mdast";
import { type ComponentChildren, h, type RefObject, type VNode } from "preact";
import { useRef } from "preact/hooks";
import { hasRtl } from "../../shared/markdown/direction.ts";
import { prepareMarkdown } from "../../shared/markdown/prepare.ts";
import { Picture } from "../controls/picture.tsx";
import { useGrowing } from "../controls/use-growing.ts";
import { withLtrWords } from "../controls/words.tsx";
import { Code } from "./code.tsx";
import { Diagram } from "./diagram.tsx";
import { markDirections } from "./direction.ts";
import { useSeen } from "./frame.ts";
import { Link } from "./link.tsx";
import { withMarks } from "./marks.tsx";
import { MockUp } from "./mock-up.tsx";
import { table } from "./table.tsx";
import { useTurn } from "./turns.ts";

export interface RichTextProps {
  text?: string;
  id?: string;
  /** An `html` block opens as a mock-up, not as source. */
  preview?: boolean;
}

interface TreeProps extends RichTextProps {
  /** Marks each block with its source lines, and each heading with an id. */
  document?: boolean;
  /** The text is a file in this language. */
  language?: string;
}

interface Context extends TreeProps {
  /** How many more images this text may fetch. */
  images: number;
  /** Some of the text runs from right to left. */
  rtl: boolean;
}

const TAGS = { emphasis: "em", strong: "strong", delete: "del" } as const;
const SHORT_TEXT = 300;
const MAX_IMAGES = 100;

function inner(node: Parents, context: Context): ComponentChildren[] {
  return node.children.map((child) => element(child, context));
}

/** A block's source lines, and how it has changed. A removed block is not in the source. */
function lineAttributes({ data = {} }: Nodes, context: Context): Record<string, string | number | undefined> {
  const { line, lastLine, change, moved } = data;
  if (!context.document) return {};
  if (change === "removed") return { "data-change": change, "data-removed-at": line };
  return {
    "data-line": line,
    "data-last-line": lastLine === line ? undefined : lastLine,
    "data-change": change,
    "data-moved": moved,
  };
}

function code(node: CodeNode, context: Context): ComponentChildren {
  const source = <Code node={node} numbered={context.document === true && node.data?.change !== "removed"} />;
  if (context.language && context.language !== "markdown") return source;
  if (node.lang === "mermaid") return <Diagram text={node.value} source={source} />;
  return node.lang === "html" ? <MockUp html={node.value} source={source} first={context.preview === true} /> : source;
}

/** The length of the list's widest marker, in characters. */
function markerLength({ children, ordered }: List): number {
  if (!ordered) return 0;
  return children.reduce((longest, { data, checked }) => {
    const box = typeof checked === "boolean" ? 3 : 0;
    return Math.max(longest, (data?.marker?.length ?? 0) + box);
  }, 0);
}

function item(node: ListItem, context: Context): VNode {
  const { marker } = node.data ?? {};
  const box = typeof node.checked === "boolean" ? (node.checked ? "☑" : "☐") : undefined;
  const custom = box || marker === "+" ? `"${[marker, box].filter(Boolean).join(" ")}  "` : undefined;
  const value = Number.parseInt(marker ?? "", 10);
  return (
    <li
      {...lineAttributes(node, context)}
      dir={node.data?.dir}
      value={value >= 0 ? value : undefined}
      style={custom && { listStyleType: custom }}
    >
      {inner(node, context)}
    </li>
  );
}

function element(node: Nodes, context: Context): ComponentChildren {
  const block = (tag: string, props: object | null, ...children: ComponentChildren[]): ComponentChildren =>
    h(
      tag,
      { ...lineAttributes(node, context), ...props, "data-anchor": node.data?.anchor, dir: node.data?.dir },
      ...children,
    );
  switch (node.type) {
    case "text":
      if (node.data?.lineEnd) return <span class="line-end">{node.value || null}</span>;
      return withMarks(node.value, context.rtl ? withLtrWords : undefined);
    case "addedWords":
      return <ins>{inner(node, context)}</ins>;
    case "removedWords":
      return <del class="was">{node.value}</del>;
    case "paragraph":
      return block("p", node.data?.isOnlyMark ? { class: "only-mark" } : null, inner(node, context));
    case "emphasis":
    case "strong":
    case "delete":
      return h(TAGS[node.type], null, inner(node, context));
    case "blockquote": {
      const callout = node.data?.callout;
      const title = callout && <p class="callout-title">{callout}</p>;
      return block(
        "blockquote",
        { class: callout && `callout is-${callout.toLowerCase()}` },
        title,
        inner(node, context),
      );
    }
    case "heading": {
      const id = context.document ? `${context.id}-line-${node.data?.line}` : undefined;
      // Every heading is an `h2`, one level below the question, so that the page's outline skips no level.
      return block("h2", { id, class: `level-${node.depth}`, "data-depth": node.depth }, inner(node, context));
    }
    case "list":
      return block(
        node.ordered ? "ol" : "ul",
        { style: { "--marker-length": markerLength(node) } },
        inner(node, context),
      );
    case "listItem":
      return item(node, context);
    case "inlineCode":
      return <code dir="ltr">{withMarks(node.value)}</code>;
    case "code": {
      // A diagram or mock-up does not show its source lines, so the whole block is marked as changed.
      const redrawn = node.data?.lineChanges &&
        /^(?:mermaid|html)$/.test(node.lang ?? "") && { "data-change": "changed" };
      const remark = node.meta && (
        <p class="remark" dir="ltr">
          {node.meta}
        </p>
      );
      return block("div", { class: "block", ...redrawn }, remark, code(node, context));
    }
    case "table": {
      const rows = table(
        node,
        (cell) => inner(cell, context),
        (row) => lineAttributes(row, context),
      );
      return block("div", { class: "block" }, rows);
    }
    case "link":
      return (
        <Link node={node} inDocument={context.document}>
          {inner(node, context)}
        </Link>
      );
    case "image":
      if (context.images-- <= 0) return <i class="aside">{`${node.alt} (${node.url}: too many images)`}</i>;
      return <Picture kind="file" source={node.url} alt={node.alt ?? ""} captioned={context.document} />;
    case "break":
      return <br />;
    case "thematicBreak":
      return block("hr", null);
    case "footnoteReference":
      return <sup>{node.label}</sup>;
    case "footnoteDefinition":
      return block("div", { class: "footnote" }, <sup>{node.label}</sup>, <div>{inner(node, context)}</div>);
    default:
      return "children" in node ? inner(node, context) : null;
  }
}

function Growing({ blocks }: { blocks: ComponentChildren[] }): ComponentChildren {
  return useGrowing(blocks);
}

/** `props.text` is the tree's source. */
export function treeOf(root: Root, props: TreeProps): VNode {
  const rtl = hasRtl(props.text ?? "");
  return (
    <div id={props.id} class="prose" dir={rtl ? markDirections(root) : "ltr"}>
      <Growing blocks={inner(root, { ...props, images: MAX_IMAGES, rtl })} />
    </div>
  );
}

interface Props extends RichTextProps {
  text: string;
  /** The placeholder that shows until the text is near the screen and has been parsed. */
  meanwhile(ref: RefObject<HTMLDivElement | null>): VNode;
}

/** Renders its text once, so give it a `key` that changes with the text. */
export function Markdown({ meanwhile, ...props }: Props): VNode {
  const placeholder = useRef<HTMLDivElement>(null);
  // A long text that could not be parsed at once waits until it is near the screen, which keeps the page small.
  const wanted = useSeen(placeholder) || props.text.length < SHORT_TEXT;
  const shown = useTurn(() => treeOf(prepareMarkdown(props.text), props), wanted);
  return shown ?? meanwhile(placeholder);
}
