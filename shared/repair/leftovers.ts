// Turns the fields that no reader took into markdown, so that nothing the model wrote is dropped.
import { oneLine } from "../text/excerpt.ts";
import { blockUnder, recordsTable, takeBlock } from "./blocks.ts";
import { isHidden, isIdOrFlag } from "./hidden.ts";
import { asLine, asVerbatim, type Fields, isFields, plainName } from "./values.ts";

/** Keys that say nothing about their text, which reads better without a caption. */
const UNCAPTIONED = new Set(
  `question prompt text message description desc context content body markdown md preview detail details subtitle
  summary info explanation help helptext hint media table code codeblock snippet mermaid html caption`.split(/\s+/),
);
const TITLES = new Set(["title", "header", "heading"]);
const PREVIEWS = new Set(["preview", "markdown"]);

/** Fields that exist to be read: an object there is data, shown with its ids and flags. */
const READ_IN_FULL = new Set(["preview", "context", "description"]);

/** A `type` that marks an object as part of a form or a schema, whose other settings are hints too. */
const FORM_TYPES = /^(?:table|image|chart|mermaid|html|code|diff|markdown|text|object|string|number|integer|boolean)$/;

/** Deeper lists are not indented further, which keeps the markdown in proportion to the input. */
const MAX_INDENT = 6;

interface Part {
  caption: string;
  text: string;
  children: Part[];
  /** It, or something in it, takes several lines and so cannot be an item of a list. */
  isBlock: boolean;
}

function textPart(caption: string, text: string): Part[] {
  return text ? [{ caption, text, children: [], isBlock: /\n|^!\[/.test(text) }] : [];
}

function groupPart(caption: string, children: Part[]): Part[] {
  const [only] = children;
  if (!only || (!caption && children.length === 1)) return children;
  return [{ caption, text: "", children, isBlock: children.some((child) => child.isBlock) }];
}

function fieldParts(fields: Fields, key: string, inFull: boolean): Part[] {
  if (Object.keys(fields).length === 0) return [];
  const rest = { ...fields };
  const block = takeBlock(rest, key);
  const isForm = block !== "" || (typeof rest.type === "string" && FORM_TYPES.test(rest.type));
  const parts = Object.entries(rest).flatMap(([name, value]) => {
    if (isForm ? isHidden(name, value) : !inFull && isIdOrFlag(name, value)) return [];
    const isPlain = (isForm || typeof value === "object") && UNCAPTIONED.has(plainName(name));
    return partsOf(value, name, isPlain ? "" : oneLine(name), inFull);
  });
  return [...parts, ...textPart("", block)];
}

function partsOf(value: unknown, key: string, caption: string, inFull: boolean): Part[] {
  if (isFields(value)) return groupPart(caption, fieldParts(value, key, inFull));
  const block = key && blockUnder(key, value);
  if (block) return textPart(caption, block);
  if (!Array.isArray(value))
    return textPart(caption, typeof value === "string" ? asVerbatim(value) : String(value ?? ""));
  const isMedia = isFields(value[0]) && takeBlock({ ...value[0] }, key) !== "";
  const table = isMedia ? "" : recordsTable(value, inFull ? () => false : isHidden);
  if (table) return textPart(caption, table);
  return groupPart(
    caption,
    value.flatMap((item) => partsOf(item, isFields(item) ? key : "", "", inFull)),
  );
}

function lineOf({ caption, text }: Part): string {
  return caption ? `**${caption}:** ${text.trimStart()}`.trimEnd() : text;
}

function writeList(parts: Part[], depth: number, lines: string[]): string[] {
  const bullet = `${"  ".repeat(Math.min(depth, MAX_INDENT))}- `;
  for (const part of parts) {
    // A group without a caption is led by its first entry.
    const [lead, ...others] = part.children;
    const isLed = !part.caption && lead?.text;
    lines.push(bullet + lineOf(isLed ? lead : part));
    writeList(isLed ? others : part.children, depth + 1, lines);
  }
  return lines;
}

function write(part: Part, paragraphs: string[]): string[] {
  if (part.text && !part.isBlock) {
    paragraphs.push(lineOf(part));
    return paragraphs;
  }
  if (part.caption) paragraphs.push(`**${part.caption}:**`);
  if (part.text) paragraphs.push(part.text);
  else if (!part.isBlock) paragraphs.push(writeList(part.children, 0, []).join("\n"));
  else for (const child of part.children) write(child, paragraphs);
  return paragraphs;
}

/** `task_progress` is "Task progress". A key that is no plain identifier stays as written. */
function captionOf(key: string): string {
  if (!/^[a-z][a-zA-Z_]*$/.test(key)) return oneLine(key);
  const words = key.replace(/_|(?<=[a-z])[A-Z](?=[a-z])/g, (start) =>
    start === "_" ? " " : ` ${start.toLowerCase()}`,
  );
  return words.charAt(0).toUpperCase() + words.slice(1).trimEnd();
}

export interface Leftover {
  markdown: string;
  /** A title goes before the text that it joins. A block needs more room than a line under a label. */
  role: "title" | "line" | "block";
}

/** Uses up `rest`: its fields that are for the user, except those that repeat a line in `shown`. */
export function leftovers(rest: Fields, shown: readonly (string | undefined)[]): Leftover[] {
  const block = takeBlock(rest, "");
  const repeats = new Set(shown);
  const extras = Object.entries(rest).flatMap(([key, value]): Leftover[] => {
    if (isHidden(key, value)) return [];
    const name = plainName(key);
    const line = asLine(value);
    const isPlain = UNCAPTIONED.has(name);
    if ((isPlain || TITLES.has(name)) && line && repeats.has(line)) return [];
    if (TITLES.has(name) && line) return [{ markdown: `**${line}**`, role: "title" }];
    const caption = isPlain && typeof value !== "number" ? "" : captionOf(key);
    return partsOf(value, key, caption, READ_IN_FULL.has(key)).map((part) => {
      const markdown = write(part, []).join("\n\n");
      return { markdown, role: part.isBlock || markdown.includes("\n") || PREVIEWS.has(name) ? "block" : "line" };
    });
  });
  return block ? [...extras, { markdown: block, role: "block" }] : extras;
}

/** Joins pieces of markdown, leaving out the empty ones. */
export function paragraphs(pieces: readonly (string | undefined)[]): string {
  return asVerbatim(pieces.filter(Boolean).join("\n\n"));
}

export function withLeftovers(text: string, extras: Leftover[]): string {
  if (extras.length === 0) return text;
  const titles = extras.filter(({ role }) => role === "title").map(({ markdown }) => markdown);
  const others = extras.filter(({ role }) => role !== "title").map(({ markdown }) => markdown);
  return paragraphs([...titles, text, ...others]);
}
