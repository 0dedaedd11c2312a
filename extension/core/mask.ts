// Keeps the secrets that the user has given out of what other tools return, and out of what the agent is shown to have said.
import { readFile, stat, writeFile } from "node:fs/promises";
import { isFields } from "../../shared/repair/values.ts";

const MASK = "[secret hidden]";
/** Masking a shorter text would garble ordinary output, and show where it occurs. */
const MIN_CHARS = 8;

/** A longer text is matched only as it is written, since a regular expression has a limited size. */
const MAX_PATTERN_CHARS = 1000;
const MAX_FILE_BYTES = 100_000_000;

/**
 * The base64 characters that a secret produces at each of the three possible alignments, such as after `user:` in a
 * Basic header.
 */
function base64Of(secret: string): string[] {
  const bytes = Buffer.from(secret);
  return [0, 1, 2].flatMap((before) => {
    const start = Math.ceil((before * 4) / 3);
    const end = Math.floor(((before + bytes.length) * 4) / 3);
    const shifted = Buffer.concat([Buffer.alloc(before), bytes]);
    return [shifted.toString("base64"), shifted.toString("base64url")].map((text) => text.slice(start, end));
  });
}

/** The ways in which a program may print a secret: whole, line by line, or in base64. Longest first. */
export function spellingsOf(secret: string): string[] {
  if (secret.length < MIN_CHARS) return [];
  const lines = secret.split("\n").map((line) => line.trim());
  return [...new Set([secret, ...lines, ...base64Of(secret)])]
    .filter((text) => text.length >= MIN_CHARS)
    .sort((a, b) => b.length - a.length);
}

/** Matches one character as it is, or as a shell, JSON or a URL escapes it. */
function escapesOf(character: string): string {
  if (/[a-z\d]/i.test(character)) return character;
  const anyCase = (hex: string): string => hex.replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
  const units = character.split("").map((unit) => unit.charCodeAt(0).toString(16).padStart(4, "0"));
  const ways = [
    `\\\\?${units.map((unit) => `\\u${unit}`).join("")}`,
    units.map((unit) => `\\\\u${anyCase(unit)}`).join(""),
    anyCase(Buffer.from(character).toString("hex").replace(/../g, "%$&")),
    { " ": "\\+", "'": "'\\\\''", "\n": "\\\\n", "\t": "\\\\t" }[character],
  ];
  return `(?:${ways.filter(Boolean).join("|")})`;
}

const patterns = new Map<string, RegExp>();

function patternOf(spelling: string): RegExp | string {
  if (spelling.length > MAX_PATTERN_CHARS) return spelling;
  const pattern = patterns.get(spelling) ?? new RegExp([...spelling].map(escapesOf).join(""), "g");
  patterns.set(spelling, pattern);
  return pattern;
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
    const masked = spellings.reduce<string>((text, spelling) => text.replaceAll(patternOf(spelling), MASK), value);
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

/** Pi's shell tool leaves a long output in a temporary file, which its result names. Never rejects. */
export async function maskOutputFile(details: unknown, spellings: string[]): Promise<void> {
  const path = isFields(details) && details.fullOutputPath;
  try {
    if (typeof path !== "string" || (await stat(path)).size > MAX_FILE_BYTES) return;
    const output = await readFile(path, "utf8");
    const masked = mask(output, spellings);
    if (masked !== output) await writeFile(path, masked);
  } catch {
    // The model is still safe: it can read that file only through a tool, whose result is masked.
  }
}
