import { excerpt } from "../text/excerpt.ts";
import { cleanText } from "../text/text.ts";
import type { Comment } from "./schema.ts";

/** A quote reaches the model cut at this length. */
const QUOTE_CHARS = 200;

export function cleanComment({ source, line, quote, text }: Comment): Comment {
  return { source, line, quote: excerpt(quote, QUOTE_CHARS), text: cleanText(text) };
}

/** The comment with what its box now holds. An empty box removes it. */
export function rewritten(comment: Comment, text: string): Comment | null {
  return text.trim() ? cleanComment({ ...comment, text }) : null;
}
