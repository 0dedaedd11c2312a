import type { ComponentChildren, VNode } from "preact";
import { useMemo } from "preact/hooks";
import { lazily } from "../view/lazily.ts";

const useHighlighter = lazily(() => import("./highlight.tsx"));

/** For what must not wrap. It takes focus so that the keyboard can scroll it. */
export function Scroller({ children }: { children: ComponentChildren }): VNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region must be reachable by keyboard
    <div class="scroller" tabIndex={0}>
      {children}
    </div>
  );
}

function diffClass(line: string): string | undefined {
  if (/^(?:@@|\+\+\+ |--- |diff |index )/.test(line)) return "line hunk";
  return line.startsWith("+") ? "line added" : line.startsWith("-") ? "line removed" : "line";
}

export function Code({ code, language }: { code: string; language: string }): VNode {
  const isDiff = language === "diff" || language === "patch";
  // Code wraps, so that a narrow pane hides none of it. A diagram would fall apart, and scrolls instead.
  const wraps = !/^(?:|text|txt|plain|plaintext|ascii)$/.test(language) && !/[─-╿]/.test(code);
  const highlighter = useHighlighter(wraps && !isDiff);
  const content = useMemo((): ComponentChildren => {
    if (!isDiff) return highlighter?.highlight(code, language) ?? code;
    return code.split("\n").map((line, at) => <span key={at} class={diffClass(line)}>{`${line}\n`}</span>);
  }, [code, language, highlighter]);
  return (
    <Scroller>
      <pre dir="ltr" class={wraps ? "wraps" : undefined}>
        <code>{content}</code>
      </pre>
    </Scroller>
  );
}
