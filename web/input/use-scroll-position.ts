import { useLayoutEffect } from "preact/hooks";
import type { PageAsk } from "../asks/page-ask.ts";

const positions = new WeakMap<PageAsk, number>();

/** The tab's history entry keeps the position of the ask on screen, for after a reload. */
function beforeReload({ snapshot }: PageAsk): number | undefined {
  return history.state?.ask === snapshot.id ? history.state.top : undefined;
}

/** For a diff, which returns to its place by itself. It must call this before `useScrollPosition` runs. */
export function forgetScrollPosition(ask: PageAsk): void {
  positions.delete(ask);
  history.replaceState({ ...history.state, top: undefined }, "");
}

/** Returns to where this ask was scrolled when it was last on screen. */
export function useScrollPosition(ask: PageAsk): void {
  useLayoutEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    let wanted = positions.get(ask) ?? beforeReload(ask);
    // Markdown and diagrams are drawn later, so the page may not be that tall yet.
    const growth = new ResizeObserver(() => wanted !== undefined && scrollTo(0, wanted));
    growth.observe(document.body);
    function follow(): void {
      wanted = undefined;
    }
    for (const name of ["wheel", "keydown", "pointerdown"]) addEventListener(name, follow, { signal, capture: true });
    addEventListener("scroll", () => positions.set(ask, scrollY), { signal });
    // Browsers limit how often a page may write its history, so this waits for the scrolling to end.
    addEventListener(
      "scrollend",
      () => wanted ?? history.replaceState({ ...history.state, ask: ask.snapshot.id, top: scrollY }, ""),
      { signal },
    );
    return () => {
      listening.abort();
      growth.disconnect();
    };
  }, []);
}
