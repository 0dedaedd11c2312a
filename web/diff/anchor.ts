// A part above the screen changes its height when it is drawn, which would move what the user is reading. Most browsers
// scroll to make up for that. This does the same for the versions of Safari that do not.

const isNeeded = !CSS.supports("overflow-anchor", "auto");

/** An element on screen, and how far from the top of the page it was. */
let anchor: { element: Element; top: number } | undefined;

const topOf = (element: Element): number => element.getBoundingClientRect().top + scrollY;

/** Call this after a scroll to an element, since that scroll has already allowed for every change of height. */
export function anchorAt(element: Element | undefined): void {
  if (isNeeded) anchor = element && { element, top: topOf(element) };
}

/** `topmost` gives the element to hold still. Returns the function that stops holding it. */
export function holdStill(body: Element, topmost: () => Element | undefined): () => void {
  if (!isNeeded) return () => {};
  function makeUp(): void {
    const { element, top = 0 } = anchor ?? {};
    const wasOnScreen = element?.isConnected && Math.abs(top - scrollY) < 2 * innerHeight;
    const moved = wasOnScreen && element.getClientRects().length > 0 ? topOf(element) - top : 0;
    if (Math.abs(moved) >= 1) scrollBy(0, moved);
    const next = topmost();
    anchorAt(next?.closest(".is-unsettled") ? element : next);
  }
  const observer = new ResizeObserver(makeUp);
  observer.observe(body);
  // A script may scroll to an element before the next frame, which would otherwise be made up for twice.
  const drawing = new MutationObserver(makeUp);
  drawing.observe(body, { childList: true, subtree: true });
  addEventListener("scroll", makeUp);
  return () => {
    observer.disconnect();
    drawing.disconnect();
    removeEventListener("scroll", makeUp);
  };
}
