// A part of a long diff that is drawn only while it is near the screen. Otherwise an empty box holds its place.
import { computed } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Lines } from "../../shared/review/places.ts";
import type { DiffState } from "./state.ts";

/** How far beyond the screen a part counts as near. */
export const NEAR_PX = 600;

interface Props {
  class: string;
  /** An estimate in pixels. Once the part has been drawn, the browser remembers its true height. */
  height: number;
  /** It is drawn wherever it is. */
  kept?: boolean;
  /** Its height is about to change, so the browser holds the screen still by something else. */
  unsettled?: boolean;
  /** A selector for the box that it scrolls in, if that is not the page. */
  scroller?: string;
  /** The lines of the diff that it shows, for a copy that spans it. */
  lines?: Lines;
  children: ComponentChildren;
}

function isNearNow(element: Element): boolean {
  if (element.closest("[hidden]")) return false;
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > -NEAR_PX && top < innerHeight + NEAR_PX;
}

/** Whether the user would lose something with it: a comment's box, a picked row, the focus or some of the selection. */
function isInUse(element: Element): boolean {
  const selection = getSelection();
  // A click leaves only a caret, from which a Shift+click far below can select.
  if (selection && (element.contains(selection.anchorNode) || selection.containsNode(element, true))) return true;
  return element.querySelector(".threads, [data-picked], :focus") !== null;
}

/** One for each part that scrolls with the page. */
const checks = new Set<() => void>();

/** Draws what a jump has brought near. The observers would do that only after a frame with empty boxes. */
export function drawNear(): void {
  for (const check of checks) check();
}

export function Lazy({ class: name, height, kept, unsettled, scroller, lines, children }: Props): VNode {
  const box = useRef<HTMLDivElement>(null);
  const [isNear, setNear] = useState(false);
  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return undefined;
    const check = (): void => void (isNearNow(element) && setNear(true));
    check();
    if (!scroller) checks.add(check);
    const observer = new IntersectionObserver(
      (entries) => setNear(entries.at(-1)?.isIntersecting === true || isInUse(element)),
      // In a frame, the margin applies only if the root is named.
      { root: (scroller && element.closest(scroller)) || document, rootMargin: `${NEAR_PX}px` },
    );
    observer.observe(element);
    return () => {
      checks.delete(check);
      observer.disconnect();
    };
  }, []);
  // The browser may choose what to hold still in the very frame in which the height changes.
  const [wasUnsettled, setWasUnsettled] = useState(unsettled);
  useEffect(() => setWasUnsettled(unsettled), [unsettled]);
  const state = isNear ? "is-near" : kept ? "is-kept" : "is-far";
  // Chromium does not hold the screen still in a frame in which a box on screen gets another estimate.
  const estimate = useRef(height);
  if (state === "is-far") estimate.current = height;
  return (
    <div
      ref={box}
      class={`lazy ${name} ${state}${unsettled || wasUnsettled ? " is-unsettled" : ""}`}
      data-from={lines?.line}
      data-to={lines?.lastLine}
      style={{ containIntrinsicBlockSize: `auto ${estimate.current}px` }}
    >
      {state !== "is-far" && children}
    </div>
  );
}

/** A lazy part that shows these lines of the diff. */
export function LazyLines({ diff, line, lastLine, ...props }: Props & Lines & { diff: DiffState }): VNode {
  const kept = useMemo(() => computed(() => diff.keeps({ line, lastLine })), [line, lastLine]).value;
  return <Lazy {...props} lines={{ line, lastLine }} kept={kept} />;
}
