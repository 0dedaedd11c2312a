import { changesBetween, isMark, isShared, keyOf, partsOf, seriesOf, stands, type Update } from "../ask/edits.ts";
import { type Merged, wasReceived, withUpdate } from "../ask/merge.ts";
import type { Refusal } from "../ask/outcome.ts";
import type { Change, Edit, EndRequest } from "../ask/schema.ts";
import type { AskState } from "../ask/state.ts";
import { subjectOf } from "../ask/unsent.ts";
import { kindOf } from "../kinds/index.ts";
import type { Action } from "./actions.ts";
import { withReceived } from "./receive.ts";
import { reduce } from "./reduce.ts";
import { arrive, onRecap, type Steps, startSteps } from "./state.ts";

/** How a controller reaches the ask, and its surface. */
export interface ControllerPorts {
  edit(edits: Edit[]): void;
  end(endRequest: EndRequest): void;
  changed(steps: Steps): void;
  /** Called with the questions whose secret is typed on this surface, whenever that set changes. */
  secrets?(steps: number[]): void;
}

/**
 * Where one surface works on an ask: the page, the wizard or the dialogs. It shows the drafts that the ask has
 * confirmed, with its own unacknowledged edits on top.
 */
export interface Controller {
  readonly steps: Steps;
  /** The drafts without the edits that the ask has yet to merge. */
  readonly confirmed: Merged;
  dispatch(action: Action): void;
  /** Takes in the changes that the ask has merged, this surface's own among them. */
  receive(updates: Update[]): void;
  /** Takes in the ask's whole state, after a time in which this surface may have missed changes. */
  catchUp(state: AskState): void;
  /** The ask has dealt with the edits of these revisions. */
  saved(revisions: string[]): void;
  refused(refusal: Refusal): void;
  /** The edits that the ask has not acknowledged, oldest first. */
  unsaved(): Edit[];
  /** Takes over edits that another tab could not deliver. */
  adopt(edits: Edit[]): void;
}

/** The questions whose secret is typed on this surface. */
export function typedSecrets({ questions, drafts }: Steps): number[] {
  return questions.flatMap((question, step) => (kindOf(question).local && drafts[step]?.text ? step : []));
}

/** `author` names this controller in its revisions, so each controller needs its own. */
export function createController(start: AskState, author: string, ports: ControllerPorts): Controller {
  const { questions } = start;
  let confirmed: Merged = start;
  let pending: Edit[] = [];
  let steps = startSteps(start, author);
  /** The revision of each value on screen, including edits that are not yet acknowledged. */
  let revisions = { ...start.revisions };
  let edits = 0;

  const sharedChanges = (...versions: Parameters<typeof changesBetween>): Change[] =>
    changesBetween(...versions).filter((change) => isShared(questions, change));

  function enqueue(edit: Edit): void {
    pending = [...pending.filter((other) => seriesOf(other) !== seriesOf(edit)), edit];
  }

  function toEdits(changes: Change[]): Edit[] {
    const revision = `${author}/${++edits}`;
    return changes.map((change) => {
      const key = keyOf(change);
      const shown = pending.find((edit) => keyOf(edit.change) === key && edit.revision === revisions[key]);
      const seen = shown && partsOf(shown.revision)[0] === author ? shown.seen : (revisions[key] ?? "");
      const edit = { change, revision, seen };
      enqueue(edit);
      revisions[key] = revision;
      return edit;
    });
  }

  /** Shows the confirmed drafts, and over them the pending edits that will stand. */
  function refresh(): void {
    const wins = (view: Merged, edit: Edit): boolean => stands(edit, view.revisions[keyOf(edit.change)]);
    const view = pending.reduce((all, edit) => (wins(all, edit) ? withUpdate(all, edit) : all), confirmed);
    for (const change of sharedChanges(steps, view)) {
      const key = keyOf(change);
      const lost =
        change.field !== "unsent" &&
        !isMark(change) &&
        pending.some((edit) => keyOf(edit.change) === key && edit.revision === revisions[key]);
      steps = withReceived(steps, change);
      if (lost && !pending.some((edit) => edit.revision === view.revisions[key]))
        steps = { ...steps, hint: `${subjectOf(change)} was changed elsewhere first. That change stays.` };
    }
    revisions = { ...view.revisions };
    ports.changed(steps);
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
    // Built before the edits are sent, since the ask's reply to them may bring changes that the user has not seen.
    const endRequest = steps.endRequest && endRequestOf(steps.endRequest);
    steps = { ...steps, endRequest: null };
    if (String(typedSecrets(steps)) !== String(typedSecrets(before))) ports.secrets?.(typedSecrets(steps));
    if (made.length > 0) ports.edit(made);
    if (endRequest) ports.end(endRequest);
    ports.changed(steps);
  }

  return {
    get steps(): Steps {
      return steps;
    },
    get confirmed(): Merged {
      return confirmed;
    },
    dispatch,
    receive(updates) {
      confirmed = updates.reduce(withUpdate, confirmed);
      refresh();
    },
    catchUp(state) {
      // An agent that could not save its drafts has forgotten some edits after a crash, so they are sent again.
      const forgotten = sharedChanges(state, confirmed)
        .map((change) => ({ change, revision: confirmed.revisions[keyOf(change)] ?? "", seen: "" }))
        .filter((edit) => !wasReceived(state, edit));
      pending = [...forgotten, ...pending];
      confirmed = state;
      steps = { ...steps, earlierAnswers: state.earlierAnswers };
      refresh();
    },
    saved(acknowledged) {
      pending = pending.filter(({ revision }) => !acknowledged.includes(revision));
      refresh();
    },
    refused({ reason, step = steps.step }) {
      const shows = onRecap(steps) || step === steps.step || step >= questions.length;
      steps = { ...(shows ? steps : arrive(steps, step)), hint: reason, run: null, lastKey: null };
      if (onRecap(steps) && step < questions.length) steps = { ...steps, cameFrom: step };
      ports.changed(steps);
    },
    unsaved: () => pending,
    adopt(others) {
      for (const edit of others) {
        const known = pending.find((other) => seriesOf(other) === seriesOf(edit));
        if (!known) pending = [...pending, edit];
        else if (partsOf(edit.revision)[1] > partsOf(known.revision)[1]) enqueue(edit);
      }
      refresh();
    },
  };
}
