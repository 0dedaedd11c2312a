import { LIMITS } from "../question.ts";
import { cleanText, oneLine } from "../text.ts";

export type Fields = Record<string, unknown>;

/** Arguments that cannot be repaired. The message names the path and the mend, and echoes no input. */
export class Refusal extends Error {}

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Null, blank text, or a container that holds nothing else. */
export function isFiller(value: unknown): boolean {
  if (typeof value === "string") return cleanText(value).trim() === "";
  if (typeof value === "object" && value !== null) return Object.values(value).every(isFiller);
  return value === null || value === undefined || value === false;
}

export function isTrue(value: unknown): boolean {
  return value === true || value === 1 || (typeof value === "string" && /^(true|yes)$/i.test(value.trim()));
}

export function asText(value: unknown): string {
  return typeof value === "string" || typeof value === "number" ? cleanText(String(value)) : "";
}

/** Markdown keeps the indentation of its first line, which a diagram needs. */
export function asMarkdown(value: unknown): string {
  const text = (Array.isArray(value) ? value.map(asText).join("\n") : asText(value)).trimEnd();
  return text.slice(text.lastIndexOf("\n", text.search(/\S/)) + 1);
}

export function asLine(value: unknown): string {
  return oneLine(asText(value));
}

/** The first of `keys` that holds text. */
export function firstText(fields: Fields, keys: readonly string[], read: (value: unknown) => string): string {
  for (const key of keys) {
    const text = read(fields[key]);
    if (text) return text;
  }
  return "";
}

/** Leaves out the empty fields, so that a repaired call is as small as a well-made one. */
export function filled<T extends Fields>(fields: T): Partial<T> {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value)) as Partial<T>;
}

/** Walks level by level, since recursion is what deep input would break. */
export function checkDepth(value: unknown, path: string): void {
  let level: unknown[] = [value];
  for (let depth = 0; level.length > 0; depth++) {
    if (depth > LIMITS.depth) throw new Refusal(`${path} is nested too deeply. Send a flat list of questions.`);
    level = [...new Set(level)].flatMap((item) => (typeof item === "object" && item ? Object.values(item) : []));
  }
}

/** Text that sets out to be a JSON array or object, unlike `[urgent] Which one?`. */
function startsLikeJson(text: string): boolean {
  return /^(?:```(?:json)?\s*)?(?:\[\s*(?:[{["']|$)|\{\s*(?:["']|\w+\s*:|$))/.test(text.trim());
}

function parseContainer(text: string, path: string): unknown {
  const json = text.trim().replace(/^```(?:json)?|```$/g, "");
  if (!/^\s*(?:[[{]|"[[{])/.test(json)) return text;
  let parsed: unknown;
  try {
    parsed = JSON.parse(json);
  } catch {
    return text;
  }
  checkDepth(parsed, path);
  return parsed;
}

/** Takes off JSON encoding and `{item: …}` wrappers, however they are stacked. */
export function unwrap(value: unknown, path: string): unknown {
  if (typeof value === "string") {
    const parsed = parseContainer(value, path);
    return parsed === value ? value : unwrap(parsed, path);
  }
  if (!isFields(value)) return value;
  const [key, ...others] = Object.keys(value);
  return others.length === 0 && (key === "item" || key === "items") ? unwrap(value[key], path) : value;
}

/** The items of whatever stands in for an array. */
export function asList(value: unknown, path: string): unknown[] {
  const inner = unwrap(value, path);
  if (typeof inner === "string" && startsLikeJson(inner)) {
    throw new Refusal(`${path} is text that is not complete JSON. Send an array, not a string.`);
  }
  if (!Array.isArray(inner)) return inner === undefined || inner === null || inner === false ? [] : [inner];
  const only = inner.length === 1 ? unwrap(inner[0], path) : undefined;
  return Array.isArray(only) ? asList(only, path) : inner;
}
