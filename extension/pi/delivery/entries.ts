// What Pi's session says about asks. An entry of ours holds only ids, because `/export` and `/share` publish every entry.
import type { SessionEntry } from "@mariozechner/pi-coding-agent";
import { isFields } from "../../../shared/repair/values.ts";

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

/** The id of the ask whose result this entry holds. Nothing else proves that a result is in the conversation. */
export function askDeliveredAt(entry: SessionEntry): string | undefined {
  if (entry.type === "custom_message") return entry.customType === ANSWERS_MESSAGE ? askIn(entry.details) : undefined;
  return entry.type === "message" && entry.message.role === "toolResult" ? askIn(entry.message.details) : undefined;
}
