// The ways to point at a passage: a selection, the margin's button, or a block picked by key or touch.
import { type Signal, useSignal } from "@preact/signals";
import type { RefObject } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Pointed } from "../../shared/diff/passage.ts";
import { pointedAt, selectedIn } from "./pointed.ts";
import { unitAround, unitsIn } from "./units.ts";

export interface Picking {
  selected: Signal<ReturnType<typeof selectedIn>>;
  /** The block that Enter would comment on, while the user picks one. */
  picked: Signal<HTMLElement | undefined>;
  /** Comments on the selection or the picked block, or else starts the picking. */
  comment(): void;
  stop(): void;
  onKeyDown(event: KeyboardEvent): void;
  onClick(event: MouseEvent): void;
}

/** Below the bars that float over the page. */
const TOP_OF_VIEW = 110;

export function usePicking(body: RefObject<HTMLElement | null>, start: (pointed: Pointed) => void): Picking {
  const selected = useSignal<ReturnType<typeof selectedIn>>(undefined);
  const picked = useSignal<HTMLElement | undefined>(undefined);
  /** With Shift, the picked range runs from this block. */
  const anchor = useRef<HTMLElement | undefined>(undefined);

  useEffect(() => {
    const look = (): void => {
      selected.value = selectedIn(body.current);
    };
    const follow = (): unknown => selected.peek() && look();
    document.addEventListener("selectionchange", look);
    addEventListener("scroll", follow);
    return () => {
      document.removeEventListener("selectionchange", look);
      removeEventListener("scroll", follow);
    };
  }, []);

  function pick(unit: HTMLElement | undefined, extend = false): void {
    if (!unit && !picked.value) return;
    for (const marked of body.current?.querySelectorAll("[data-picked]") ?? []) marked.removeAttribute("data-picked");
    picked.value = unit;
    if (!extend) anchor.current = unit;
    const units = extend ? unitsIn(body.current) : [unit];
    const ends = [units.indexOf(unit), units.indexOf(anchor.current)];
    for (const inRange of units.slice(Math.min(...ends), Math.max(...ends) + 1))
      inRange?.setAttribute("data-picked", "");
    unit?.scrollIntoView({ block: "nearest" });
  }

  function begin(passage: Pointed): void {
    pick(undefined);
    getSelection()?.removeAllRanges();
    start(passage);
  }

  function comment(): void {
    const passage =
      selectedIn(body.current) ?? selected.value ?? (picked.value && pointedAt(picked.value, anchor.current));
    if (passage) {
      begin(passage);
      return;
    }
    const units = unitsIn(body.current);
    body.current?.closest("details")?.setAttribute("open", "");
    body.current?.focus({ preventScroll: true });
    pick(units.find((unit) => unit.getBoundingClientRect().top >= TOP_OF_VIEW) ?? units.at(-1));
  }

  return {
    selected,
    picked,
    comment,
    stop: () => pick(undefined),
    onKeyDown(event) {
      const unit = picked.value;
      const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!unit || !(by || event.key === "Escape")) return;
      event.preventDefault();
      event.stopPropagation();
      const units = unitsIn(body.current);
      pick(by ? (units[units.indexOf(unit) + by] ?? unit) : undefined, Boolean(by) && event.shiftKey);
    },
    onClick(event) {
      const unit = picked.value && getSelection()?.isCollapsed !== false && unitAround(event.target as Node);
      if (unit) begin(pointedAt(unit, event.shiftKey ? anchor.current : unit));
    },
  };
}
