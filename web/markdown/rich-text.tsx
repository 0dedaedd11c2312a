import type { ComponentChildren, RefObject, VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { type Questionnaire, titleOf } from "../../shared/ask/question.ts";
import { mayHaveEmphasis, needsParser } from "../../shared/markdown/needs-parser.ts";
import { markdownTexts } from "../../shared/markdown/texts.ts";
import { splitCode } from "../../shared/text/text.ts";
import { TRUNCATE_AT, truncate } from "../../shared/text/truncate.ts";
import { lazyModule, useLazy } from "../view/lazily.ts";
import "./rich-text.css";

/** The parser is larger than the rest of the page. */
const MARKDOWN = lazyModule(() => import("./markdown.tsx"));

function withCode(text: string): ComponentChildren {
  return splitCode(text).map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part));
}

/** The start of a huge text, and the rest on request. In full it is plain, and costs one element. */
function Truncated({ text, max, format }: { text: string; max: number; format: typeof withCode }): VNode {
  const [opened, open] = useState("");
  if (opened === text) return <>{text}</>;
  return (
    <>
      {format(truncate(text, max))}
      {text.length > max && (
        <button class="quiet link" onClick={() => open(text)}>
          Show all
        </button>
      )}
    </>
  );
}

/** Literal text, but for its inline code. */
export function Label({ text }: { text: string }): VNode {
  return <Truncated text={text} max={TRUNCATE_AT.label} format={withCode} />;
}

/** A question's first line: literal, but for inline code, bold and emphasis. */
export function Title({ text }: { text: string }): VNode {
  const markdown = useLazy(MARKDOWN, mayHaveEmphasis(text));
  return <Truncated text={text} max={TRUNCATE_AT.title} format={markdown?.withEmphasis ?? withCode} />;
}

/** The same without its marks, for places that have no styles. */
export function plainTitle(line: string): string {
  return MARKDOWN.loaded.value?.plainTitle(line) ?? splitCode(truncate(line, TRUNCATE_AT.title)).join("");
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

/** Fetches the parser now if any step will need it, since the line may be down by then. */
export function useParserFor(ask: Questionnaire): void {
  const needed = useMemo(
    () => markdownTexts(ask).some(needsParser) || ask.questions.map(titleOf).some(mayHaveEmphasis),
    [],
  );
  useLazy(MARKDOWN, needed);
}

export function RichText(props: RichTextProps): VNode | null {
  const { text = "", id } = props;
  const needed = useMemo(() => needsParser(text), [text]) || Boolean(props.document || props.language);
  const markdown = useLazy(MARKDOWN, needed);
  if (!text.trim()) return null;
  const plain = (ref?: RefObject<HTMLDivElement | null>): VNode => (
    <div ref={ref} id={id} class={needed && text.length > 1000 ? "prose unparsed" : "prose"}>
      <p dir="auto">
        <Truncated text={text.trim()} max={TRUNCATE_AT.title} format={withCode} />
      </p>
    </div>
  );
  return needed && markdown ? <markdown.Markdown key={text} {...props} text={text} meanwhile={plain} /> : plain();
}
