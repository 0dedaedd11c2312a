// Keeps the secrets that the user has given out of what other tools return.
import { isFields } from "../../../shared/repair/values.ts";

const MASK = "[secret hidden]";
/** Masking a shorter text would garble ordinary output, and show where it occurs. */
const MIN_CHARS = 8;

/** The ways in which a program may print a secret: whole, escaped or encoded, and line by line. Longest first. */
export function spellingsOf(secret: string): string[] {
  if (secret.length < MIN_CHARS) return [];
  const escaped = [JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret), secret.replaceAll("'", "'\\''")];
  const lines = secret.split("\n").map((line) => line.trim());
  const encoded = Buffer.from(secret).toString("base64").replace(/=+$/, "");
  return [...new Set([secret, ...escaped, encoded, ...lines])]
    .filter((text) => text.length >= MIN_CHARS)
    .sort((a, b) => b.length - a.length);
}

/** Output that is still arriving can stop in the middle of a secret. */
function withoutOpenEnd(text: string, spelling: string): string {
  for (let length = Math.min(spelling.length - 1, text.length); length > 0; length--)
    if (text.endsWith(spelling.slice(0, length))) return text.slice(0, -length);
  return text;
}

/** A copy of any JSON value with each spelling masked, or the value itself if it holds none. */
export function mask<T>(value: T, spellings: string[], partial = false): T {
  if (typeof value === "string") {
    const masked = spellings.reduce<string>((text, spelling) => text.replaceAll(spelling, MASK), value);
    return (partial ? spellings.reduce(withoutOpenEnd, masked) : masked) as T;
  }
  if (!Array.isArray(value) && !isFields(value)) return value;
  // A block's `type` is not output, and an image's bytes are not text.
  const isOutput = (key: string): boolean => key !== "type" && (value as { type?: unknown }).type !== "image";
  const entries = Object.entries(value).map(([key, item]) => [
    key,
    item,
    isOutput(key) ? mask(item, spellings, partial) : item,
  ]);
  if (entries.every(([, item, masked]) => item === masked)) return value;
  const copy = Array.isArray(value)
    ? entries.map(([, , masked]) => masked)
    : Object.fromEntries(entries.map(([key, , masked]) => [key, masked]));
  return copy as T;
}
