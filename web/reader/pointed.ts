// What the user points at in a document, by a selection or by blocks, as source lines and a quote.

import { rangeBetween } from "../../shared/review/picking.ts";
import { distinctQuote, type Pointed } from "../../shared/review/pointing.ts";
import { columnOf, lastLineOf, lineOf, linesOfUnit, unitAround } from "./units.ts";

const REMOVED = ".was, [data-change=removed]";
/** What is shown in a document but is not its text: comments, controls, and what the last round had. */
const EXTRA = `.threads, button:not(.picture), ${REMOVED}, .callout-title, .path, [data-extra]`;

/** The document's own text in a range, with a newline wherever a source line ends inside a block. */
function textIn(range: Range): string {
  const content = range.cloneContents();
  for (const extra of content.querySelectorAll(EXTRA)) extra.remove();
  for (const end of content.querySelectorAll("br, .line-end"))
    end.replaceWith(end.matches(":empty:not(br)") ? "\n\0" : "\n");
  for (const part of content.querySelectorAll("[data-line], td, th")) part.append(" ");
  return content.textContent ?? "";
}

/** Joins the lines with spaces. `textIn` puts a zero byte after a line end that needs no space, as in Japanese. */
const wordsOf = (text: string): string => text.replaceAll("\n\0", "").replace(/\s+/g, " ").trim();

function contentsOf(node: Node): Range {
  const range = new Range();
  range.selectNodeContents(node);
  return range;
}

export function wordsIn(unit: HTMLElement): string {
  return wordsOf(textIn(contentsOf(unit)));
}

/** A block, or the range up to `other`. A range, a diagram, a table and code get no quote here, so their source is quoted. */
export function pointedAt(unit: HTMLElement, other = unit): Pointed {
  const quotesWords = unit === other && !unit.matches(".block, .line");
  return { ...rangeBetween(linesOfUnit(unit), linesOfUnit(other)), quote: quotesWords ? wordsIn(unit) : undefined };
}

interface Edge {
  node: Text;
  offset: number;
  unit: HTMLElement;
}

/** In a diff, a range also spans rows that do not look selected: the other column's, or the hidden copies in one column. */
function isPassedOver(unit: HTMLElement): boolean {
  const column = columnOf(unit);
  if (!column) return unit.matches(".is-context[data-side=old]");
  return column !== (columnOf(unitAround(getSelection()?.anchorNode ?? null)) ?? column);
}

/** The first or the last selected character that shows. A drag often starts at the end of the line above. */
function edgeOf(range: Range, root: Element, last: boolean): Edge | undefined {
  const container = last ? range.endContainer : range.startContainer;
  const at = last ? range.endOffset : range.startOffset;
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  // An edge after an element's last child has no node of its own. The walk then starts at the element, and the loop
  // skips the text that is outside the range.
  walker.currentNode = container.childNodes[at] ?? container;
  if (last && !container.childNodes[at]) while (walker.lastChild());
  for (let node: Node | null = walker.currentNode; node; node = last ? walker.previousNode() : walker.nextNode()) {
    if (!(node instanceof Text)) continue;
    if (range.comparePoint(node, last ? node.length : 0) === (last ? -1 : 1)) return undefined;
    const unit = unitAround(node);
    if (!unit || isPassedOver(unit) || !range.intersectsNode(node) || node.parentElement?.closest(EXTRA)) continue;
    const from = node === range.startContainer ? range.startOffset : 0;
    const part = node.data.slice(from, node === range.endContainer ? range.endOffset : undefined);
    if (part.trim()) return { node, unit, offset: from + (last ? part.trimEnd().length : part.search(/\S/)) };
  }
  return undefined;
}

/** The source line of an edge, and the rest of that line on each side of it. */
function around({ node, offset, unit }: Edge): { line: number; before: string; after: string } {
  const head = contentsOf(unit);
  const tail = contentsOf(unit);
  head.setEnd(node, offset);
  tail.setStart(node, offset);
  const above = textIn(head).split(/\n\0?/);
  const line = Math.min(lineOf(unit) + above.length - 1, lastLineOf(unit));
  return { line, before: above.at(-1) ?? "", after: textIn(tail).split("\n", 1)[0] ?? "" };
}

/** A selection that holds only text which has been removed since the last round. */
function removedIn(range: Range): (Pointed & { box: DOMRect }) | undefined {
  const container = range.commonAncestorContainer;
  const parent = container instanceof Element ? container : container.parentElement;
  const marks = parent?.closest(REMOVED) ? [parent] : [...(parent?.querySelectorAll(REMOVED) ?? [])];
  const mark = marks.find((element) => range.intersectsNode(element) && !element.closest(".threads"));
  const block = mark?.closest<HTMLElement>("[data-removed-at], [data-line]");
  const quote = wordsOf(range.toString());
  if (!block || !quote || range.startContainer.parentElement?.closest(".threads")) return undefined;
  return {
    from: Number(block.dataset.removedAt ?? block.dataset.line),
    quote,
    gone: true,
    box: range.getBoundingClientRect(),
  };
}

/** What is selected in `root`, with where it is on screen. */
export function selectedIn(root: Element | null): (Pointed & { box: DOMRect }) | undefined {
  const selection = getSelection();
  if (!root || !selection?.rangeCount || selection.isCollapsed) return undefined;
  const range = selection.getRangeAt(0).cloneRange();
  if (!root.contains(range.startContainer)) return undefined;
  // A triple click on the last block ends in whatever follows the document.
  if (!root.contains(range.endContainer)) range.setEnd(root, root.childNodes.length);
  const first = edgeOf(range, root, false);
  const last = edgeOf(range, root, true);
  if (!first || !last) return removedIn(range);
  range.setStart(first.node, first.offset);
  range.setEnd(last.node, last.offset);
  const start = around(first);
  const end = around(last);
  const text = textIn(range);
  const quote = start.line === end.line ? distinctQuote(start.before, text, end.after) : wordsOf(text);
  const side = columnOf(first.unit);
  return { from: start.line, to: end.line, quote, side, box: range.getBoundingClientRect() };
}
