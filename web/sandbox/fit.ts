// A mock-up cannot be scrolled, so all of it must show. It is laid out on a screen of its own, the root element,
// which grows until nothing is cut off. `vh` and `position: fixed` refer to that screen, and not to the frame.

const FIRST_SCREEN = 360;
const MAX_SCREEN = 10_000;
/** The screen is grown by this many pixels as a trial, to see which elements are then cut off less. */
const TRIAL = 100;
/** The space left around a dialog, so that it still looks like a dialog. */
const MARGIN = 24;

/**
 * Makes `vh` refer to the mock-up's screen. If it referred to the frame, content below `100vh` would stay out of sight
 * however much the frame grew.
 */
export function withOwnScreen(css: string): string {
  return css.replace(/(?<=[\s:(,*])(-?\d*\.?\d+)[dls]?vh\b/gi, "calc($1 * var(--screen) / 100)");
}

function scrolls(overflow: string): boolean {
  return overflow === "auto" || overflow === "scroll";
}

/** Grows the screen until more height would reveal nothing more, and returns that height. */
function growScreen(root: HTMLElement, elements: Element[], fixed: Set<Element>, from: number): number {
  function cutsAt(screen: number): number[] {
    root.style.setProperty("--screen", `${screen}px`);
    return elements.map((element) => {
      const { top, bottom } = element.getBoundingClientRect();
      const below = fixed.has(element) ? bottom - screen : 0;
      return Math.max(0, -top, below, element.scrollHeight - element.clientHeight);
    });
  }
  let screen = from;
  for (let round = 0; round < 3; round++) {
    const later = cutsAt(screen + TRIAL);
    const now = cutsAt(screen);
    const growth = now.reduce((most, cut, at) => {
      const gain = cut - (later[at] ?? 0);
      return gain > 1 ? Math.max(most, (cut / gain) * TRIAL) : most;
    }, 0);
    if (growth === 0) break;
    screen = Math.min(MAX_SCREEN, Math.ceil(screen + growth) + (fixed.size > 0 ? 2 * MARGIN : 0));
  }
  root.style.setProperty("--screen", `${screen}px`);
  return screen;
}

/**
 * How much wider the frame must be to show the element. A narrow element that hides its overflow, such as a cut title,
 * does so on purpose.
 */
function missingWidth(element: Element, isFixed: boolean): number {
  const { left, right, width } = element.getBoundingClientRect();
  const { overflowX, textOverflow } = getComputedStyle(element);
  const hides =
    scrolls(overflowX) || (overflowX !== "visible" && textOverflow !== "ellipsis" && width > innerWidth / 2);
  const outside = isFixed && right > 0 && left < innerWidth ? Math.max(0, -left) + Math.max(0, right - innerWidth) : 0;
  return Math.max(outside > 1 ? outside + 2 * MARGIN : 0, hides ? element.scrollWidth - element.clientWidth : 0);
}

/** Lays the mock-up out at the frame's present width, and gives the size that shows all of it. */
export function fit(root: HTMLElement): { width: number; height: number } {
  const set = (name: string, value: string, element = root): void =>
    element.style.setProperty(name, value, "important");
  set("height", "var(--screen)");
  // With a transform, the root becomes the containing block of elements with `position: fixed`.
  set("transform", "translate(0)");
  const elements = [...root.querySelectorAll<HTMLElement>("body, body *")].filter((it) => it.getClientRects().length);
  const fixed = new Set(elements.filter((element) => getComputedStyle(element).position === "fixed"));

  let screen = growScreen(root, elements, fixed, FIRST_SCREEN);
  const scrolling = elements.filter(
    (it) => it.scrollHeight > it.clientHeight + 1 && scrolls(getComputedStyle(it).overflowY),
  );
  for (const element of scrolling.reverse()) set("min-height", `${element.scrollHeight}px`, element);
  if (scrolling.length > 0) screen = growScreen(root, elements, fixed, screen);

  function bottom(): number {
    const lowest = elements.reduce((most, element) => {
      const { top, height } = element.getBoundingClientRect();
      return Math.max(most, top + height + (Number.parseFloat(getComputedStyle(element).marginBottom) || 0));
    }, 0);
    return Math.ceil(Math.min(lowest, root.scrollHeight));
  }
  // A bar that is fixed to the bottom belongs below a long page, not across its middle.
  if (fixed.size > 0 && bottom() > screen) {
    const bars = [...fixed]
      .map((it) => it.getBoundingClientRect())
      .filter(({ top }) => top > screen / 2 && top < screen);
    set("height", `${bottom() + Math.max(0, ...bars.map(({ top }) => screen - top))}px`);
  }
  const missing = elements.reduce((most, element) => Math.max(most, missingWidth(element, fixed.has(element))), 0);
  return { width: Math.max(root.scrollWidth, innerWidth + Math.ceil(missing)), height: bottom() };
}
