import { parse, printParseErrorCode } from "jsonc-parser";

/**
 * Parses JSON as people save it, with comments and trailing commas. Empty gives `undefined`; broken throws.
 * @param {string} saved
 * @returns {unknown}
 */
export function parseJson(saved) {
  // A fence comes along when JSON is copied from a chat or a manual.
  const text = saved.replace(/^[ \t]*```\w*[ \t]*$/gm, "");
  /** @type {import("jsonc-parser").ParseError[]} */
  const errors = [];
  const value = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (!error) return value;
  const fault = printParseErrorCode(error.error).replace(/\B[A-Z]/g, " $&");
  throw new Error(`not valid JSON at line ${text.slice(0, error.offset).split("\n").length}: ${fault.toLowerCase()}`);
}
