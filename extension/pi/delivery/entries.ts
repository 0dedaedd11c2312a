// What Pi's session says about asks. An entry of ours holds only ids, because `/export` and `/share` publish every entry.
import type { SessionEntry } from "@mariozechner/pi-coding-agent";
import { type Fields, isFields } from "../../../shared/repair/values.ts";

/** The entry that ties an ask to its place in the conversation. */
export const ASK_ENTRY = "ask-web-ask";
/** The message that gives the model a result when no call waits. The entry file registers its renderer. */
export const ANSWERS_MESSAGE = "ask-web-answers";

const askIn = (fields: unknown): string | undefined =>
  isFields(fields) && typeof fields.ask === "string" ? fields.ask : undefined;

/** The id of the ask that was opened at this entry. */
export function askOpenedAt(entry: SessionEntry): string | undefined {
  return entry.type === "custom" && entry.customType === ASK_ENTRY ? askIn(entry.data) : undefined;
}

/** The details of each result in a tool's result or in a message of ours. A message can hold several. */
export function resultsIn(details: unknown): Fields[] {
  if (!isFields(details)) return [];
  return [details, ...(Array.isArray(details.more) ? details.more.filter(isFields) : [])];
}

export function resultsAt(entry: SessionEntry): Fields[] {
  if (entry.type === "custom_message") return entry.customType === ANSWERS_MESSAGE ? resultsIn(entry.details) : [];
  return entry.type === "message" && entry.message.role === "toolResult" ? resultsIn(entry.message.details) : [];
}

/** The ids of the asks whose results this entry holds. Nothing else proves that a result is in the conversation. */
export function asksDeliveredAt(entry: SessionEntry): string[] {
  return resultsAt(entry).flatMap((details) => askIn(details) ?? []);
}
