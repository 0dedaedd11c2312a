import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/** Marks each side of the box towards which it can be scrolled. */
function markEdges(box: HTMLElement): void {
  const hidden = box.scrollWidth - box.clientWidth;
  // From right to left, `scrollLeft` runs from 0 down.
  const left = getComputedStyle(box).direction === "rtl" ? hidden + box.scrollLeft : box.scrollLeft;
  box.parentElement?.classList.toggle("more-left", left > 1);
  box.parentElement?.classList.toggle("more-right", hidden - left > 1);
}

/** A box that scrolls sideways, for content that must not wrap. It takes focus so that the keyboard can scroll it. */
export function Scroller({ children, dir }: { children: ComponentChildren; dir?: "ltr" }): VNode {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return undefined;
    const observer = new ResizeObserver(() => markEdges(element));
    for (const observed of [element, ...element.children]) observer.observe(observed);
    return () => observer.disconnect();
  }, []);
  return (
    <div class="scroll-edges">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region must be reachable by keyboard */}
      <div ref={box} class="scroller" tabIndex={0} dir={dir} onScroll={(event) => markEdges(event.currentTarget)}>
        {children}
      </div>
    </div>
  );
}
