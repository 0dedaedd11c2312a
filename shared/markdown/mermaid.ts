// Keeps a diagram's labels as written. Both drawing libraries read parts of a label as HTML, markdown or syntax, so
// they get private-use characters in place of those parts, and the drawing gets the originals back.
// The sandbox loads this file, and must share no module with the page. So it imports nothing that the page imports.
import { mapLabels } from "./mermaid-labels.ts";

const PRIVATE_USE = 0xf500;
const STAND_IN = /[\uf520-\uf57e]/g;
const BREAK = /<br ?\/?>/gi;
const STYLE_TAG = /<(b|strong|i|em|u|small|code|span|font)(?: [^<>]*)?>(.*?)<\/\1>/g;
const NAMED: Record<string, string> = { quot: '"', lt: "<", gt: ">", amp: "&", apos: "'", nbsp: "\u00a0" };
const MARKS = {
  text: /[<>&#;$\\*`"|@()[\]{}~]|(?<![a-z\d])_|_(?![a-z\d])|^\/|(?<=^\s*\d+)\.(?= )|(?<=^\s*)[-+](?= )|%(?=%)/gi,
  member: /[<>&\\`]|\*(?!\s*$)|(?<![a-z\d])_|_(?![a-z\d])/gi,
  /** Mermaid's own markdown strings, in which emphasis is meant. */
  markdown: /[<>&#;$\\"]/g,
};

function hide(mark: string): string {
  return String.fromCharCode(PRIVATE_USE + mark.charCodeAt(0));
}

export function showLabels(drawn: string): string {
  return drawn.replace(STAND_IN, (standIn) => String.fromCharCode(standIn.charCodeAt(0) - PRIVATE_USE));
}

/** Mermaid writes an entity as `#quot;` or `#35;`, and takes HTML's too. An invisible one stays as written. */
function decode(line: string): string {
  return line.replace(/(?:&#?|#)(?:([a-z]{2,4})|(\d{2,5}));/g, (entity, name?: string, code?: string) => {
    const decoded = name ? NAMED[name] : String.fromCodePoint(Number(code));
    return decoded && !/[\p{C}\p{Default_Ignorable_Code_Point}]/u.test(decoded) ? decoded : entity;
  });
}

/** A label's lines as the reader should see them. `\n` breaks a line, but not in `C:\new`. */
function linesOf(label: string): string[] {
  const broken = /\\[^n]|:\\n[a-z]/.test(label) ? label : label.replaceAll("\\n", "<br>");
  return broken.replace(STYLE_TAG, "$2").replace(STYLE_TAG, "$2").split(BREAK).map(decode);
}

/** The source to give to a drawing library. `lineBreak` replaces each line break in a label. */
export function hideLabels(source: string, lineBreak: string): string {
  const hidden = mapLabels(source, (label, role) => {
    const marks = MARKS[/^`.*`$/.test(label) ? "markdown" : role];
    return linesOf(label)
      .map((line) => line.replace(marks, hide))
      .join(lineBreak);
  });
  // Text that looks like an HTML tag is never Mermaid's syntax, so it is hidden outside the known labels too.
  return hidden.replace(/(?<!<)<(?!br\b)(?=[a-z][^<>\n]*>)/gi, hide);
}

/** The labels with a word that is not in `drawn`, because a library has shortened them or left them out. */
export function missingLabels(source: string, drawn: string): string[] {
  const missing = new Set<string>();
  const text = drawn.replace(/\s+/g, "");
  function check(label: string): string {
    const shown = linesOf(label).join(" ").trim();
    if (shown.match(/[\u2e80-\ud7af]|[\p{L}\d]+/gu)?.some((word) => !text.includes(word))) missing.add(shown);
    return label;
  }
  mapLabels(source, check);
  // In these two kinds each line is text, but for a keyword or the brackets of a shape.
  for (const line of source.split(/^\s*(?:mindmap|timeline)\b/m)[1]?.split("\n") ?? [])
    check(line.trim().replace(/^(?:%%|::).*|^(?:title|section) |^\w*[[({]+(.*?)[\])}]+$/, "$1"));
  return [...missing];
}
