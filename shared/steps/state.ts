import { askedSteps } from "../ask/asked.ts";
import { type AskDrafts, openQuestions } from "../ask/draft.ts";
import type { Span } from "../ask/lists.ts";
import type { Question } from "../ask/question.ts";
import type { Change } from "../ask/schema.ts";
import type { AskState } from "../ask/state.ts";
import type { Draft } from "../kinds/draft.ts";
import { kindOf } from "../kinds/index.ts";

export type Field = "text" | "note" | "filter";

/** Keys typed in one go outside a text box. Each further key has them all read again, from the state before them. */
export interface Run {
  keys: string;
  before: Steps;
  /** It is typed in a document, where nothing answers. */
  inDocument: boolean;
  /** When its last key came, in milliseconds. */
  at: number;
  /** The keys of the run acted as commands in a document. A command key that follows is not read as text. */
  command?: true;
}

/** The last key that Backspace can undo. The steps from before it hold the key before that, and so on. */
export interface LastKey {
  before: Steps;
  /** When the key came, in milliseconds. */
  at: number;
  inDocument: boolean;
  /** The key was read together with the key before it. */
  joinsRun: boolean;
  /** The box that the key wrote in, and the text that is left there once the key is erased. */
  box: { field: Field; text: string } | undefined;
  /** The changes that other surfaces have made since. Undoing the key must keep them. */
  received: Change[];
}

/** One surface's copy of the drafts, and where its user is. Only the drafts are shared with other surfaces. */
export interface Steps extends AskDrafts {
  questions: Question[];
  /** Whether the last question leads to a recap. */
  hasRecap: boolean;
  /** The questions that this surface shows as lists. */
  lists: Span[];
  /** A question's index, or `questions.length` for the recap. */
  step: number;
  /** The highlighted option, or on the recap the highlighted question. None at first, so Enter picks nothing. */
  cursor: number | null;
  /** The text box that takes typing. */
  field: Field | null;
  /** The open note box was opened by typing, and not by the note key, its button or a click. */
  noteByTyping: boolean;
  /** In a list, the user has answered this row with a click, and has not moved since. */
  rowClicked: boolean;
  filter: string;
  run: Run | null;
  lastKey: LastKey | null;
  /** The questions whose draft was picked or typed in this visit, and not just reached by arrows, restored or received. */
  deliberate: number[];
  /** The drafts as they were when this screen opened, for Esc to put back. */
  earlier: Draft[];
  /** Drafts whose text or order a key replaced, oldest first. They are for undo, and are never shared or saved. */
  replaced: { step: number; draft: Draft }[];
  /** The question was opened from the recap, and leads straight back. */
  fromRecap: boolean;
  /** On the recap, the question that the user came back from. */
  cameFrom: number | null;
  /** Text was just typed where nothing takes it, so the next Enter is not meant to send. */
  stray: boolean;
  /** `confirmed` is whether the cancel prompt's cursor has left its safe choice. */
  prompt: { type: "cancel"; confirmed: boolean } | { type: "reply" } | null;
  /** The line that says what was restored, until the user moves on. */
  restored: string;
  earlierAnswers: AskState["earlierAnswers"];
  /** The surface's name and a counter, which together make unique ids for comments and entries of Unsent. */
  author: string;
  idsMade: number;
  /** Why the last action did nothing. */
  hint: string;
  /** Set by the one action that ends the ask, for the controller to carry out. */
  endRequest: "send" | "cancel" | "reply" | null;
}

export function onRecap(steps: Steps): boolean {
  return steps.step === steps.questions.length;
}

export function listAt(steps: Steps, step: number = steps.step): Span | undefined {
  return steps.lists.find(({ first, last }) => first <= step && step <= last);
}

/** The recap if there is one, else the last question that is asked. */
export function lastStep(steps: Pick<Steps, "questions" | "drafts" | "hasRecap">): number {
  return steps.hasRecap ? steps.questions.length : (askedSteps(steps).at(-1) ?? 0);
}

/** A question and its draft; by default the one on screen. The recap has none. */
export function current(steps: Steps, step: number = steps.step): { question: Question; draft: Draft } {
  const question = steps.questions[step];
  const draft = steps.drafts[step];
  if (!question || !draft) throw new RangeError(`There is no question ${step + 1}.`);
  return { question, draft };
}

export function withDraft(steps: Steps, draft: Draft, index: number = steps.step): Steps {
  return { ...steps, drafts: steps.drafts.with(index, draft) };
}

export function isDeliberate(steps: Steps): boolean {
  return steps.deliberate.includes(steps.step);
}

export function markDeliberate(steps: Steps, deliberate: boolean, index: number = steps.step): Steps {
  const others = steps.deliberate.filter((step) => step !== index);
  return { ...steps, deliberate: deliberate ? [...others, index] : others };
}

/**
 * The row to highlight on arrival: the chosen option of a single choice. It is never Other, where a digit would be
 * text, and a list has no such row.
 */
export function chosenRow(steps: Steps): number | null {
  const { question, draft } = current(steps);
  return kindOf(question).input === "one" && !listAt(steps) ? (draft.selected[0] ?? null) : null;
}

/** The text box that a question has open when no other is. */
export function restingField(steps: Steps): Field | null {
  return !onRecap(steps) && kindOf(current(steps).question).input === "typed" ? "text" : null;
}

export function arrive(from: Steps, step: number): Steps {
  const cameFrom = from.fromRecap ? from.step : null;
  const view = { step, filter: "", rowClicked: false, fromRecap: false, cameFrom, prompt: null, restored: "" };
  const steps = { ...from, ...view, earlier: from.drafts, deliberate: [], cursor: null, field: null };
  if (onRecap(steps)) return steps;
  return { ...steps, cursor: chosenRow(steps), field: restingField(steps) };
}

/** Opens at the first open question. Restored drafts say where to open, which is never the recap. */
export function startSteps(state: AskState, author: string): Steps {
  const { questions, hasRecap, lists, drafts, reply, comments, viewed, resolved, unsent, restored, earlierAnswers } =
    state;
  const resumed = askedSteps({ questions, drafts }).find((at) => at === restored?.step);
  const wanted = resumed ?? openQuestions(questions, drafts)[0] ?? questions.length;
  const step = Math.min(wanted, lastStep({ questions, drafts, hasRecap: hasRecap && !restored }));
  const shared = { questions, hasRecap, lists, drafts, reply, comments, viewed, resolved, unsent, earlierAnswers };
  const unplaced: Steps = {
    ...shared,
    step,
    cursor: null,
    field: null,
    noteByTyping: false,
    rowClicked: false,
    filter: "",
    run: null,
    lastKey: null,
    deliberate: [],
    earlier: drafts,
    replaced: [],
    fromRecap: false,
    cameFrom: null,
    stray: false,
    prompt: null,
    restored: "",
    author,
    idsMade: 0,
    hint: "",
    endRequest: null,
  };
  const steps = arrive(unplaced, step);
  return { ...steps, restored: restored?.summary ?? "" };
}
