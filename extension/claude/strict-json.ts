import { type ParseError, parseTree } from "jsonc-parser";

/** Claude Code skips a file that is not strict JSON, so nothing that we add to such a file would work. */
export function parseStrictly(text: string): unknown {
  if (!text.trim()) return {};
  try {
    return JSON.parse(text);
  } catch {
    const errors: ParseError[] = [];
    parseTree(text, errors, { disallowComments: true });
    const line = text.slice(0, errors[0]?.offset).split("\n").length;
    throw new Error(`It is not valid JSON at line ${line}. Claude Code allows no comments and no trailing commas`);
  }
}
