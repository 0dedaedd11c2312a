import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

export interface TextBoxProps {
  id: string;
  label: string;
  value: string;
  placeholder?: string;
  rows?: number;
  /** `at` is when the key was pressed, which a busy page learns late. */
  onText(text: string, at: number): void;
  tabIndex?: number;
  onFocus?(): void;
}

/** A textarea that grows with its text. */
export function TextBox({ id, label, value, placeholder, rows = 1, onText, onFocus, tabIndex }: TextBoxProps): VNode {
  const box = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    const element = box.current;
    if (!element || CSS.supports("field-sizing", "content")) return;
    element.style.height = "auto";
    element.style.height = `${element.scrollHeight + 2}px`;
  }, [value]);
  return (
    <textarea
      ref={box}
      id={id}
      class={rows > 1 ? "tall" : undefined}
      dir="auto"
      rows={rows}
      aria-label={label}
      placeholder={placeholder}
      value={value}
      onInput={(event) => onText(event.currentTarget.value, event.timeStamp)}
      onFocus={onFocus}
      tabIndex={tabIndex}
    />
  );
}
