import { type ComponentChildren, createPortal, type VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Words } from "./words.tsx";

interface Props {
  title: string;
  wide?: boolean;
  onClose(): void;
  children: ComponentChildren;
}

/** A native modal dialog, open for as long as it is rendered. The browser traps the focus and gives it back. */
export function Modal({ title, wide, onClose, children }: Props): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    element?.querySelector<HTMLElement>("textarea, .primary")?.focus();
    return () => element?.close();
  }, []);
  const pressedOutside = useRef(false);
  // The dialog is rendered outside its parent. The parent may be an option's label, where a click would choose the
  // option.
  return createPortal(
    // biome-ignore lint/a11y/useKeyWithClickEvents: a click on the backdrop does what Esc does natively
    <dialog
      ref={dialog}
      class={wide ? "wide" : undefined}
      aria-label={title}
      onCancel={onClose}
      onPointerDown={(event) => {
        pressedOutside.current = event.target === dialog.current;
      }}
      onClick={(event) => pressedOutside.current && event.target === dialog.current && onClose()}
    >
      <div class="sheet">
        <div class="caption">
          <Words as="h2" text={title} />
          <button class="quiet" onClick={onClose}>
            Close
          </button>
        </div>
        {children}
      </div>
    </dialog>,
    document.body,
  );
}
