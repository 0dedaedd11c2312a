// The action bar floats over the page, and its height changes with Unsent and hints.
import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

const CLEARANCE_PX = 48;

export function useFloatingBar(): RefObject<HTMLElement | null> {
  const ref = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const bar = ref.current;
    if (!bar) return undefined;
    // Whatever scrolls into view must clear the bar.
    const growth = new ResizeObserver(() => {
      document.documentElement.style.scrollPaddingBottom = `${bar.offsetHeight + CLEARANCE_PX}px`;
    });
    growth.observe(bar);

    // A press can end a hint. If the bar shrank then, the end of a long page would move before the click is complete.
    const listening = new AbortController();
    const options = { signal: listening.signal, capture: true };
    const keepHeight = (minHeight: string): void => void Object.assign(bar.style, { minHeight });
    addEventListener("pointerdown", () => keepHeight(`${bar.getBoundingClientRect().height}px`), options);
    for (const name of ["pointerup", "pointercancel"])
      addEventListener(name, () => setTimeout(keepHeight, 0, ""), options);
    return () => {
      growth.disconnect();
      listening.abort();
    };
  }, []);
  return ref;
}
