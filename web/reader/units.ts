// The elements of a rendered document that carry their source lines. Each is a unit that a comment can be on.
import { blockAt, type Lines } from "../../shared/review/places.ts";

const UNIT = "[data-line]";

export const lineOf = (unit: HTMLElement): number => Number(unit.getAttribute("data-line"));
export const lastLineOf = (unit: HTMLElement): number => Number(unit.dataset.lastLine ?? unit.dataset.line);
export const linesOfUnit = (unit: HTMLElement): Lines => ({ line: lineOf(unit), lastLine: lastLineOf(unit) });

/** The smallest block of each line, in the document's order. */
export function unitsIn(root: Element | null): HTMLElement[] {
  const units = [...(root?.querySelectorAll<HTMLElement>(UNIT) ?? [])];
  const lines = units.map((unit) => unit.getAttribute("data-line"));
  return units.filter((_, at) => lines[at + 1] !== lines[at]);
}

/** The block that holds this line, also where a diagram is drawn in place of its lines. */
export function unitAt(units: HTMLElement[], line: number): HTMLElement | undefined {
  return blockAt(units, line, lineOf);
}

export function unitAround(node: Node | null): HTMLElement | undefined {
  const element = node instanceof Element ? node : node?.parentElement;
  return element?.closest(".threads") ? undefined : (element?.closest<HTMLElement>(UNIT) ?? undefined);
}

/** The column of a diff's row, where its file is shown in two. */
export function columnOf(unit: HTMLElement | undefined): "old" | "new" | undefined {
  return unit?.closest(".side-by-side .has-sides") ? (unit.dataset.side as "old" | "new" | undefined) : undefined;
}

/**
 * Makes room for a comment on a block: inside the block, at its `data-threads` if it has one, or under a table's row.
 * The comment is drawn into `home`. Removing `holder` takes the room away again.
 */
export function attachThreads(unit: HTMLElement): { holder: HTMLElement; home: HTMLElement } {
  const isRow = unit instanceof HTMLTableRowElement;
  const holder = Object.assign(document.createElement(isRow ? "tr" : "div"), { className: "threads" });
  if (!isRow) return { holder, home: (unit.querySelector("[data-threads]") ?? unit).appendChild(holder) };
  let last: Element = unit;
  while (last.nextElementSibling?.matches(".threads")) last = last.nextElementSibling;
  last.after(holder);
  return {
    holder,
    home: holder.appendChild(Object.assign(document.createElement("td"), { colSpan: unit.cells.length })),
  };
}
