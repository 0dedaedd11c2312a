// What the store keeps of a result on its way to the model, and which results may be sent while no call waits.
import { isApproval, mayGoAhead } from "../../shared/ask/approval.ts";
import type { Outcome } from "../../shared/ask/ending.ts";
import type { Refusal } from "../../shared/ask/outcome.ts";
import type { Progress } from "../../shared/ask/schema.ts";
import { BLANK } from "../../shared/kinds/kind.ts";
import { type Ended, isUnderWay, type SavedState, type StoredAsk } from "./format.ts";

/** Whether the user has sent answers or a reply, and not only cancelled. */
export const saysSomething = ({ status, message }: Outcome): boolean => status === "answered" || message !== undefined;

export function goesAhead({ questions }: StoredAsk, { status, drafts }: Outcome): boolean {
  return status === "answered" && mayGoAhead(questions, drafts);
}

export function approves({ questions }: StoredAsk, { status, drafts }: Outcome): boolean {
  return status === "answered" && questions.some((question, step) => isApproval(question, drafts[step] ?? BLANK));
}

/** Why this outcome cannot be sent while no call waits, if it cannot. */
export function lateRefusal(ask: StoredAsk, outcome: Outcome): Refusal | undefined {
  const { lateRoute, info } = ask.state;
  if (!lateRoute) return { reason: `Not sent: this can be sent only while ${info.host} waits for it.` };
  if (!lateRoute.noApproval || !approves(ask, outcome)) return undefined;
  return { reason: `Not sent: an approval counts only while ${info.host} waits for it.` };
}

/** `returnsAs` is how far the result gets by being returned from the call, and is absent if no call waits. */
export function deliveryOf(
  { lateRoute, wentOn }: SavedState,
  { images: _, ...outcome }: Outcome,
  returnsAs: Progress["stage"] | undefined,
): Pick<Ended, "progress" | "outcome"> {
  // Only a send carries drafts to the model.
  const kept = { ...outcome, drafts: outcome.status === "answered" ? outcome.drafts : [] };
  // A model that has gone on needs to hear of a cancel only if it still expects an answer, or repeats its call.
  const isNews = saysSomething(outcome) || wentOn?.why === "pending";
  if (!returnsAs && !isNews) return lateRoute ? { outcome: kept } : {};
  const stage = returnsAs ?? "sent";
  if (!lateRoute || stage === "handed_over") return { progress: { stage } };
  return { progress: { stage, waitsFor: returnsAs ? undefined : lateRoute.waitsFor }, outcome: kept };
}

/** Undefined if the ask has no result to deliver. A result that has arrived is no longer kept. */
export function advancedState(state: SavedState, progress: Progress): SavedState | undefined {
  if (!state.ended || !(isUnderWay(state) || state.ended.outcome)) return undefined;
  const next = { ...state, ended: { ...state.ended, progress } };
  return isUnderWay(next) ? next : { ...next, ended: { ...next.ended, outcome: undefined } };
}
