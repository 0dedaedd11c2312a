import { firstVisible, isBlank, oneLine } from "../text/excerpt.ts";
import { withoutBlankEnd } from "../text/line-ends.ts";
import { cleanText } from "../text/text.ts";
import { decodeEscapes } from "./escapes.ts";

export type Fields = Record<string, unknown>;

/** Arguments that cannot be repaired. The message names the field and the fix, and repeats none of the input. */
export class ArgumentError extends Error {}

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Null, blank text, or a container that holds nothing else. */
export function isFiller(value: unknown): boolean {
  if (typeof value === "string") return isBlank(cleanText(value));
  if (typeof value === "object" && value !== null) return Object.values(value).every(isFiller);
  return value === null || value === undefined || value === false;
}

export function isTrue(value: unknown): boolean {
  return value === true || value === 1 || (typeof value === "string" && /^(true|yes)$/i.test(value.trim()));
}

export function asText(value: unknown): string {
  return typeof value === "string" || typeof value === "number" ? cleanText(String(value)) : "";
}

/** Keeps the indentation of the first line, which a diagram needs. */
function withoutBlankEnds(given: string): string {
  const text = cleanText(given);
  const start = firstVisible(text);
  return start < 0 ? "" : text.slice(text.lastIndexOf("\n", start) + 1).trimEnd();
}

function withoutBlankLinesAround(text: string): string {
  if (isBlank(text)) return "";
  return withoutBlankEnd(text.slice(text.lastIndexOf("\n", text.search(/[^ \t\r\n]/)) + 1));
}

/** Text, or an array of its lines. Empty for any other shape. It may hold code to judge, so no character is removed. */
export function asVerbatim(value: unknown): string {
  const lines: unknown[] = Array.isArray(value) ? value : [value];
  if (lines.some((line) => typeof line === "object" && !isFiller(line))) return "";
  const texts = lines.map((line) => (typeof line === "string" || typeof line === "number" ? line : ""));
  return decodeEscapes(texts.join("\n"), withoutBlankLinesAround, true);
}

/** Like `asVerbatim`, but without escape sequences and control characters. */
export function asMarkdown(value: unknown): string {
  return decodeEscapes(asVerbatim(value), withoutBlankEnds, true);
}

/** Text whose first line is a title, and so starts with something to see. */
export function asTitled(value: unknown): string {
  return decodeEscapes(asText(value), (text) => withoutBlankEnds(text).trimStart(), true);
}

export function asLine(value: unknown): string {
  const text = asText(value);
  return text && decodeEscapes(text, oneLine, false);
}

/** An id or a value. A program reads it back, so its escapes are never decoded. */
export function asId(value: unknown): string {
  return typeof value === "boolean" ? String(value) : oneLine(asText(value));
}

/** A key or type name without its spelling: `multi_select` and `multiSelect` are both `multiselect`. */
export function plainName(value: unknown): string {
  return asText(value)
    .toLowerCase()
    .replace(/[\s_$/.-]/g, "");
}

/** The first of `keys` that holds text. */
export function firstText(fields: Fields, keys: readonly string[], read: (value: unknown) => string): string {
  for (const key of keys) {
    const text = fields[key] === undefined ? "" : read(fields[key]);
    if (text) return text;
  }
  return "";
}

/**
 * Like `firstText`, and removes from `rest` the keys that hold that text. An alias with other text stays there, as
 * does a value that `read` cannot use.
 */
export function take(rest: Fields, keys: readonly string[], read: (value: unknown) => string): string {
  let taken = "";
  for (const key of keys) {
    const text = rest[key] === undefined ? "" : read(rest[key]);
    taken ||= text;
    if (text && text === taken) delete rest[key];
  }
  return taken;
}

/** Whether any of `keys` is set. Removes from `rest` those that say no more than yes or no. */
export function takeFlag(rest: Fields, keys: readonly string[]): boolean {
  const given = keys.filter((key) => rest[key] !== undefined && /^(?:true|false|yes|no|0|1)$/i.test(asId(rest[key])));
  const isSet = given.some((key) => isTrue(rest[key]));
  for (const key of given) delete rest[key];
  return isSet;
}

/** Leaves out the empty fields, so that a repaired call is as small as a well-made one. */
export function filled<T extends Fields>(fields: T): Partial<T> {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value)) as Partial<T>;
}
