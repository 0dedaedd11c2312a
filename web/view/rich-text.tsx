import { type ComponentChildren, h, type VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { needsParser } from "../../shared/markdown/needs-parser.ts";
import { FOLD_AT, fold, titleParts } from "../../shared/markdown/title.ts";
import { splitCode } from "../../shared/text.ts";
import { lazyModule, useLazy } from "./lazily.ts";
import "./rich-text.css";

/** The parser is larger than the rest of the page. */
const MARKDOWN = lazyModule(() => import("../markdown/markdown.tsx"));

function withCode(text: string): ComponentChildren {
  return splitCode(text).map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part));
}

/** The start of a huge text, and the rest on request. Unfolded it is plain, and costs one element. */
function Folded({ text, max, format }: { text: string; max: number; format: typeof withCode }): VNode {
  const [opened, open] = useState("");
  if (opened === text) return <>{text}</>;
  return (
    <>
      {format(fold(text, max))}
      {text.length > max && (
        <button type="button" class="quiet link" onClick={() => open(text)}>
          Show all
        </button>
      )}
    </>
  );
}

/** Literal text, but for its inline code. */
export function Label({ text }: { text: string }): VNode {
  return <Folded text={text} max={FOLD_AT.label} format={withCode} />;
}

function withEmphasis(line: string): ComponentChildren {
  return titleParts(line).map(({ text, code, bold, italic }) =>
    [code && "code", italic && "em", bold && "strong"].reduce<ComponentChildren>(
      (inner, tag) => (tag ? h(tag, null, inner) : inner),
      text,
    ),
  );
}

/** A question's first line: literal, but for inline code, bold and emphasis. */
export function Title({ text }: { text: string }): VNode {
  return <Folded text={text} max={FOLD_AT.title} format={withEmphasis} />;
}

export interface RichTextProps {
  text?: string;
  id?: string;
  /** An `html` block opens as a mock-up, not as source. */
  preview?: boolean;
  /** Marks each block with its `data-line` in `text`, and each heading with an id. */
  document?: boolean;
  /** The text is a file in this language. */
  language?: string;
}

/** Fetches the parser now if any of `texts` will need it, since the line may be down by then. */
export function useParserFor(texts: () => string[]): void {
  const needed = useMemo(() => texts().some(needsParser), []);
  useLazy(MARKDOWN, needed);
}

export function RichText(props: RichTextProps): VNode | null {
  const { text = "", id } = props;
  const needed = useMemo(() => needsParser(text), [text]) || Boolean(props.document || props.language);
  const markdown = useLazy(MARKDOWN, needed);
  if (!text.trim()) return null;
  const plain = (
    <div id={id} class={needed && text.length > 1000 ? "prose unparsed" : "prose"}>
      <p dir="auto">
        <Folded text={text.trim()} max={FOLD_AT.title} format={withCode} />
      </p>
    </div>
  );
  return needed && markdown ? <markdown.Markdown key={text} {...props} text={text} meanwhile={plain} /> : plain;
}
