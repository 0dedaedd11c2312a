import type { Code as CodeNode } from "mdast";
import type { ComponentChildren, VNode } from "preact";
import { useMemo } from "preact/hooks";
import {
  diffRoles,
  highlightGroups,
  isDrawing,
  type LineRole,
  PLAIN_NOTICE,
  plainPieces,
} from "../../shared/markdown/code.ts";
import { indentOf } from "../../shared/markdown/unfenced.ts";
import { highlight } from "./highlight.tsx";
import { Scroller } from "./scroller.tsx";
import { useTurn } from "./turns.ts";

/** Beyond this, the elements would cost more than the colour is worth. */
const MAX_HIGHLIGHTED = 150_000;

/** Lets the browser skip the layout of lines that are out of sight, and guess their height. */
function skippable(lines: number): { class: string; style: Record<string, number> } {
  return { class: "lines skippable", style: { "--lines": lines } };
}

interface LinesProps {
  lines: string[];
  roles?: LineRole[];
  /** The `data-line` of the first, in a document. */
  first?: number;
  coloured?: ComponentChildren[];
}

function Lines({ lines, roles, first, coloured }: LinesProps): ComponentChildren {
  return lines.map((line, at) => {
    const indent = Math.min(24, roles ? indentOf(line.slice(1)) + 1 : indentOf(line));
    return (
      <span
        key={at}
        class={`line ${roles?.[at] ?? ""}`}
        data-line={first && first + at}
        style={indent ? { "--indent": indent } : undefined}
      >
        {coloured?.[at] ?? line}
        {"\n"}
      </span>
    );
  });
}

function Highlighted({ colour, ...props }: LinesProps & { colour: () => ComponentChildren[] | undefined }): VNode {
  return <Lines {...props} coloured={useTurn(colour)} />;
}

function Plain({ node, numbered }: Props): VNode {
  return (
    <>
      <p class="remark">{PLAIN_NOTICE}</p>
      <div class="plain" dir="auto">
        {plainPieces(node).map(({ line, text }, at) => (
          <div
            key={at}
            data-line={numbered ? line : undefined}
            {...skippable(text.split("\n").length + text.length / 100)}
          >
            {`${text}\n`}
          </div>
        ))}
      </div>
    </>
  );
}

interface Props {
  node: CodeNode;
  numbered: boolean;
}

function Formatted({ node, numbered }: Props): VNode {
  const language = node.lang ?? "";
  const drawing = useMemo(() => isDrawing(node), [node]);
  const colours = !drawing && !/^(?:|text|diff|mermaid)$/.test(language) && node.value.length <= MAX_HIGHLIGHTED;
  const lines = node.value.split("\n");
  const roles = language === "diff" ? diffRoles(lines) : undefined;
  let next = 0;
  const groups = highlightGroups(lines).map((group, at) => {
    const from = next;
    next += group.length;
    const first = numbered ? (node.data?.firstLine ?? 1) + from : undefined;
    const props = { lines: group, roles: roles?.slice(from, next), first };
    return (
      <span key={at} {...(at > 0 && !drawing ? skippable(group.length) : { class: "lines" })}>
        {colours ? <Highlighted {...props} colour={() => highlight(group, language)} /> : <Lines {...props} />}
      </span>
    );
  });
  const block = (
    <pre dir="ltr" class={drawing ? undefined : "wraps"}>
      <code>{groups}</code>
    </pre>
  );
  return drawing ? <Scroller dir="ltr">{block}</Scroller> : block;
}

export function Code(props: Props): VNode {
  return props.node.data?.plain ? <Plain {...props} /> : <Formatted {...props} />;
}
