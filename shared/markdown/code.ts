// Blocks that are shown as typed: code, diffs, drawings, and the plain text of what is too much to format.
import type { Code } from "mdast";
import { BOXES } from "./unfenced.ts";

declare module "mdast" {
  interface CodeData {
    /** The number of its first line of content in the original text. */
    firstLine?: number;
    /** Not code, but text past a limit. */
    plain?: boolean;
  }
}

export type LineRole = "added" | "removed" | "header" | undefined;

export const PLAIN_NOTICE = "Too long or too deeply nested to format, so shown as plain text.";
export const MAX_CODE_LINES = 30_000;
const MAX_LINE_CHARS = 5000;
const MAX_LABEL_CHARS = 1000;
const MAX_DRAWING_LINES = 1000;
/** A highlighter's time grows with the square of its input, so it gets at most this many characters at once. */
const HIGHLIGHT_CHARS = 4000;

export function plainNode(value: string, firstLine: number): Code {
  return { type: "code", value, data: { firstLine, plain: true } };
}

/** A fence's label that says nothing but a well-known language. Any other label is shown above its block. */
const LANGUAGE_ONLY =
  /^(?:[cm]?[jt]sx?|(?:java|type)script|json[c5]?|ya?ml|toml|ini|xml|html|s?css|md|markdown|mermaid|u?diff|patch|(?:ba|z)?sh|shell|console|powershell|py|python|r[bs]|ruby|rust|go|java|kotlin|swift|c(?:pp|s|sharp|#|\+\+)?|php|lua|sql|graphql|dockerfile|latex|te?xt|plain(?:text)?|ascii)$/i;

/** The language that a fence's label names: its first word, or else the ending of a path such as `12:14:src/pump.ts`. */
function languageOf(label: string): string {
  const name = /^[a-z][\w+#-]*(?![^\s:{,])/i.exec(label)?.[0] ?? /^\S*\.(\w+)(?:[\s:]|$)/.exec(label)?.[1] ?? "";
  return name.toLowerCase();
}

/** `label` is what follows the opening fence. */
export function codeNode(lines: readonly string[], label: string, firstLine: number): Code {
  const value = lines.join("\n");
  const meta = LANGUAGE_ONLY.test(label) ? "" : label;
  if (label.length > MAX_LABEL_CHARS) return plainNode(`${label}\n${value}`, firstLine - 1);
  if (lines.length > MAX_CODE_LINES || lines.some((line) => line.length > MAX_LINE_CHARS))
    return { ...plainNode(value, firstLine), meta };
  const name = languageOf(label);
  const isDiff = /^(?:patch|udiff)$/.test(name) || (!name && /^(?:@@ -\d|diff --git )/m.test(value));
  return { type: "code", value, lang: isDiff ? "diff" : name, meta, data: { firstLine } };
}

/**
 * Whether the block is a drawing, which wrapping would destroy. Code in a named language wraps, so that a narrow pane
 * hides none of it.
 */
export function isDrawing({ lang, value, data }: Code): boolean {
  if (data?.plain || lang === "diff" || value.length > MAX_DRAWING_LINES * 100) return false;
  const lines = value.split("\n");
  if (lines.length > MAX_DRAWING_LINES) return false;
  if (!/^(?:|text|txt|plain|plaintext|ascii)$/.test(lang ?? "")) return /[│┃║]/.test(value);
  return lines.some((line) => BOXES.test(line) || /\S {3}|[-=]>|<[-=]|^ {0,80}\||\| *$/.test(line.slice(0, 300)));
}

/**
 * The role of each line of a diff. `--- x` is a file's header only directly above `+++ y` and outside a hunk. Elsewhere
 * it is a removed line.
 */
export function diffRoles(lines: readonly string[]): LineRole[] {
  let removals = 0;
  let namesFile = false;
  return lines.map((line, at) => {
    const afterOldName = namesFile;
    const paired = line.startsWith("--- ") && lines[at + 1]?.startsWith("+++ ") === true;
    namesFile = paired && (removals <= 0 || lines[at + 2]?.startsWith("@@") === true);
    if (line.startsWith("@@")) removals = Number(/^@@ -\d+,(\d+)/.exec(line)?.[1] ?? 1);
    if (namesFile || afterOldName || /^(?:@@|diff |index |\*\*\* )/.test(line)) return "header";
    if (line.startsWith("+")) return "added";
    removals--;
    return line.startsWith("-") ? "removed" : undefined;
  });
}

/** The lines in groups that are small enough to highlight, cut at a blank line where there is one. */
export function highlightGroups(lines: readonly string[]): string[][] {
  const groups: string[][] = [];
  let size = Number.POSITIVE_INFINITY;
  for (const line of lines) {
    if (size + line.length > HIGHLIGHT_CHARS || (!line && size > HIGHLIGHT_CHARS * 0.75)) {
      groups.push([]);
      size = 0;
    }
    groups.at(-1)?.push(line);
    size += line.length + 1;
  }
  return groups;
}

/** Plain text in pieces that a surface can lay out one at a time, each with the number of its first line. */
export function plainPieces({ value, data }: Code): { line: number; text: string }[] {
  let line = data?.firstLine ?? 1;
  const pieces = [];
  for (let from = 0; from < value.length; ) {
    const ahead = value.slice(from, from + MAX_LINE_CHARS).replace(/\p{Cs}$/u, "") || value.charAt(from);
    const lines = ahead.split("\n", 501);
    const endsLine = lines.length > 500 || (lines.length > 1 && from + ahead.length < value.length);
    if (endsLine) lines.pop();
    const text = lines.join("\n");
    pieces.push({ line, text });
    line += lines.length - (endsLine ? 0 : 1);
    from += text.length + (endsLine ? 1 : 0);
  }
  return pieces;
}

/** Why a diagram is not drawn, if it is too large. Layout takes more than linear time on both surfaces. */
export function diagramLimit(source: string): string | undefined {
  return source.length > 6000 || source.split("\n").length > 200 ? "it is too large" : undefined;
}

const SIDEWAYS = /^([ \t]{0,8}(?:flowchart|graph)) +(?:LR|RL)\b/m;

/** A left-to-right flowchart turned top-down, for a narrow place. Nothing for any other diagram. */
export function upright(source: string): string | undefined {
  return SIDEWAYS.test(source) ? source.replace(SIDEWAYS, "$1 TD") : undefined;
}
