import { type Draft, sealDrafts } from "../draft.ts";
import { type Action, reduce } from "./reduce.ts";
import { chosenRow, current, onReview, replyOf, type Steps, withDraft } from "./state.ts";

/** How a controller reaches the ask, and its surface. */
export interface ControllerPorts {
  edit(index: number, draft: Draft): void;
  send(drafts: Draft[]): void;
  cancel(message?: string): void;
  changed(): void;
}

/** Where one surface works on an ask: its steps, kept in line with edits from elsewhere. */
export interface Controller {
  readonly steps: Steps;
  dispatch(action: Action): void;
  /** Takes in an edit from another surface. */
  receive(index: number, draft: Draft): void;
  /** Shows a hint that does not come from the step logic. */
  tell(hint: string): void;
  dispose(): void;
}

/** The user counts as typing in a field for this long after a key. */
const TYPING_MS = 1000;

/** Sends, cancels or replies, if the last action ended the ask. */
export function carryOutEnding(steps: Steps, ports: ControllerPorts): void {
  if (steps.ending === "send") ports.send(sealDrafts(steps.questions, steps.drafts));
  else if (steps.ending) ports.cancel(steps.ending === "reply" ? replyOf(steps).text : undefined);
}

export function createController(initial: Steps, ports: ControllerPorts): Controller {
  let steps = initial;
  let typing: { index: number; field: "text" | "note"; until: number } | undefined;
  /** A remote edit that waits for a pause in the typing. More typing supersedes it. */
  let held: { index: number; timer: ReturnType<typeof setTimeout> } | undefined;

  function drop(index?: number): void {
    if (index !== undefined && index !== held?.index) return;
    clearTimeout(held?.timer);
    held = undefined;
  }

  function dispatch(action: Action): void {
    const before = steps;
    steps = reduce(before, action);
    if (steps === before) return;
    steps.drafts.forEach((draft, index) => {
      const old = before.drafts[index];
      if (draft === old) return;
      const field = (["text", "note"] as const).find((name) => draft[name] !== old?.[name]);
      if (field) typing = { index, field, until: Date.now() + TYPING_MS };
      drop(index);
      ports.edit(index, draft);
    });
    carryOutEnding(steps, ports);
    ports.changed();
  }

  function receive(index: number, incoming: Draft): void {
    drop(index);
    const { question, draft: mine } = current(steps, index);
    let draft = incoming;
    if (typing?.index === index && Date.now() < typing.until && incoming[typing.field] !== mine[typing.field]) {
      draft = { ...incoming, [typing.field]: mine[typing.field] };
      held = { index, timer: setTimeout(() => receive(index, incoming), typing.until - Date.now()) };
    }
    steps = withDraft(steps, draft, index);
    if (index === steps.step && !onReview(steps)) {
      steps = { ...steps, digits: null, hint: "", cursor: chosenRow(question, draft) ?? steps.cursor };
    }
    ports.changed();
  }

  return {
    get steps(): Steps {
      return steps;
    },
    dispatch,
    receive,
    tell(hint: string): void {
      steps = { ...steps, hint };
      ports.changed();
    },
    dispose: () => drop(),
  };
}
