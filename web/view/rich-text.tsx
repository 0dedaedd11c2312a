import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { splitCode } from "../../shared/text.ts";
import { lazily } from "./lazily.ts";

const useMarkdown = lazily(() => import("../markdown/markdown.tsx"));

/** Anything that markdown would change, besides simple inline code. The parser is larger than the rest of the page. */
const MARKUP =
  /[*~|\\`─-╿]|\S {3,}\S|(?<![a-z\d])_|\][([:]|&#?\w+;|^[ \t]*(?:[-+>#=]|\d+[.)])|^(?: {4}|\t)|:\/\/|www\.|@\w/im;

/** Literal text, but for its inline code. */
export function Label({ text }: { text: string }): VNode {
  return <>{splitCode(text).map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part))}</>;
}

export function RichText({ text = "", id }: { text?: string; id?: string }): VNode | null {
  const needed = useMemo(() => MARKUP.test(text.replace(/`[^`\n]+`/g, "x")), [text]);
  const markdown = useMarkdown(needed);
  const content = useMemo(
    () =>
      (needed && markdown?.renderMarkdown(text)) || (
        <p dir="auto">
          <Label text={text.trim()} />
        </p>
      ),
    [text, markdown],
  );
  return text.trim() ? (
    <div id={id} class="prose">
      {content}
    </div>
  ) : null;
}
