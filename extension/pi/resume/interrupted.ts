import type { SessionEntry } from "@mariozechner/pi-coding-agent";
import type { Questionnaire } from "../../../shared/ask/question.ts";
import { repairArguments } from "../../../shared/repair/index.ts";
import { isFields } from "../../../shared/repair/values.ts";

/** The entry that says an ask was offered again and dealt with: `{version: 1, call}`. */
export const SETTLED_ENTRY = "ask-web-settled";
/** The message that hands its answers to the model. The entry file registers its renderer. */
export const ANSWERS_MESSAGE = "ask-web-answers";

export interface InterruptedCall {
  id: string;
  name: string;
  questionnaire: Questionnaire;
}

/** Pi's own result for a call that it never started has no details, only this text. */
function wasAborted(result: { details?: unknown; isError: boolean; content: unknown }): boolean {
  if (isFields(result.details) && "status" in result.details) return result.details.status === "aborted";
  return result.isError && /Operation aborted/.test(JSON.stringify(result.content));
}

/** The asks that a conversation ends in, if they have no result or were aborted. */
export function interruptedCalls(branch: SessionEntry[], name: string): InterruptedCall[] {
  const settled = new Set<unknown>();
  for (const entry of branch.toReversed()) {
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
        return { id: block.id, name, questionnaire: { ...repairArguments(block.arguments), timeout: undefined } };
      } catch {
        return [];
      }
    });
  }
  return [];
}
