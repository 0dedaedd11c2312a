// Turns a document's bytes into text. Nothing is guessed and nothing is lost: a byte that is not valid is kept in the
// text, and is shown as a mark.
import { isUtf8 } from "node:buffer";
import { keptByte } from "../../../shared/text/hidden.ts";

/** What has the form of one character outside ASCII, or else one byte. */
const SEQUENCE = /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|[\x80-\xff]/g;

/** Node's decoder would turn every bad byte into U+FFFD, and two files that differ in one would then be equal. */
function decodeUtf8(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return bytes.toString("latin1").replace(SEQUENCE, (sequence) => {
    if (sequence.length === 1) return keptByte(sequence.charCodeAt(0));
    const own = Buffer.from(sequence, "latin1");
    return isUtf8(own) ? own.toString() : Array.from(own, keptByte).join("");
  });
}

function decodeUtf16(bytes: Buffer, isBigEndian: boolean): string {
  const pairs = Buffer.from(bytes.subarray(0, bytes.length - (bytes.length % 2)));
  const oddByte = Array.from(bytes.subarray(pairs.length), keptByte).join("");
  return (isBigEndian ? pairs.swap16() : pairs).toString("utf16le") + oddByte;
}

/** UTF-16 if the bytes start with its byte order mark, and otherwise UTF-8. */
export function decodeDocument(bytes: Buffer): string {
  const start = bytes.toString("hex", 0, 2);
  const text = start === "fffe" || start === "feff" ? decodeUtf16(bytes, start === "feff") : decodeUtf8(bytes);
  return text.replace(/^\ufeff/, "");
}
