// Merges the surfaces' edits into an ask's drafts.

import { changeProblem, cleanChange } from "./accept.ts";
import { type AskDrafts, choiceOf, hasAnswer } from "./draft.ts";
import { changesBetween, isShared, keyOf, partsOf, seriesOf, stands, type Update, withChange } from "./edits.ts";
import type { Image } from "./ending.ts";
import type { Question } from "./question.ts";
import type { Change, Edit, Revisions } from "./schema.ts";
import { subjectOf, unsentChange } from "./unsent.ts";

export interface Merged extends AskDrafts {
  revisions: Revisions;
  /** The count of the last edit that arrived, by author and field. An edit that is sent twice is merged once. */
  received: Record<string, number>;
}

const receiptOf = ({ change, revision }: Update): string => `${partsOf(revision)[0]} ${keyOf(change)}`;

export function wasReceived({ received }: Pick<Merged, "received">, update: Update): boolean {
  return !(partsOf(update.revision)[1] > (received[receiptOf(update)] ?? 0));
}

export function withReceipt<T extends Merged>(state: T, edit: Edit): T {
  return { ...state, received: { ...state.received, [receiptOf(edit)]: partsOf(edit.revision)[1] } };
}

export function withUpdate<T extends Merged>(state: T, { change, revision }: Update): T {
  return { ...withChange(state, change), revisions: { ...state.revisions, [keyOf(change)]: revision } };
}

/** A change that the ask makes itself. */
export function correction(change: Change): Update {
  return { change, revision: `ask/#${crypto.randomUUID()}` };
}

export const unsentIdOf = (edit: Edit): string => `u${seriesOf(edit)}`;

/** Keeps the text of an edit that was not merged. A later edit of the same series replaces it, or erases it. */
export function keepInUnsent(state: AskDrafts, edit: Edit, reason: string): Change[] {
  const of = unsentIdOf(edit);
  const isNew = changesBetween(state, withChange(state, edit.change)).length > 0;
  const value = (isNew && unsentChange(reason, cleanChange(edit.change))) || null;
  return value || state.unsent[of] ? [{ field: "unsent", of, value }] : [];
}

/** `refused` says why, if an edit was one that no user could have made. `images` holds the attachments by id. */
export function mergeEdits<T extends Merged>(
  questions: Question[],
  before: T,
  edits: Edit[],
  images: ReadonlyMap<string, Image>,
): { state: T; updates: Update[]; refused: string | undefined } {
  const updates: Update[] = [];
  let state = before;
  let refused: string | undefined;

  function apply(update: Update): void {
    state = withUpdate(state, update);
    updates.push(update);
  }

  for (const edit of edits) {
    const { change, revision } = edit;
    if (!isShared(questions, change) || wasReceived(state, edit)) continue;
    state = withReceipt(state, edit);
    const wins = stands(edit, state.revisions[keyOf(change)]);
    const problem = wins ? changeProblem(questions, state, change, images) : undefined;
    refused ??= problem;
    if (wins && !problem) apply({ change: cleanChange(change), revision });
    else {
      const reason = `${subjectOf(change)} ${wins ? "could not be kept" : "was changed elsewhere first"}`;
      for (const kept of keepInUnsent(state, edit, reason)) apply(correction(kept));
    }
  }
  // One surface can empty an answer that another has just committed.
  questions.forEach((question, of) => {
    const draft = state.drafts[of];
    if (draft?.state === "answered" && !hasAnswer(question, draft))
      apply(correction({ field: "choice", of, value: { ...choiceOf(draft), state: "open" } }));
  });
  return { state, updates, refused };
}
