import { useLayoutEffect } from "preact/hooks";
import type { PageAsk } from "../asks/page-ask.ts";

const positions = new WeakMap<PageAsk, number>();

/** Returns to where this ask was scrolled when it was last on screen. */
export function useScrollPosition(ask: PageAsk): void {
  useLayoutEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    let wanted = positions.get(ask);
    // Markdown and diagrams are drawn later, so the page may not be that tall yet.
    const growth = new ResizeObserver(() => wanted !== undefined && scrollTo(0, wanted));
    growth.observe(document.body);
    function follow(): void {
      wanted = undefined;
    }
    for (const name of ["wheel", "keydown", "pointerdown"]) addEventListener(name, follow, { signal, capture: true });
    addEventListener("scroll", () => positions.set(ask, scrollY), { signal });
    return () => {
      listening.abort();
      growth.disconnect();
    };
  }, []);
}
