// The store's rules for an ask that stands for a permission prompt, another extension's dialog or an idle agent.
import { isApproval } from "../../shared/ask/approval.ts";
import type { Outcome } from "../../shared/ask/ending.ts";
import type { Refusal } from "../../shared/ask/outcome.ts";
import { isHostDialog, isIdle, isTerminalOnly, isWrittenIn } from "../../shared/ask/wait.ts";
import { writtenComments } from "../../shared/review/comments.ts";
import type { SavedState, StoredAsk } from "./format.ts";

/**
 * Whether it is a wait that holds nothing of the user's. An agent has many of those, and they hold its commands and
 * messages, so they stay in its memory.
 */
export function isUnwrittenWait({ questions, state }: StoredAsk): boolean {
  if (!state.wait || state.ended?.progress || state.ended?.tooLate) return false;
  return !isWrittenIn(questions, state);
}

/** A link to one agent can be in another program's hands, so it cannot prompt an agent that the link to all lists. */
export function needsLinkToAll(state: SavedState): boolean {
  return isIdle(state) && state.listed;
}

const hasComments = ({ comments }: SavedState): boolean => Object.keys(writtenComments(comments)).length > 0;

/** A stray Enter must not start a turn. */
function idleRefusal({ state }: StoredAsk, { status, drafts: [draft] }: Outcome): Refusal | undefined {
  const hasWords = draft?.state === "answered" || draft?.note.trim() || draft?.images.length || hasComments(state);
  return status !== "answered" || hasWords ? undefined : { reason: "Not sent: write a reply or a comment first." };
}

/** Why the host's dialog cannot take this outcome, if it cannot. It would otherwise drop the user's words. */
function dialogRefusal({ questions: [question], state }: StoredAsk, outcome: Outcome): Refusal | undefined {
  const [draft] = outcome.drafts;
  if (!isHostDialog(state) || !question || !draft) return undefined;
  const { host } = state.info;
  if (isTerminalOnly(state)) return { reason: `Not sent: answer this in ${host}'s terminal.` };
  const isPermission = state.wait?.kind === "permission";
  if (outcome.message !== undefined && !isPermission) return { reason: "Not sent: this dialog takes no reply." };
  if (outcome.status !== "answered") return undefined;
  // An empty text counts as skipped, and is what Enter gives in the terminal.
  const isGiven = question.type === "text" ? draft.state !== "delegated" : draft.selected.length > 0;
  if (!isGiven) return { reason: "Not sent: choose an answer, or cancel." };
  if (!isPermission && draft.text.includes("\n")) return { reason: "Not sent: this dialog takes only one line." };
  if (!draft.note.trim() && !hasComments(state)) return undefined;
  if (!isPermission) return { reason: "Not sent: this dialog takes no note or comment. Remove it first." };
  if (!isApproval(question, draft)) return undefined;
  return { reason: `Not sent: ${host} takes a note or comment only with No. Remove it, or choose No.` };
}

/** Why this wait cannot end with this outcome, if it cannot. */
export function waitRefusal(ask: StoredAsk, outcome: Outcome): Refusal | undefined {
  return isIdle(ask.state) ? idleRefusal(ask, outcome) : dialogRefusal(ask, outcome);
}
