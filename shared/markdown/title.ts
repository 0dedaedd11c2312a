// A question's first line. It is shown in places that cannot wait for the markdown parser to load.
import { splitCode } from "../text/text.ts";
import { TRUNCATE_AT, truncate } from "../text/truncate.ts";
import { hideGlobs } from "./globs.ts";

export interface TitlePart {
  text: string;
  code: boolean;
  bold: boolean;
  italic: boolean;
}

/** A run of `*` or `_` that starts or ends emphasis. */
interface Edge {
  at: number;
  /** One mark for emphasis, or two for bold. */
  size: number;
  opens: boolean;
}

/** Limits the search for each closing mark's partner. */
const MAX_OPEN = 8;

/** Pairs each run of marks that follows a word with the nearest run that precedes one. */
function findEdges(line: string): Edge[] {
  const edges: Edge[] = [];
  const open: { mark: string; at: number; unused: number }[] = [];
  for (const { 1: marks, index: at } of hideGlobs(line).matchAll(/`[^`\n]+`|\\[*_]|(\*+|_+)/g)) {
    if (!marks) continue;
    const mark = marks.charAt(0);
    const before = line[at - 1] ?? " ";
    const after = line[at + marks.length] ?? " ";
    // An underscore inside a word is part of that word.
    const canClose = /[^\s([]/.test(before) && !(mark === "_" && /[\p{L}\d]/u.test(after));
    const canOpen =
      /[^\s,)\]]/.test(after) && !(mark === "_" ? /[\p{L}\d]/u.test(before) : /^\w\W$/.test(before + after));
    let left = marks.length;
    while (canClose && left > 0) {
      const depth = open.findLastIndex((it) => it.mark === mark && (it.unused === left || it.unused > 2 || left > 2));
      const opener = open[depth];
      if (!opener) break;
      const size = Math.min(2, opener.unused, left);
      opener.unused -= size;
      edges.push({ at: opener.at + opener.unused, size, opens: true });
      edges.push({ at: at + marks.length - left, size, opens: false });
      left -= size;
      open.length = opener.unused > 0 ? depth + 1 : depth;
    }
    if (canOpen && left === marks.length) open.push({ mark, at, unused: left });
    if (open.length > MAX_OPEN) open.shift();
  }
  return edges.sort((a, b) => a.at - b.at);
}

/** Inline code, bold and emphasis. All else is literal. */
export function titleParts(line: string): TitlePart[] {
  const parts: TitlePart[] = [];
  const depth = { bold: 0, italic: 0 };
  let from = 0;
  for (const { at, size, opens } of [...findEdges(line), { at: line.length, size: 0, opens: false }]) {
    splitCode(line.slice(from, at)).forEach((text, index) => {
      if (text) parts.push({ text, code: index % 2 === 1, bold: depth.bold > 0, italic: depth.italic > 0 });
    });
    depth[size === 2 ? "bold" : "italic"] += opens ? 1 : -1;
    from = at + size;
  }
  return parts;
}

/** The line without its marks, for places that have no styles. */
export function plainTitle(line: string): string {
  return titleParts(truncate(line, TRUNCATE_AT.title))
    .map((part) => part.text)
    .join("");
}
