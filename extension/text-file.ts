import iconv from "iconv-lite";
import { chardet } from "jschardet";

/** What editors and shells save. Among all encodings, a short file's one accent could be any of a dozen. */
const ENCODINGS = ["utf-8", "utf-16", "utf-16-le", "utf-16-be", "windows-1252"];

/** A file's bytes as text. Throws if they are binary. */
export function decodeText(bytes: Uint8Array): string {
  const { encoding } = chardet.detect(bytes, { includeEncodings: ENCODINGS });
  if (!encoding) throw new Error("is binary");
  return iconv.decode(bytes, encoding);
}
