import { setImmediate as nextTurn } from "node:timers/promises";
import { saysSomething } from "../../../server/store/delivery.ts";
import type { Outcome } from "../../../shared/ask/ending.ts";
import { titleOf } from "../../../shared/ask/question.ts";
import { formatResult } from "../../../shared/result/result.ts";
import { shorten } from "../../../shared/text/text.ts";
import type { Courier } from "../delivery/courier.ts";
import type { InterruptedCall } from "./interrupted.ts";

/** Asks again what a crash or abort interrupted. The tool call is over, so the answers go as a message. */
export async function askAgain(
  courier: Courier,
  calls: InterruptedCall[],
  ask: (call: InterruptedCall) => Promise<Outcome>,
): Promise<void> {
  // Lets Pi finish starting the session before a dialog opens in it.
  await nextTurn();
  for (const call of calls) {
    const outcome = await ask(call);
    if (!outcome.ask || (outcome.status !== "answered" && outcome.status !== "cancelled")) return;
    const { questions } = call.questionnaire;
    const { content, details } = formatResult(questions, outcome);
    const first = JSON.stringify(shorten(questions.map(titleOf)[0] ?? "", 80));
    const text = `Your ${call.name} call that began with ${first} was interrupted and asked again. Its result:\n`;
    const isNews = saysSomething(outcome);
    courier.deliverResumed(outcome.ask, { content: [{ type: "text", text }, ...content], details }, isNews);
  }
}
