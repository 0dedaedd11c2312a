import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";

/** Parses JSON that may have comments and trailing commas. Returns `undefined` for empty text, and throws for bad JSON. */
export function parseJson(saved: string): unknown {
  // JSON that was copied from a chat or a manual often keeps its markdown code fence.
  const text = saved.replace(/^[ \t]*```\w*[ \t]*$/gm, "");
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (!error) return value;
  const fault = printParseErrorCode(error.error).replace(/\B[A-Z]/g, " $&");
  throw new Error(`not valid JSON at line ${text.slice(0, error.offset).split("\n").length}: ${fault.toLowerCase()}`);
}
