// Finds front matter and formulas of several lines. They are taken out of the text as code before it is searched for
// unfenced diffs and drawings, which their lines often resemble.
import { fromMarkdown } from "mdast-util-from-markdown";
import { frontmatterFromMarkdown } from "mdast-util-frontmatter";
import { frontmatter, type Options } from "micromark-extension-frontmatter";
import type { Allowance } from "./cost.ts";

/** Lines up to but without `to`, which are shown as code. */
export interface Verbatim {
  to: number;
  language: string;
}

const MAX_LINES = 300;
/** A key of YAML, or a key or table of TOML. */
const KEY = /^["']?[\p{L}_$@][\p{L}\d_$@./ -]{0,80}["']?(?::(?:\s|$)|=)|^\[[\w.]+\]$/u;
const FORMULA_START =
  /^\s{0,40}(?:\$\$|\\\[|\\begin\{(?:align|aligned|equation|gather|multline|cases|[bp]?matrix)\*?\})/;

const MATTERS: Options = ["yaml", "toml", { type: "yaml", fence: { open: "---", close: "..." } }];
/** Where there is no front matter, the parser must not spend time on the lines' markdown. */
const NO_MARKDOWN = {
  disable: { null: ["attention", "blockQuote", "codeText", "labelEnd", "list", "setextUnderline"] },
};
const ONLY_FRONT_MATTER = {
  extensions: [frontmatter(MATTERS), NO_MARKDOWN],
  mdastExtensions: [frontmatterFromMarkdown(MATTERS)],
};

/** Front matter may also stand further down, as in a quoted file. There it ends before the next blank line. */
function frontMatter(lines: readonly string[], from: number, allowance: Allowance): Verbatim | undefined {
  if (!/^(?:---|\+\+\+)\s*$/.test(lines[from] ?? "") || lines[from - 1]?.trim()) return undefined;
  const ahead = lines.slice(from, from + MAX_LINES).map((line) => line.slice(0, 100).trimEnd());
  if (from > 0 && ahead.includes("")) ahead.length = ahead.indexOf("");
  // Without a key at the start, these are two rules with prose between them.
  if (!KEY.test(ahead.find((line, at) => at > 0 && /^[^#]/.test(line)) ?? "")) return undefined;
  allowance.left -= 400 + ahead.length * 100;
  const [node] = fromMarkdown(ahead.join("\n"), ONLY_FRONT_MATTER).children;
  if (!node?.position || !/^(?:yaml|toml)$/.test(node.type)) return undefined;
  return { to: from + node.position.end.line, language: node.type };
}

/** The parser's own `$$` block cannot end after a formula's last term, and it knows neither `\[` nor `\begin`. */
function formula(lines: readonly string[], from: number): Verbatim | undefined {
  const first = lines[from]?.trim() ?? "";
  const opening = FORMULA_START.exec(first)?.[0];
  if (!opening) return undefined;
  const closing = opening.replace("[", "]").replace("begin", "end");
  // A formula that ends on its first line stays part of its paragraph.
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
export function findVerbatim(lines: readonly string[], from: number, allowance: Allowance): Verbatim | undefined {
  return frontMatter(lines, from, allowance) ?? formula(lines, from);
}
