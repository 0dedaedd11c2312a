// Front matter and formulas. Markdown has neither, and would read their lines as headings and their marks as escapes.

/** Lines up to but without `to`, which are shown as code. */
export interface Verbatim {
  to: number;
  language: string;
}

const MAX_LINES = 300;
const KEY = /^["']?[\p{L}_$@][\p{L}\d_$@./ -]{0,80}["']?:(?:\s|$)/u;
const FORMULA_START =
  /^\s{0,40}(?:\$\$|\\\[|\\begin\{(?:align|aligned|equation|gather|multline|cases|[bp]?matrix)\*?\})/;

function frontMatter(lines: readonly string[], from: number): Verbatim | undefined {
  const fence = lines[from]?.trimEnd();
  if ((fence !== "---" && fence !== "+++") || lines[from - 1]?.trim()) return undefined;
  const isKey = (line: string): boolean => (fence === "---" ? KEY : /^(?:[\w.-]{1,80} ?=|\[\w)/).test(line);
  let keys = 0;
  for (let at = from + 1; at < Math.min(lines.length, from + MAX_LINES); at++) {
    const line = lines[at]?.trimEnd() ?? "";
    if (line === fence || line === "...")
      return keys ? { to: at + 1, language: fence === "---" ? "yaml" : "toml" } : undefined;
    if (isKey(line)) keys++;
    // Further down, as in a quoted file, the two lines may also be rules with prose between them.
    else if (from > 0 ? !/^(?:\s|- )/.test(line) : keys === 0 && !/^(?:#|$)/.test(line)) return undefined;
  }
  return undefined;
}

function formula(lines: readonly string[], from: number): Verbatim | undefined {
  const first = lines[from]?.trim() ?? "";
  const opening = FORMULA_START.exec(first)?.[0];
  if (!opening) return undefined;
  const closing = opening.replace("[", "]").replace("begin", "end");
  // On one line it is part of its paragraph.
  if (first.includes(closing, opening.length) || first.startsWith("$$$")) return undefined;
  for (let at = from + 1; at < Math.min(lines.length, from + MAX_LINES); at++) {
    const line = lines[at]?.trim() ?? "";
    if (line.includes(closing))
      return line.slice(-closing.length - 1).includes(closing) ? { to: at + 1, language: "latex" } : undefined;
    if (/^(?:```|~~~|#+ )/.test(line) || (!line && first !== opening) || line.startsWith(opening)) break;
  }
  return undefined;
}

/** The front matter or the formula of several lines that starts at `from`, with its delimiters. */
export function findVerbatim(lines: readonly string[], from: number): Verbatim | undefined {
  return frontMatter(lines, from) ?? formula(lines, from);
}

const INLINE_FORMULA =
  /`[^`\n]*`|\$\$[^`$]{1,1000}\$\$|(?<![\w\\$])\$(?![*,)])[^\s`$](?:[^`$\n]{0,300}[^\s`$\\])?\$(?![\w{(])|\\\([^`\n]{1,300}?\\\)|\\\[[^`]{1,500}?\\\]/g;

/** Whether `\[…\]` is a formula. A changelog writes `\[options\]` and `\[12\]` for plain brackets. */
function isFormula(bracketed: string): boolean {
  return /^\s|^[a-z]$|[=^+<>{]|\\[a-z]|\w_\w\b|\w-\w\b/i.test(bracketed.slice(2, -2));
}

/** Applies `change` to each formula inside a paragraph. */
export function replaceFormulas(paragraph: string, change: (formula: string) => string): string {
  return paragraph.replace(INLINE_FORMULA, (found) =>
    found[0] === "`" || /\]\(http|^\$[^$]*\*\*/.test(found) || (found.startsWith("\\[") && !isFormula(found))
      ? found
      : change(found),
  );
}
