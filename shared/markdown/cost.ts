// The parser takes quadratic time on several kinds of input, and cannot be interrupted. So the cost of each paragraph
// is estimated first, and a paragraph that costs too much is shown as plain text.

/**
 * The time left for parsing, in units of about a microsecond on a slow machine. Texts that are shown together may share
 * an allowance.
 */
export interface Allowance {
  left: number;
}

export function createAllowance(seconds = 1): Allowance {
  return { left: seconds * 1_000_000 };
}

export const MAX_NESTING = 12;

function countOf(text: string, pattern: RegExp): number {
  return text.length - text.replace(pattern, "").length;
}

/** The cost of the marks that search `text` for their partners. */
function searchCostOf(text: string): number {
  const closers = countOf(text, /[\]<`]/g) * text.length * 0.05;
  const pairs = countOf(text, /[*_~[\]]/g) ** 2 * 0.25;
  // A run of dollar signs is closed only by an equally long run, so each unusual run may read to the end.
  const formulas = (text.match(/\${3,}/g)?.length ?? 0) * text.length * 0.6;
  return closers + pairs + formulas;
}

/** The cost of a paragraph, list item or table. Infinite if it is nested too deep. */
export function costOf(lines: readonly string[]): number {
  let containers = 0;
  for (const line of lines) {
    const prefix = /^(?:[ \t>]|[-+*][ \t]|\d{1,9}[.)][ \t]|\[\^[^\]]{1,40}\]:){0,200}/.exec(line)?.[0] ?? "";
    const depth = countOf(prefix, /[-+*>.):]/g);
    if (depth > MAX_NESTING && !/^[-* ]{0,100}$/.test(line)) return Number.POSITIVE_INFINITY;
    containers += depth + prefix.length / 8;
  }
  const text = lines.join("\n");
  if (text.length > 200_000) return Number.POSITIVE_INFINITY;
  const cells = countOf(text, /\|/g);
  const marks = countOf(text, /[*_~`[\]<&\\!$]/g);
  // A table's cells are parsed one by one. Anywhere else, each mark may search the whole paragraph.
  const isTable = /^(?=.*\|)[-:| ]+$/.test(lines[1]?.slice(0, 200) ?? "") && lines.every((line) => line.includes("|"));
  const scopes = isTable && cellsOf(lines[0]) === cellsOf(lines[1]) ? lines : [text];
  const searches = scopes.reduce((sum, scope) => sum + searchCostOf(scope), 0);
  const linear = text.length * 0.6 + lines.length * 90 + containers * 130 + cells * 60 + marks * 18;
  // Each underlined heading makes the parser go over the whole text again.
  const underlines = lines.filter((line, at) => at > 0 && /^[ \t>]{0,60}(?:=+|-+)$/.test(line.trimEnd())).length;
  return linear + underlines * 1500 + searches + (lines.length + cells) ** 2 * 0.004;
}

function cellsOf(row = ""): number {
  return countOf(row, /\|/g);
}
