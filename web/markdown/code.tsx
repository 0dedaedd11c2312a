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
import type { LineChange } from "../../shared/review/changes/code-lines.ts";
import type { Piece } from "../../shared/review/changes/words.ts";
import { hasMarks } from "../../shared/text/hidden.ts";
import { highlight } from "./highlight.tsx";
import { withMarks } from "./marks.tsx";
import { Scroller } from "./scroller.tsx";
import { useTurn } from "./turns.ts";

/** Longer code is not highlighted, since that would take too many elements. */
const MAX_HIGHLIGHTED = 150_000;

/** Lets the browser skip the layout of lines that are out of sight, and guess their height. */
function skippable(lines: number): { class: string; style: Record<string, number> } {
  return { class: "lines skippable", style: { "--lines": lines } };
}

interface LinesProps {
  lines: string[];
  roles?: LineRole[];
  /** The number of the first line. It is set only in a document. */
  first?: number;
  coloured?: ComponentChildren[];
  changeAt(index: number): LineChange | undefined;
}

function Removed({ lines }: { lines?: string[] }): ComponentChildren {
  return lines && <span class="line" data-change="removed">{`${lines.join("\n")}\n`}</span>;
}

function marked({ text, mark }: Piece): ComponentChildren {
  const shown = withMarks(text);
  return mark === "added" ? <ins>{shown}</ins> : mark ? <del class="was">{shown}</del> : shown;
}

function Lines({ lines, roles, first, coloured, changeAt }: LinesProps): ComponentChildren {
  return lines.map((line, at) => {
    const indent = Math.min(24, roles ? indentOf(line.slice(1)) + 1 : indentOf(line));
    const { change, moved, pieces, above, below } = changeAt(at) ?? {};
    // Syntax colours would mislead beside a mark: what looks like a comment may end at the hidden character.
    const text = hasMarks(line) ? withMarks(line) : (coloured?.[at] ?? line);
    const own = (
      <span
        key={at}
        class={`line ${roles?.[at] ?? ""}`}
        data-line={first && first + at}
        data-change={change}
        data-moved={moved}
        style={indent ? { "--indent": indent } : undefined}
      >
        {pieces?.map(marked) ?? text}
        {"\n"}
      </span>
    );
    return above || below ? [<Removed key="above" lines={above} />, own, <Removed key="below" lines={below} />] : own;
  });
}

function Highlighted({ colour, ...props }: LinesProps & { colour: () => ComponentChildren[] | undefined }): VNode {
  return <Lines {...props} coloured={useTurn(colour)} />;
}

function Plain({ node, numbered }: Props): VNode {
  const { firstLine = 1, lineChanges } = node.data ?? {};
  const pieces = plainPieces(node);
  const shown = pieces.map(({ line, text }, at) => {
    const lines = text.split("\n");
    const place = numbered && { "data-line": line, "data-last-line": line + lines.length - 1 };
    // A line that is cut into several pieces shows its changed words in the first of them.
    const continues = pieces[at - 1]?.line === line;
    const changeAt = (index: number): LineChange | undefined => lineChanges?.get(line - firstLine + index);
    if (continues && changeAt(0)?.pieces) lines[0] = "";
    const ownChange: typeof changeAt = (index) =>
      continues && index === 0 ? { change: changeAt(0)?.change } : changeAt(index);
    const isNew = ({ change, above, below }: LineChange = {}): boolean => change === "added" && !above && !below;
    return (
      <div key={at} {...place} {...skippable(lines.length + text.length / 100)}>
        {lines.every((_, index) => isNew(changeAt(index))) ? (
          <span class="line" data-change="added">{`${text}\n`}</span>
        ) : lines.some((_, index) => changeAt(index)) ? (
          <Lines lines={lines} first={numbered ? line : undefined} changeAt={ownChange} />
        ) : (
          `${text}\n`
        )}
      </div>
    );
  });
  return (
    <>
      <p class="remark">{PLAIN_NOTICE}</p>
      <div class="plain" dir="auto">
        {shown}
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
    const changeAt = (index: number): LineChange | undefined => node.data?.lineChanges?.get(from + index);
    const props = { lines: group, roles: roles?.slice(from, next), first, changeAt };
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
