import { LIMITS } from "../limits.ts";
import { ArgumentError, isFields } from "./values.ts";

/** Each layer of JSON text is parsed in full, so their number bounds the work. */
const MAX_ENCODINGS = 8;

function tooDeep(path: string): ArgumentError {
  return new ArgumentError(`${path} is nested too deeply. Send a flat list of questions.`);
}

/** Refuses a value that is nested too deeply. It does not recurse, since such a value would overflow the stack. */
export function checkDepth(value: unknown, path: string): void {
  let level = new Set<unknown>([value]);
  for (let depth = 1; level.size > 0; depth++) {
    const next = new Set<unknown>();
    for (const item of level) {
      for (const child of typeof item === "object" && item ? Object.values(item) : []) {
        if (depth > LIMITS.depth) throw tooDeep(path);
        if (typeof child === "object") next.add(child);
      }
    }
    level = next;
  }
}

/** Text that sets out to be a JSON array or object, unlike `[urgent] Which one?`. */
export function startsLikeJson(text: string): boolean {
  return /^(?:```(?:json)?\s*)?(?:\[\s*(?:[{["']|$)|\{\s*(?:["']|\w+\s*:|$))/.test(text.trim());
}

/** The value that `text` encodes, if that is an array, an object or their JSON. Otherwise `text` itself. */
function parseContainer(text: string): unknown {
  const json = text.trim().replace(/^```(?:json)?|```$/g, "");
  try {
    return /^\s*"?[[{]/.test(json) ? JSON.parse(json) : text;
  } catch {
    return text;
  }
}

/** Takes off JSON encoding and `{item: …}` wrappers, however they are stacked. */
export function unwrap(value: unknown, path: string, encodings = 0): unknown {
  if (encodings > MAX_ENCODINGS) throw tooDeep(path);
  if (typeof value === "string") {
    const parsed = parseContainer(value);
    checkDepth(parsed, path);
    return parsed === value ? value : unwrap(parsed, path, encodings + 1);
  }
  if (!isFields(value)) return value;
  const [key, ...others] = Object.keys(value);
  return others.length === 0 && (key === "item" || key === "items") ? unwrap(value[key], path, encodings) : value;
}

/** The items of an array, or of what a model sent in its place: JSON text, a single item, or an array in an array. */
export function asList(value: unknown, path: string): unknown[] {
  const inner = unwrap(value, path);
  if (typeof inner === "string" && startsLikeJson(inner)) {
    throw new ArgumentError(`${path} is text that is not complete JSON. Send an array, not a string.`);
  }
  if (!Array.isArray(inner)) return inner === undefined || inner === null || inner === false ? [] : [inner];
  let list: unknown[] = inner;
  for (let depth = 0; depth <= LIMITS.depth; depth++) {
    const only = list.length === 1 ? unwrap(list[0], path) : undefined;
    if (!Array.isArray(only)) return list;
    list = only;
  }
  throw tooDeep(path);
}
