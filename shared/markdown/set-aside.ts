// Takes code blocks, and prose that would stall the parser, out of a text. The parser sees an empty heading in the
// place of each.
import type { Code } from "mdast";
import { codeNode, MAX_CODE_LINES, plainNode } from "./code.ts";
import { type Allowance, costOf } from "./cost.ts";
import { hideLiterals } from "./literals.ts";
import { findUnfenced, indentOf, LIST_ITEM } from "./unfenced.ts";
import { findVerbatim } from "./verbatim.ts";

export interface Prepared {
  lines: string[];
  /** For each of those lines, its number in the original text. */
  origins: number[];
  /** The blocks set aside, by the original number of their first line. Each left an empty heading. */
  blocks: Map<number, Code>;
}

const FENCE = /^([ \t]{0,40})((?:[-+*] |\d{1,9}[.)] )?)(`{3,}(?=[^`]*$)|~{3,})/;

function closingLine(lines: readonly string[], from: number, marks: string, indent: number): number {
  for (let at = from; at < lines.length; at++) {
    const line = lines[at] ?? "";
    const rest = line.trim();
    if (rest.startsWith(marks) && /^(?:`+|~+)$/.test(rest) && indentOf(line) < indent + 4) return at;
  }
  return lines.length;
}

function outdent(lines: string[], indent: number): string[] {
  return indent ? lines.map((line) => line.slice(Math.min(indent, line.length - line.trimStart().length))) : lines;
}

export function setAside(source: readonly string[], allowance: Allowance): Prepared {
  const prepared: Prepared = { lines: [], origins: [], blocks: new Map() };
  /** The first line that is not dealt with yet. */
  let next = 0;

  function keep(lines: readonly string[]): void {
    for (const line of lines) {
      prepared.lines.push(line);
      prepared.origins.push(++next);
    }
  }

  function replace(to: number, node: Code, indent = 0): void {
    prepared.blocks.set(next + 1, node);
    // With an indent of more than three spaces, the heading would be read as code outside a list.
    keep([`${" ".repeat(Math.min(indent, 3))}#`]);
    allowance.left -= 150 + (node.data?.plain ? 0 : (to - next) * 15);
    next = to;
  }

  function keepPlain(to: number): void {
    replace(to, plainNode(source.slice(next, to).join("\n"), next + 1));
  }

  /**
   * Keeps prose one list item at a time, so that emphasis cannot span items and a long list is not charged as one
   * paragraph.
   */
  function keepProse(to: number): void {
    while (next < to && allowance.left > 0) {
      let end = next + 1;
      const isHeading = (at: number): boolean => /^#{1,6} /.test(source[at] ?? "");
      while (end < to && !startsItem(source[end] ?? "") && !isHeading(end) && !isHeading(end - 1)) end++;
      const lines = source.slice(next, end);
      const cost = costOf(lines);
      if (cost > allowance.left) keepPlain(to);
      else {
        allowance.left -= cost;
        keep(hideLiterals(lines.join("\n")).split("\n"));
      }
    }
  }

  function takeFence([opening, space = "", bullet = "", marks = ""]: RegExpExecArray): void {
    const indent = indentOf(space) + bullet.length;
    const close = closingLine(source, next + 1, marks, indent);
    const to = Math.min(close + 1, source.length);
    const body = source.slice(next + 1, close);
    const cost = (to - next) * (150 + indent * 20) + body.join("").length;
    // A fence that is deep in a list is left to the parser, which alone knows the item that it belongs to.
    if ((indent > 3 || bullet) && cost < allowance.left / 4 && body.every((line) => isInside(line, indent))) {
      allowance.left -= cost;
      keep(source.slice(next, to));
      return;
    }
    const info = (source[next] ?? "").slice(opening.length).trim();
    replace(to, codeNode(outdent(body, indent), info, next + 2), indent);
  }

  function takeCode(to: number, language: string): void {
    const lines = source.slice(next, to);
    const indent = lines.reduce((least, it) => (it.trim() ? Math.min(least, indentOf(it)) : least), 40);
    replace(to, codeNode(outdent(lines, indent), language, next + 1), indent);
  }

  function startsCode(at: number): boolean {
    return FENCE.test(source[at] ?? "") || findVerbatim(source, at, allowance) !== undefined;
  }

  while (next < source.length) {
    const line = source[next] ?? "";
    const fence = FENCE.exec(line);
    const verbatim = findVerbatim(source, next, allowance);
    if (allowance.left <= 0 || next > MAX_CODE_LINES) keepPlain(source.length);
    else if (fence) takeFence(fence);
    else if (verbatim) takeCode(verbatim.to, verbatim.language);
    else if (!line.trim()) {
      allowance.left -= 40;
      keep([""]);
    } else {
      let end = next + 1;
      while (end <= MAX_CODE_LINES && source[end]?.trim() && !startsCode(end)) end++;
      allowance.left -= (end - next) * 5;
      const code = findUnfenced(source, next, end);
      keepProse(code?.from ?? end);
      if (code?.from === next) takeCode(code.to, code.language);
    }
  }
  return prepared;
}

function isInside(line: string, indent: number): boolean {
  return !line.trim() || indentOf(line) >= indent;
}

function startsItem(line: string): boolean {
  return LIST_ITEM.test(line) && line.trim().length > 2;
}
