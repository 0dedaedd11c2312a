// The blocks of a rendered document, which the markdown marks with their source lines.

export interface Passage {
  line: number;
  quote: string;
}

const UNIT = "[data-line]";

export const lineOf = (unit: Element): number => Number((unit as HTMLElement).dataset.line);

/** The smallest block of each line, in the document's order. */
export function unitsIn(root: Element | null): HTMLElement[] {
  const units = [...(root?.querySelectorAll<HTMLElement>(UNIT) ?? [])];
  return units.filter((unit, at) => units[at + 1]?.dataset.line !== unit.dataset.line);
}

/** The block that holds this line, also where a diagram is drawn in place of its lines. */
export function unitAt(units: HTMLElement[], line: number): HTMLElement | undefined {
  return units.findLast((unit) => lineOf(unit) <= line) ?? units[0];
}

export function unitAround(node: Node | null): HTMLElement | undefined {
  const element = node instanceof Element ? node : node?.parentElement;
  return element?.closest(".threads") ? undefined : (element?.closest<HTMLElement>(UNIT) ?? undefined);
}

/** Without the comments and controls that stand in it. */
function wordsOf(content: Element | DocumentFragment): string {
  for (const extra of content.querySelectorAll(".threads, button:not(.picture)")) extra.remove();
  for (const part of content.querySelectorAll(`${UNIT}, td, th`)) part.append(" ");
  return (content.textContent ?? "").replace(/\s+/g, " ").trim();
}

export function passageOf(unit: HTMLElement, source: string): Passage {
  const line = lineOf(unit);
  return { line, quote: wordsOf(unit.cloneNode(true) as Element) || (source.split("\n")[line - 1] ?? "") };
}

/** What is selected in `root`, with where it is on screen. */
export function selectedIn(root: Element | null): (Passage & { box: DOMRect }) | undefined {
  const selection = getSelection();
  if (!selection?.rangeCount || selection.isCollapsed) return undefined;
  const range = selection.getRangeAt(0);
  // A drag can start in the margin, or at the very end of the block before.
  const start = unitAround(range.startContainer);
  const units = unitsIn(root).filter(
    (unit) => range.intersectsNode(unit) && (unit === start || !unit.contains(range.startContainer)),
  );
  const [unit] = units;
  if (!unit || !root?.contains(range.startContainer)) return undefined;
  const quote = wordsOf(range.cloneContents());
  return quote ? { line: lineOf(unit), quote, box: range.getBoundingClientRect() } : undefined;
}

/** Where the comments on a block go. It is made inside the block, and marks it for as long as it is there. */
export function attachThreads(unit: HTMLElement): HTMLElement {
  const threads = Object.assign(document.createElement("div"), { className: "threads" });
  (unit.matches("tr") ? (unit.lastElementChild ?? unit) : unit).append(threads);
  return threads;
}
