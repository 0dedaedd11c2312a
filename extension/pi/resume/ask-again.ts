import { setImmediate as nextTurn } from "node:timers/promises";
import type { ExtensionContext } from "@mariozechner/pi-coding-agent";
import { titleOf } from "../../../shared/ask/question.ts";
import { formatResult, type Outcome } from "../../../shared/result/result.ts";
import { shorten } from "../../../shared/text/text.ts";
import { quietly } from "../../core/quietly.ts";
import { appendSafely, type PiSession } from "../session.ts";
import { ANSWERS_MESSAGE, type InterruptedCall, SETTLED_ENTRY } from "./interrupted.ts";

/** Asks again what a crash or abort interrupted. The tool call is over, so the answers go as a message. */
export async function askAgain(
  pi: PiSession["pi"],
  ctx: ExtensionContext,
  calls: InterruptedCall[],
  ask: (call: InterruptedCall) => Promise<Outcome>,
): Promise<void> {
  // Lets Pi finish starting the session before a dialog opens in it.
  await nextTurn();
  let hasNews = false;
  for (const call of calls) {
    const outcome = await ask(call);
    if (outcome.status !== "answered" && outcome.status !== "cancelled") return;
    const { questions } = call.questionnaire;
    const { content, details } = formatResult(questions, outcome);
    const first = JSON.stringify(shorten(questions.map(titleOf)[0] ?? "", 80));
    const text = `Your ${call.name} call that began with ${first} was interrupted and asked again. Its result:\n`;
    hasNews ||= outcome.status === "answered" || outcome.message !== undefined;
    // Without it, the ask would only be offered once more.
    quietly(() => appendSafely(pi, ctx, SETTLED_ENTRY, { version: 1, call: call.id }));
    pi.sendMessage(
      { customType: ANSWERS_MESSAGE, content: [{ type: "text", text }, ...content], details, display: true },
      { triggerTurn: hasNews && call === calls.at(-1) },
    );
  }
}
