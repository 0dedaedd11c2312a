import type { ComponentChildren, VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { Textarea } from "./textarea.tsx";

/** Text with a Copy button. The text can be selected too, since an embedded pane may have no clipboard. */
export function Copyable({ text, children }: { text: string; children?: ComponentChildren }): VNode {
  const box = useRef<HTMLTextAreaElement>(null);
  const [copied, setCopied] = useState("");
  function copy(): void {
    box.current?.select();
    if (document.execCommand("copy")) setCopied(text);
    else navigator.clipboard?.writeText(text).then(() => setCopied(text), Boolean);
  }
  return (
    <div class="copyable">
      <Textarea
        ref={box}
        readOnly
        rows={Math.min(8, text.split("\n").length + 1)}
        aria-label="What you wrote"
        value={text}
      />
      <button onClick={copy}>{copied === text ? "Copied" : "Copy"}</button>
      {children}
    </div>
  );
}
