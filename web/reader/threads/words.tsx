// What a comment or a message says: its text with its code, and its suggestion as a small diff.
import { type ComponentChildren, h, type VNode } from "preact";
import { useMemo } from "preact/hooks";
import { wordsIn } from "../../../shared/review/comments.ts";
import { type CommentBlock, commentBlocks, type Span } from "../../../shared/review/threads/code.ts";
import { suggestionRows } from "../../../shared/review/threads/suggestion.ts";
import { dirOf, withLtrWords } from "../../controls/words.tsx";
import { highlight } from "../../markdown/highlight.tsx";
import { withMarks } from "../../markdown/marks.tsx";

const ROW_NAMES = { context: "", removed: "Removed: ", added: "Added: " };

/** `as` is the element that holds the spans. */
function textOf(spans: Span[], as: "p" | "bdi", className?: string): ComponentChildren {
  const dir = dirOf(spans.map(({ text, isCode }) => (isCode ? "" : text)).join(""));
  const children = spans.map(({ text, isCode }, index) => {
    if (!isCode) return dir === "rtl" ? withLtrWords(text) : text;
    return (
      <code key={index} dir="ltr">
        {text}
      </code>
    );
  });
  return h(as, { class: className, dir }, children);
}

function blockOf(block: CommentBlock): ComponentChildren {
  if (block.type === "text") return textOf(block.spans, "p", "given");
  const lines: ComponentChildren[] = highlight(block.lines, block.language) ?? block.lines;
  return <pre dir="ltr">{lines.map((line) => [line, "\n"])}</pre>;
}

function suggestionOf(replacement: string, replaced: string | undefined): VNode {
  const rows = suggestionRows(replacement, replaced).map(({ kind, pieces }, index) => (
    <div key={index} class={`suggestion-row is-${kind}`}>
      <span class="spoken">{ROW_NAMES[kind]}</span>
      {pieces.map(({ text, mark }, at) => (mark ? <mark key={at}>{withMarks(text)}</mark> : withMarks(text)))}
    </div>
  ));
  return (
    <div class="suggestion" dir="ltr">
      <div class="suggestion-title">{replacement === "" ? "Suggestion: delete these lines" : "Suggestion"}</div>
      {rows}
    </div>
  );
}

interface Props {
  text: string;
  replacement?: string;
  /** The lines that the suggestion replaces, if they are known. */
  replaced?: string;
}

export function CommentWords({ text, replacement, replaced }: Props): VNode {
  // Each key typed in one comment draws all of them again.
  return useMemo(
    () => (
      <div class="comment-words">
        {commentBlocks(text).map(blockOf)}
        {replacement !== undefined && suggestionOf(replacement, replaced)}
      </div>
    ),
    [text, replacement, replaced],
  );
}

/** The same words for a place that has room for only one line. */
export function CommentLine({ text, replacement }: Props): ComponentChildren {
  return useMemo(() => {
    const spans = commentBlocks(wordsIn({ text, replacement })).flatMap((block) => [
      ...(block.type === "text" ? block.spans : [{ text: block.lines.join(" "), isCode: true }]),
      { text: " ", isCode: false },
    ]);
    return textOf(spans, "bdi", "comment-line");
  }, [text, replacement]);
}
