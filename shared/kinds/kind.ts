import type { Choice, Draft } from "./draft.ts";
import type { Option, Question } from "./question.ts";

/** How one kind of question behaves while it is answered. Each surface decides how it looks. */
export interface Kind {
  /**
   * How the keys work. With `typed`, they go to a text box. With `one`, the arrows choose an option, and a run of keys
   * names one option. With `several`, the arrows only move, and a run of keys names any number of options.
   */
  input: "typed" | "one" | "several";
  /** The answer is consent: only Enter gives it, and it is never delegated or recommended. */
  consent?: true;
  /** The answer is masked, and is not shared with the other surfaces before it is sent. */
  local?: true;
  /** The order of the choices is the answer. */
  ordered?: true;
  /** Consecutive questions of this kind with the same labels are shown as one list. */
  listed?: true;
  /** For each choice, the runs of keys that choose it besides its digit. In lower case. */
  words?: string[][];
  /** What the user chooses among, without Other. */
  choices(question: Question): Option[];
  offersOther(question: Question): boolean;
  blank(question: Question): Draft;
  /** The draft after a digit, Space or a click on that row. */
  pick(question: Question, draft: Draft, row: number): Draft;
  isComplete(draft: Draft): boolean;
  /** Returns the draft in the form that it takes when the user completes the question. */
  settle(question: Question, draft: Draft): Draft;
  /** Whether a user could have made this choice. The caller has checked that its rows exist and are distinct. */
  accepts(choice: Choice): boolean;
  /**
   * The text after the arrow in an answered question's result line. `file` is the path of the file that holds a `local`
   * answer.
   */
  resultText(question: Question, draft: Draft, file?: string): string;
}

export const BLANK: Draft = { state: "open", selected: [], other: false, text: "", note: "", images: [] };
