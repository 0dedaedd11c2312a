import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { decodeText } from "./text-file.ts";

/** Parses JSON as people save it, with comments and trailing commas. Empty gives `undefined`; broken throws. */
export function parseJsonFile(bytes: Uint8Array): unknown {
  // A fence comes along when JSON is copied from a chat or a manual.
  const text = decodeText(bytes).replace(/^[ \t]*```\w*[ \t]*$/gm, "");
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (!error) return value;
  const fault = printParseErrorCode(error.error).replace(/\B[A-Z]/g, " $&");
  throw new Error(`not valid JSON at line ${text.slice(0, error.offset).split("\n").length}: ${fault.toLowerCase()}`);
}
