// Compares what became of a permission prompt with what the page decided.
import type { Given } from "../../../shared/ask/ending.ts";
import { ALLOWED, DENIED } from "../../../shared/ask/wait.ts";
import type { Decision } from "../events.ts";
import { follows, givenIn } from "../result.ts";
import type { Verdict } from "./calls.ts";

/** What the user gave in the terminal. Empty if that is not known. */
export function givenFor(verdict: Verdict): Given[] {
  if (verdict.type === "unknown") return [];
  const answer = { title: "In the terminal", text: verdict.type === "allowed" ? ALLOWED : DENIED };
  return verdict.type === "allowed" ? [answer] : [answer, ...givenIn(verdict)];
}

/** Whether it is the page's decision that Claude Code has used. */
export function wasUsed(decision: Decision, verdict: Verdict): boolean {
  if (verdict.type === "allowed") return decision.behavior === "allow" && verdict.by !== "user";
  return verdict.type === "denied" && decision.behavior === "deny" && follows(verdict, decision);
}
