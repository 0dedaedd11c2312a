import { type ComponentChildren, createPortal, type VNode } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { takeFocus } from "../../input/focus.ts";
import { attachThreads } from "../units.ts";

/** Draws a comment or a thread under a block of the document. It keeps its state if that block is drawn anew. */
export function Under({ unit, children }: { unit: HTMLElement; children: ComponentChildren }): VNode {
  const content = useMemo(() => document.createElement("div"), []);
  const holder = useMemo(() => {
    const { holder, home } = attachThreads(unit);
    home.append(content);
    return holder;
  }, [unit]);
  useLayoutEffect(() => {
    // A box loses the focus when it is moved.
    if (document.activeElement === document.body) takeFocus(content.querySelector("textarea"), true);
    return () => holder.remove();
  }, [holder]);
  return createPortal(children, content);
}
