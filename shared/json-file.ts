import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";

/** Windows tools save UTF-16 and Windows-1252 as readily as UTF-8. */
function decode(bytes: Uint8Array): string {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return new TextDecoder("utf-16le").decode(bytes);
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return new TextDecoder("utf-16be").decode(bytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    // Streaming, because some Node releases otherwise decode this as Latin-1 and lose the curly quotes.
    return new TextDecoder("windows-1252").decode(bytes, { stream: true });
  }
}

/** Parses JSON as people save it, with comments and trailing commas. Empty gives `undefined`; broken throws. */
export function parseJsonFile(bytes: Uint8Array): unknown {
  // A fence comes along when JSON is copied from a chat or a manual.
  const text = decode(bytes).replace(/^[ \t]*```\w*[ \t]*$/gm, "");
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (!error) return value;
  const fault = printParseErrorCode(error.error).replace(/\B[A-Z]/g, " $&");
  throw new Error(`not valid JSON at line ${text.slice(0, error.offset).split("\n").length}: ${fault.toLowerCase()}`);
}
