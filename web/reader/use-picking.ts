// The ways to point at a passage: a selection, the margin's button, or a block picked by key or touch.
import { type Signal, useSignal } from "@preact/signals";
import type { RefObject } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { movePick, type PickRules } from "../../shared/review/picking.ts";
import type { Pointed } from "../../shared/review/pointing.ts";
import { reveal } from "../controls/go-to-place.ts";
import { pointedAt, selectedIn } from "./pointed.ts";
import { lineOf, unitAround } from "./units.ts";

export interface Picking {
  selected: Signal<ReturnType<typeof selectedIn>>;
  /** The block that Enter would comment on, while the user picks one. */
  picked: Signal<HTMLElement | undefined>;
  /** `extend` makes a range, which stays within one file of a diff, and within the column `side` if that is given. */
  pick(unit: HTMLElement | undefined, extend?: boolean, side?: Pointed["side"]): void;
  /** Comments on the selection or the picked block, or else starts the picking. `suggests` opens the lines for editing. */
  comment(suggests?: boolean): void;
  stop(): void;
  onKeyDown(event: KeyboardEvent): void;
  onClick(event: MouseEvent): void;
}

const PICK_RULES: PickRules<HTMLElement> = {
  canPick: (unit) => !unit.closest("[hidden]"),
  areInSameFile: (a, b) => a.closest(".diff-file") === b.closest(".diff-file"),
};

/** A binary search, because measuring a block that is off screen makes the browser lay that block out. */
function firstOnScreen(all: HTMLElement[]): HTMLElement | undefined {
  const units = all.filter((unit) => !unit.closest("[hidden]"));
  const top = Number.parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop);
  let from = 0;
  let to = units.length - 1;
  while (from < to) {
    const middle = (from + to) >> 1;
    if ((units[middle]?.getBoundingClientRect().top ?? 0) >= top) to = middle;
    else from = middle + 1;
  }
  return units[from];
}

export function usePicking(
  body: RefObject<HTMLElement | null>,
  units: Signal<HTMLElement[]>,
  start: (pointed: Pointed, suggests?: boolean) => void,
): Picking {
  const selected = useSignal<ReturnType<typeof selectedIn>>(undefined);
  const picked = useSignal<HTMLElement | undefined>(undefined);
  /** With Shift, the picked range runs from this block. */
  const anchor = useRef<HTMLElement | undefined>(undefined);
  const column = useRef<Pointed["side"]>(undefined);
  const marked = useRef<HTMLElement[]>([]);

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

  function pick(unit: HTMLElement | undefined, extend = false, side?: Pointed["side"]): void {
    if (!unit && !picked.value) return;
    if (extend && !(unit && anchor.current && PICK_RULES.areInSameFile(unit, anchor.current))) return;
    for (const old of marked.current) old.removeAttribute("data-picked");
    picked.value = unit;
    column.current = side;
    if (!extend) anchor.current = unit;
    const ends = [unit, anchor.current].flatMap((end) => (end ? lineOf(end) : []));
    const isInRange = (other: HTMLElement): boolean =>
      Math.min(...ends) <= lineOf(other) && lineOf(other) <= Math.max(...ends);
    const file = unit?.closest(".diff-file");
    const near = side ? [...(file?.querySelectorAll<HTMLElement>(`[data-side=${side}]`) ?? [])] : units.value;
    marked.current = extend ? near.filter(isInRange) : unit ? [unit] : [];
    for (const inRange of marked.current) inRange.setAttribute("data-picked", "");
    unit?.scrollIntoView({ block: "nearest" });
  }

  function begin(passage: Pointed, suggests?: boolean): void {
    pick(undefined);
    getSelection()?.removeAllRanges();
    start(passage, suggests);
  }

  function comment(suggests?: boolean): void {
    const blocks = picked.value && { ...pointedAt(picked.value, anchor.current), side: column.current };
    const passage = selectedIn(body.current) ?? selected.value ?? blocks;
    if (passage) {
      begin(passage, suggests);
      return;
    }
    reveal(body.current);
    body.current?.focus({ preventScroll: true });
    pick(firstOnScreen(units.value));
  }

  return {
    selected,
    picked,
    pick,
    comment,
    stop: () => pick(undefined),
    onKeyDown(event) {
      const unit = picked.value;
      const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!unit || !(by || event.key === "Escape")) return;
      event.preventDefault();
      event.stopPropagation();
      if (!by) {
        pick(undefined);
        return;
      }
      const from = { cursor: units.value.indexOf(unit), anchor: event.shiftKey ? anchor.current : undefined };
      pick(movePick(units.value, from, by, PICK_RULES) ?? unit, event.shiftKey);
    },
    onClick(event) {
      const unit = picked.value && getSelection()?.isCollapsed !== false && unitAround(event.target as Node);
      if (unit) begin(pointedAt(unit, event.shiftKey ? anchor.current : unit));
    },
  };
}
