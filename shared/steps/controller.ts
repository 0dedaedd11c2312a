import { changesBetween, isSame, isShared, keyOf, stands, type Update } from "../ask/edits.ts";
import type { Refusal } from "../ask/outcome.ts";
import type { Change, Edit, EndRequest } from "../ask/schema.ts";
import type { AskState } from "../ask/state.ts";
import { kindOf } from "../kinds/index.ts";
import type { Action } from "./actions.ts";
import { withOffer } from "./offers.ts";
import { offerOfLost, withReceived } from "./receive.ts";
import { reduce } from "./reduce.ts";
import { arrive, onReview, type Steps, startSteps } from "./state.ts";

/** How a controller reaches the ask, and its surface. */
export interface ControllerPorts {
  edit(edits: Edit[]): void;
  end(endRequest: EndRequest): void;
  changed(steps: Steps): void;
}

/** Where one surface works on an ask: the page, the wizard or the dialogs. */
export interface Controller {
  readonly steps: Steps;
  dispatch(action: Action): void;
  /** Takes in what others have changed. An edit of ours that this outdates is offered back. */
  receive(updates: Update[]): void;
  /** The same, from the ask's whole state, after a gap. */
  catchUp(state: AskState): void;
  /** The ask has dealt with the edits of these revisions. */
  saved(revisions: string[]): void;
  refused(refusal: Refusal): void;
  /** The edits that the ask has not acknowledged, to send again. */
  unsaved(): Edit[];
  /** Takes over the unsaved edits of a tab that was closed. `catchUp` must follow. */
  adopt(edits: Edit[]): void;
}

/** `author` names this controller in its revisions, so no other may share it. */
export function createController(start: AskState, author: string, ports: ControllerPorts): Controller {
  const { questions } = start;
  const pending = new Map<string, Edit>();
  let steps = startSteps(start);
  /** Of the values on screen, so those of our own pending edits too. */
  let revisions = { ...start.revisions };
  let edits = 0;

  const sharedChanges = (...versions: Parameters<typeof changesBetween>): Change[] =>
    changesBetween(...versions).filter((change) => isShared(questions, change));

  function toEdits(changes: Change[]): Edit[] {
    const revision = `${author}/${++edits}`;
    return changes.map((change) => {
      const key = keyOf(change);
      const edit = { change, revision, seen: pending.get(key)?.seen ?? revisions[key] ?? "" };
      pending.set(key, edit);
      revisions[key] = revision;
      return edit;
    });
  }

  function endRequestOf(type: EndRequest["type"]): EndRequest {
    if (type === "cancel") return { type };
    const seen = { ...revisions };
    const { step, cursor, drafts, reply } = steps;
    if (type === "reply") return { type, seen, message: reply, at: { step, row: cursor ?? undefined } };
    const local = drafts.flatMap((draft, index) =>
      questions[index] && kindOf(questions[index]).local ? { index, draft } : [],
    );
    return { type, seen, local };
  }

  function dispatch(action: Action): void {
    const before = steps;
    steps = reduce(before, action);
    if (steps === before) return;
    const changes = sharedChanges(before, steps);
    const made = changes.length > 0 ? toEdits(changes) : [];
    // Before the edits go, since what comes back may not be part of what the user saw.
    const endRequest = steps.endRequest && endRequestOf(steps.endRequest);
    steps = { ...steps, endRequest: null };
    if (made.length > 0) ports.edit(made);
    if (endRequest) ports.end(endRequest);
    ports.changed(steps);
  }

  function lose({ change }: Edit): void {
    steps = withOffer(steps, offerOfLost(steps, change));
  }

  function take({ change, revision }: Update): void {
    const key = keyOf(change);
    const mine = pending.get(key);
    if (mine && stands(mine, revision)) return;
    pending.delete(key);
    revisions[key] = revision;
    steps = withReceived(steps, change);
    if (mine && !isSame(mine.change.value, change.value)) lose(mine);
  }

  return {
    get steps(): Steps {
      return steps;
    },
    dispatch,
    receive(updates) {
      updates.forEach(take);
      ports.changed(steps);
    },
    catchUp(state) {
      for (const change of sharedChanges(steps, state))
        take({ change, revision: state.revisions[keyOf(change)] ?? "" });
      revisions = { ...state.revisions };
      for (const [key, edit] of pending) {
        if (stands(edit, revisions[key])) revisions[key] = edit.revision;
        else pending.delete(key);
      }
      ports.changed(steps);
    },
    saved(acknowledged) {
      for (const [key, { revision }] of pending) if (acknowledged.includes(revision)) pending.delete(key);
    },
    refused({ reason, step = steps.step }) {
      const shows = onReview(steps) || step === steps.step || step >= questions.length;
      steps = { ...(shows ? steps : arrive(steps, step)), hint: reason, run: null };
      if (onReview(steps) && step < questions.length) steps = { ...steps, cameFrom: step };
      ports.changed(steps);
    },
    unsaved: () => [...pending.values()],
    adopt(stashed) {
      for (const edit of stashed) {
        const rival = pending.get(keyOf(edit.change));
        if (rival && !isSame(rival.change.value, edit.change.value)) lose(rival);
        pending.set(keyOf(edit.change), edit);
        steps = withReceived(steps, edit.change);
      }
    },
  };
}
