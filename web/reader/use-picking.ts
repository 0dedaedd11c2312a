// The ways to point at a passage: a selection, the margin's button, or a block picked by key or touch.
import { type Signal, useSignal } from "@preact/signals";
import type { RefObject } from "preact";
import { useEffect } from "preact/hooks";
import { type Passage, passageOf, selectedIn, unitAround, unitsIn } from "./units.ts";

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

export function usePicking(
  body: RefObject<HTMLElement | null>,
  source: string,
  start: (passage: Passage) => void,
): Picking {
  const selected = useSignal<ReturnType<typeof selectedIn>>(undefined);
  const picked = useSignal<HTMLElement | undefined>(undefined);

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

  function pick(unit: HTMLElement | undefined): void {
    picked.value?.removeAttribute("data-picked");
    picked.value = unit;
    unit?.setAttribute("data-picked", "");
    unit?.scrollIntoView({ block: "nearest" });
  }

  function begin(passage: Passage): void {
    pick(undefined);
    getSelection()?.removeAllRanges();
    start(passage);
  }

  function comment(): void {
    const passage = selectedIn(body.current) ?? selected.value ?? (picked.value && passageOf(picked.value, source));
    if (passage) {
      begin(passage);
      return;
    }
    const units = unitsIn(body.current);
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
      pick(by ? (units[units.indexOf(unit) + by] ?? unit) : undefined);
    },
    onClick(event) {
      const unit = picked.value && getSelection()?.isCollapsed !== false && unitAround(event.target as Node);
      if (unit) begin(passageOf(unit, source));
    },
  };
}
