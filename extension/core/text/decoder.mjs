// Takes a file's bytes, and writes its `value` or the `fault`. A program of its own, because the detector unpacks 30 MB
// that a process never gives back, not even from a worker thread. Plain JavaScript, so that it needs no build.
import { buffer } from "node:stream/consumers";
import iconv from "iconv-lite";
import { chardet } from "jschardet";
import { parseJson } from "./json.mjs";

/** What editors and shells save. Among all encodings, a short file's one accent could be any of a dozen. */
const ENCODINGS = ["utf-8", "utf-16", "utf-16-le", "utf-16-be", "windows-1252"];

const bytes = await buffer(process.stdin);
try {
  const { encoding } = chardet.detect(bytes, { includeEncodings: ENCODINGS, maxBytes: bytes.length + 1 });
  if (!encoding) throw new Error("binary, full of colour codes, or in an unclear encoding");
  // The byte order is left to the decoder: the detector takes JSON with few letters for Chinese in the other order.
  const text = iconv.decode(bytes, encoding.replace(/-[lb]e$/, ""));
  process.stdout.write(JSON.stringify({ value: process.argv[2] === "json" ? parseJson(text) : text }));
} catch (error) {
  process.stdout.write(JSON.stringify({ fault: /** @type {Error} */ (error).message }));
}
