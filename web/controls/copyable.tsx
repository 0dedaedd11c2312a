import type { ComponentChildren, VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { Textarea } from "./textarea.tsx";

/**
 * Resolves to whether it could copy. It tries the old command first, since an embedded pane may lack the clipboard API.
 * That command needs a selection, so it selects `shownIn`.
 */
export async function copyText(text: string, shownIn: HTMLElement): Promise<boolean> {
  if (shownIn instanceof HTMLTextAreaElement) shownIn.select();
  else getSelection()?.selectAllChildren(shownIn);
  function fill(event: ClipboardEvent): void {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  }
  document.addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  if (!(shownIn instanceof HTMLTextAreaElement)) getSelection()?.removeAllRanges();
  if (copied || !navigator.clipboard) return copied;
  return navigator.clipboard.writeText(text).then(
    () => true,
    () => false,
  );
}

/** Text with a Copy button. The text can be selected too, since an embedded pane may have no clipboard. */
export function Copyable({ text, children }: { text: string; children?: ComponentChildren }): VNode {
  const box = useRef<HTMLTextAreaElement>(null);
  const [copied, setCopied] = useState("");
  async function copy(): Promise<void> {
    if (box.current && (await copyText(text, box.current))) setCopied(text);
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
