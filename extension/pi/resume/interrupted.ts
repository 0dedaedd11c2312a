import type { SessionEntry } from "@mariozechner/pi-coding-agent";
import type { Questionnaire } from "../../../shared/ask/question.ts";
import { repairArguments } from "../../../shared/repair/index.ts";
import { isFields } from "../../../shared/repair/values.ts";
import { askOpenedAt, asksDeliveredAt } from "../delivery/entries.ts";

/** With this entry, `{version: 1, call}`, releases up to 0.3 noted that a call was asked again and dealt with. */
const SETTLED_ENTRY = "ask-web-settled";

export interface InterruptedCall {
  id: string;
  name: string;
  questionnaire: Questionnaire;
  /** The id of its latest ask, if one was opened. */
  ask?: string;
}

/** Pi's own result for a call that it never started has no details, only this text. */
function wasAborted(result: { details?: unknown; isError: boolean; content: unknown }): boolean {
  if (isFields(result.details) && "status" in result.details) return result.details.status === "aborted";
  return result.isError && /Operation aborted/.test(JSON.stringify(result.content));
}

/** The asks that a conversation ends in, if they have no result or were aborted. */
export function interruptedCalls(branch: SessionEntry[], name: string): InterruptedCall[] {
  const settled = new Set<unknown>();
  const delivered = new Set<string>();
  const askOfCall = new Map<unknown, string>();
  for (const entry of branch.toReversed()) {
    for (const id of asksDeliveredAt(entry)) delivered.add(id);
    const ask = askOpenedAt(entry);
    if (ask && entry.type === "custom" && isFields(entry.data) && !askOfCall.has(entry.data.call)) {
      askOfCall.set(entry.data.call, ask);
      if (delivered.has(ask)) settled.add(entry.data.call);
    }
    if (entry.type === "custom" && entry.customType === SETTLED_ENTRY && isFields(entry.data))
      settled.add(entry.data.call);
    if (entry.type !== "message") continue;
    const { message } = entry;
    if (message.role === "user") break;
    if (message.role === "toolResult" && !wasAborted(message)) settled.add(message.toolCallId);
    // An abort leaves an empty failed turn behind it, and a call that was cut off was never asked.
    if (message.role !== "assistant" || message.stopReason === "aborted" || message.stopReason === "error") continue;
    const whole = message.stopReason === "length" ? message.content.slice(0, -1) : message.content;
    return whole.flatMap((block) => {
      if (block.type !== "toolCall" || block.name !== name || settled.has(block.id)) return [];
      try {
        const questionnaire = { ...repairArguments(block.arguments), timeout: undefined };
        return { id: block.id, name, questionnaire, ask: askOfCall.get(block.id) };
      } catch {
        return [];
      }
    });
  }
  return [];
}
