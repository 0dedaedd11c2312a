import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Textarea } from "./textarea.tsx";

export interface TextBoxProps {
  id: string;
  label: string;
  value: string;
  placeholder?: string;
  rows?: number;
  /** `at` is the time of the key press. A busy page may handle the event much later. */
  onText(text: string, at: number): void;
  tabIndex?: number;
  onFocus?(): void;
  /** Called after a key or a click that leaves some of the text unselected. */
  onCaret?(): void;
}

/** A textarea that grows with its text. */
export function TextBox({
  id,
  label,
  value,
  placeholder,
  rows = 1,
  onText,
  onFocus,
  onCaret,
  tabIndex,
}: TextBoxProps): VNode {
  const box = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    const element = box.current;
    if (!element || CSS.supports("field-sizing", "content")) return;
    element.style.height = "auto";
    element.style.height = `${element.scrollHeight + 2}px`;
  }, [value]);
  function noteCaret(): void {
    const { selectionStart = 0, selectionEnd = 0 } = box.current ?? {};
    if (selectionEnd - selectionStart < value.length) onCaret?.();
  }
  return (
    <Textarea
      ref={box}
      id={id}
      class={rows > 1 ? "tall" : undefined}
      rows={rows}
      aria-label={label}
      placeholder={placeholder}
      value={value}
      onInput={(event) => {
        // Safari removes a composition's text just before it inserts the result. The user has erased nothing.
        if (event.inputType !== "deleteCompositionText") onText(event.currentTarget.value, event.timeStamp);
      }}
      onFocus={onFocus}
      onKeyUp={noteCaret}
      onClick={noteCaret}
      tabIndex={tabIndex}
    />
  );
}
