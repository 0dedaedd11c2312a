// Turns the bytes of a document, or of a file in a repository, into text.
import { isUtf8 } from "node:buffer";
import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { INVALID_BYTES } from "../../shared/text/hidden.ts";

const ENCODINGS = { "utf-8": "UTF-8 with a byte order mark", "utf-16le": "UTF-16", "utf-16be": "UTF-16 BE" };
/** This much of a file's start tells whether it is binary. */
const SAMPLE_BYTES = 32_768;

/** `encoding` is set if the bytes start with a byte order mark. */
export function decodeDocument(bytes: Buffer): { text: string; encoding?: string } {
  // The Encoding Standard's "decode": UTF-16 if there is a byte order mark, and otherwise UTF-8.
  const decoded = legacyHookDecode(bytes);
  const marked = getBOMEncoding(bytes);
  // A valid file may hold the replacement character itself, and must not be said to have invalid bytes.
  const isValid = isUtf8(bytes) || marked?.startsWith("utf-16");
  const text = isValid ? decoded : decoded.replaceAll("\ufffd", INVALID_BYTES);
  return { text, ...(marked && { encoding: ENCODINGS[marked] }) };
}

/** Text can hold a stray zero byte. A binary file has zero bytes among many other bytes that are no text. */
export function isBinary(bytes: Buffer): boolean {
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  const { text } = sample.includes(0) ? decodeDocument(sample) : { text: "" };
  if (!text.includes("\0")) return false;
  const printable = text.replace(/(?![\t\n\r])[\p{Cc}\p{Cs}]/gu, "");
  return printable.length < 0.9 * text.length;
}
