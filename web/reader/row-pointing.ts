// Pointing at a diff's rows: a press or a drag on their numbers, and the marks on the rows that have comments.
import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { linesOf, placesKey } from "../../shared/review/places.ts";
import type { Pointed } from "../../shared/review/pointing.ts";
import type { Place } from "../../shared/review/schema.ts";
import type { DiffState } from "../diff/state.ts";
import { columnOf, lineOf, unitAt } from "./units.ts";
import type { Picking } from "./use-picking.ts";

const rowAround = (node: Element | null): HTMLElement | undefined =>
  node?.closest<HTMLElement>(".diff-row") ?? undefined;

export function useRowPointer(body: RefObject<HTMLElement | null>, picking: Picking, isReadOnly: boolean): void {
  useLayoutEffect(() => {
    const root = body.current;
    if (!root) return undefined;
    const listening = new AbortController();
    const options = { signal: listening.signal };
    /** Where the last press began. Shift and a press make a range from there. */
    let anchor: HTMLElement | undefined;
    let drag: { x: number; side: Pointed["side"] } | undefined;

    function press(event: PointerEvent): void {
      const target = event.target as Element;
      const row = rowAround(target);
      const side = columnOf(row);
      // The stylesheet keeps a selection in the column where it begins.
      if (root && !target.closest("button")) root.dataset.column = side ?? "";
      if (isReadOnly || !row || event.button !== 0 || !target.matches(".diff-numbers")) return;
      getSelection()?.removeAllRanges();
      picking.selected.value = undefined;
      root?.focus({ preventScroll: true });
      if (!event.shiftKey || anchor?.closest(".diff-file") !== row.closest(".diff-file")) anchor = row;
      drag = { x: event.clientX, side };
      picking.pick(anchor);
      picking.pick(row, true, side);
    }

    function move({ clientY }: PointerEvent): void {
      // This also finds a row under the bars at the top and the bottom, so that a drag to the edge keeps scrolling.
      const row = drag && document.elementsFromPoint(drag.x, clientY).map(rowAround).find(Boolean);
      if (row && row !== picking.picked.peek() && picking.picked.peek()) picking.pick(row, true, drag?.side);
    }

    function release({ type }: PointerEvent): void {
      if (!drag) return;
      drag = undefined;
      if (type === "pointerup" && picking.picked.peek()) picking.comment();
      else picking.stop();
    }

    /** Stops a press on a number from selecting text, and the click after a tap from taking the focus off the new box. */
    function ignore(event: Event): void {
      if ((event.target as Element).matches(".diff-numbers")) event.preventDefault();
    }

    root.addEventListener("pointerdown", press, options);
    root.addEventListener("mousedown", ignore, options);
    root.addEventListener("touchend", ignore, options);
    addEventListener("pointermove", move, options);
    addEventListener("pointerup", release, options);
    addEventListener("pointercancel", release, options);
    return () => listening.abort();
  }, []);
}

/** Tells the diff where the comments are, so that it keeps their rows drawn, and marks those rows. */
export function useCommentedRows(diff: DiffState | undefined, units: HTMLElement[], places: Place[]): void {
  const key = placesKey(places);
  const version = diff?.review.peek().version;
  useLayoutEffect(() => {
    if (diff) diff.commented.value = places;
  }, [key]);
  useLayoutEffect(() => {
    if (!version) return undefined;
    const onRows = places.filter(({ side }) => side);
    const rows = onRows.flatMap((place) => {
      const { line, lastLine } = linesOf(place, version);
      const file = unitAt(units, lastLine)?.closest(".diff-file");
      const own = file?.querySelectorAll<HTMLElement>(`[data-side=${place.side}]`) ?? [];
      return [...own].filter((row) => line <= lineOf(row) && lineOf(row) <= lastLine);
    });
    for (const row of rows) row.setAttribute("data-commented", "");
    return () => {
      for (const row of rows) row.removeAttribute("data-commented");
    };
  }, [units, key, version]);
}
