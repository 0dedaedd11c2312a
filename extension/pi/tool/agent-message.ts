import type { SessionEntry } from "@mariozechner/pi-coding-agent";
import type { Fields } from "../../../shared/repair/values.ts";
import { cleanText } from "../../../shared/text/text.ts";
import { askOpenedAt, asksDeliveredAt, resultsAt } from "../delivery/entries.ts";

function textOf(blocks: { type: string; text?: string }[]): string {
  return cleanText(blocks.flatMap((block) => (block.type === "text" ? block.text : [])).join("\n\n")).trim();
}

function saidAt(entry: SessionEntry | undefined): string {
  return entry?.type === "message" && entry.message.role === "assistant" ? textOf(entry.message.content) : "";
}

function isReply(details: Fields): boolean {
  return details.status === "cancelled" && typeof details.message === "string";
}

/**
 * The last thing that the agent said before the call. After Reply instead, all that it has said since. With `lastRound`,
 * all that it has said since that ask opened.
 */
export function agentMessageOf(
  branch: SessionEntry[],
  callId: string | undefined,
  afterReply: boolean,
  lastRound?: string,
): string {
  const said: string[] = [];
  const takesAll = afterReply || lastRound !== undefined;
  for (const entry of branch.toReversed()) {
    if (lastRound ? askOpenedAt(entry) === lastRound : resultsAt(entry).some(isReply)) break;
    if (entry.type !== "message") continue;
    const { message } = entry;
    if (message.role === "user" && !takesAll) break;
    if (message.role !== "assistant") continue;
    const call = message.content.findIndex((block) => block.type === "toolCall" && block.id === callId);
    const before = call < 0 ? message.content : message.content.slice(0, call);
    const text = textOf(before);
    if (text) said.unshift(text);
    if (text && !takesAll) break;
  }
  return said.join("\n\n");
}

/** The text of the agent's last message that has any. Empty if it has said nothing yet. */
export function lastMessageOf(branch: SessionEntry[]): string {
  return saidAt(branch.findLast(saidAt));
}

/** All that the agent has said since its call for this ask or, once it has the ask's result, since that result. */
export function saidSince(branch: SessionEntry[], ask: string): string {
  const start = branch.findLastIndex((entry) => askOpenedAt(entry) === ask || asksDeliveredAt(entry).includes(ask));
  if (start < 0) return "";
  return branch.slice(start).map(saidAt).filter(Boolean).join("\n\n");
}
