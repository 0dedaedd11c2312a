// Turns the fields that no reader took into markdown, so that nothing the model wrote is dropped.
// One rule holds at every depth: a value is shown by its shape, under its key. Text is a line, records with the same
// keys are a table, and any other array or object is a list. `blocks.ts` recognises code, images and given tables.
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

/** Fields that exist to be read. An object there is data, and is shown with its ids and flags. */
const READ_IN_FULL = new Set(["preview", "context", "description"]);

/** A `type` that marks an object as part of a form or a schema, whose other settings are display hints. */
const FORM_TYPES = /^(?:table|image|chart|mermaid|html|code|diff|markdown|text|object|string|number|integer|boolean)$/;

function isLine(markdown: string): boolean {
  return !/\n|^!\[/.test(markdown);
}

function captioned(caption: string, markdown: string): string {
  if (!caption || !markdown) return markdown;
  return isLine(markdown) ? `**${caption}:** ${markdown.trimStart()}` : `**${caption}:**\n\n${markdown}`;
}

/** Lines and lists become one list. If there is a block among the items, each item is a paragraph instead. */
function listOf(caption: string, given: string[]): string {
  const items = given.filter(Boolean);
  if (!caption && items.length === 1) return items.join();
  // An inner list follows its caption with no blank line between them.
  const tight = items.map((item) => item.replace(/^(\*\*.*:\*\*\n)\n(?=- )/, "$1"));
  const hasBlock = tight.some((item) => /^!\[|\n(?! *- )/.test(item));
  // In an inner list that has no caption, the first line takes the caption's place.
  const bullets = tight.map((item) => `- ${item.replace(/^- (?=.*\n- )/, "").replaceAll("\n", "\n  ")}`);
  const markdown = hasBlock ? items.join("\n\n") : bullets.join("\n");
  return markdown && caption ? `**${caption}:**\n\n${markdown}` : markdown;
}

/** The markdown for any value. `key` is the field that holds it, and `inFull` shows its ids and flags too. */
function show(value: unknown, key: string, caption: string, inFull: boolean): string {
  if (isFields(value)) {
    const rest = { ...value };
    const block = takeBlock(rest, key);
    const isForm = block !== "" || (typeof rest.type === "string" && FORM_TYPES.test(rest.type));
    const fields = Object.entries(rest).map(([name, field]) => {
      if (isForm ? isHidden(name, field) : !inFull && isIdOrFlag(name, field)) return "";
      const isPlain = (isForm || typeof field === "object") && UNCAPTIONED.has(plainName(name));
      return show(field, name, isPlain ? "" : oneLine(name), inFull);
    });
    return listOf(caption, [...fields, block]);
  }
  const block = blockUnder(key, value) || recordsTable(value, key, inFull ? () => false : isHidden);
  if (block) return captioned(caption, block);
  if (!Array.isArray(value))
    return captioned(caption, typeof value === "string" ? asVerbatim(value) : `${value ?? ""}`);
  const items = value.map((item) => show(item, isFields(item) ? key : "", "", inFull));
  return listOf(caption, items);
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

/** The fields of `rest` that are meant for the user, except those that only repeat a line in `shown`. */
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
    const markdown = show(value, key, caption, READ_IN_FULL.has(key));
    return markdown ? [{ markdown, role: isLine(markdown) && !PREVIEWS.has(name) ? "line" : "block" }] : [];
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
