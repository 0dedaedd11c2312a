// Replies that a model writes as text, each after the number of its thread.
import type { Reply } from "../schema.ts";

/** Such as `#4:`, `- [#4]` or `**Re #4**`. Without `#`, a number could be that of an item in a list. */
const LEADING_NUMBER =
  /^(?:[-*] )?(\*\*)?(?:(?:re:?|on|comment|thread) ){0,2}\[?#(\d{1,9})\b\]?(?::?\1(?!\*))?(?:\s*[:.)–—-](?=\s))?\s*/i;

/** Splits a text at each line that starts with a number. What stands before the first number is a reply without an id. */
export function splitAtNumbers(text: string): Reply[] {
  const replies: { id?: number; lines: string[] }[] = [{ lines: [] }];
  let isInFence = false;
  for (const line of text.split("\n")) {
    const [start = "", bold, id] = (!isInFence && LEADING_NUMBER.exec(line)) || [];
    if (/^\s*(?:```|~~~)/.test(line)) isInFence = !isInFence;
    if (id) replies.push({ id: Number(id), lines: [] });
    // Bold text that goes on after the number keeps its opening mark.
    const opening = bold && start.split("**").length === 2 ? bold : "";
    replies.at(-1)?.lines.push(opening + line.slice(start.length));
  }
  return replies.map(({ id, lines }) => ({ id, text: lines.join("\n") }));
}

/** A paragraph that ends in a colon takes the next along, and a fence takes everything up to its end. */
function firstParagraph(text: string): string {
  const taken: string[] = [];
  for (const paragraph of text.trim().split(/\n[ \t]*\n/)) {
    taken.push(paragraph);
    const isInFence = (taken.join("\n").match(/^\s*(?:```|~~~)/gm) ?? []).length % 2 === 1;
    if (!isInFence && !/(?::|\*\*)\s*$/.test(paragraph)) break;
  }
  return taken.join("\n\n");
}

/** The paragraphs of the agent's messages that start with a number. What follows each may be about anything. */
export function repliesInProse(said: string): Reply[] {
  return splitAtNumbers(said).flatMap(({ id, text }) => (id && text.trim() ? { id, text: firstParagraph(text) } : []));
}
