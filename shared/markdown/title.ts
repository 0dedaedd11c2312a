// A question's first line, which is shown without the markdown parser.
import { splitCode } from "../text/text.ts";
import { TRUNCATE_AT, truncate } from "../text/truncate.ts";
import { findEmphasis } from "./emphasis.ts";

export interface TitlePart {
  text: string;
  code: boolean;
  bold: boolean;
  italic: boolean;
}

/** Inline code, bold and emphasis. All else is literal. */
export function titleParts(line: string): TitlePart[] {
  const edges = findEmphasis(line)
    .flatMap(({ open, close, size }) => [[open, size, 1] as const, [close, size, -1] as const])
    .sort((a, b) => a[0] - b[0]);
  const parts: TitlePart[] = [];
  let [from, bold, italic] = [0, 0, 0];
  for (const [at, size, step] of [...edges, [line.length, 0, 0] as const]) {
    splitCode(line.slice(from, at)).forEach((text, index) => {
      if (text) parts.push({ text, code: index % 2 === 1, bold: bold > 0, italic: italic > 0 });
    });
    if (size === 2) bold += step;
    else italic += step;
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
