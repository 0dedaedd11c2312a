import type { ComponentChildren, RefObject, VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { hasRtl } from "../../shared/markdown/direction.ts";
import { needsParser } from "../../shared/markdown/needs-parser.ts";
import { titleParts } from "../../shared/markdown/title.ts";
import { splitCode } from "../../shared/text/text.ts";
import { TRUNCATE_AT, truncate } from "../../shared/text/truncate.ts";
import { dirOf, withLtrWords } from "../controls/words.tsx";
import { Markdown, type RichTextProps } from "./markdown.tsx";

/** Protects paths only in a right-to-left line. An English line that quotes an Arabic word needs no protection. */
function wordsOf(line: string): (text: string) => ComponentChildren {
  return dirOf(line) === "rtl" ? withLtrWords : (text) => text;
}

function code(text: string): VNode {
  return <code dir="ltr">{text}</code>;
}

function withCode(line: string): ComponentChildren {
  const words = wordsOf(line);
  return splitCode(line).map((part, at) => (at % 2 ? code(part) : words(part)));
}

function withEmphasis(line: string): ComponentChildren {
  const words = wordsOf(line);
  return titleParts(line).map((part) => {
    const text = part.code ? code(part.text) : words(part.text);
    const emphasised = part.italic ? <em>{text}</em> : text;
    return part.bold ? <strong>{emphasised}</strong> : emphasised;
  });
}

/**
 * Shows the start of a huge text, and all of it on request. The full text is not formatted, so it takes one element.
 */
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
  return <Truncated text={text} max={TRUNCATE_AT.title} format={withEmphasis} />;
}

export function RichText(props: RichTextProps): VNode | null {
  const { text = "", id } = props;
  // Each paragraph may run its own way, and only the parser tells them apart.
  const needed = useMemo(() => needsParser(text) || hasRtl(text), [text]);
  if (!text.trim()) return null;
  const plain = (ref?: RefObject<HTMLDivElement | null>): VNode => (
    <div ref={ref} id={id} class={needed && text.length > 1000 ? "prose unparsed" : "prose"}>
      <p dir={dirOf(text)}>
        <Truncated text={text.trim()} max={TRUNCATE_AT.title} format={withCode} />
      </p>
    </div>
  );
  return needed ? <Markdown key={text} {...props} text={text} meanwhile={plain} /> : plain();
}
