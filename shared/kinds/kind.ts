import type { Option, Question } from "../ask/question.ts";
import type { Choice, Draft } from "../ask/schema.ts";

/** All that differs between kinds of question, while they are answered, apart from how they look. */
export interface Kind {
  /**
   * How the keys work. `typed`: a text box. `one`: arrows choose, and a run names one option.
   * `several`: arrows only move, and a run names any number.
   */
  input: "typed" | "one" | "several";
  /** The answer is consent: only Enter gives it, and it is never delegated or recommended. */
  consent?: true;
  /** The answer stays on the surface where it is typed until it is sent, and is masked there. */
  local?: true;
  /** The order of the choices is the answer. */
  ordered?: true;
  /** Several in a row with the same labels are shown as one list. */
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
  /** The draft as it is committed. */
  settle(question: Question, draft: Draft): Draft;
  /** Whether a user could have made this choice, given that it names each row once and all of them exist. */
  accepts(choice: Choice): boolean;
  /** What follows the arrow in the result line of an answered question. `file` holds a `local` answer. */
  resultText(question: Question, draft: Draft, file?: string): string;
}

export const BLANK: Draft = { state: "open", selected: [], other: false, text: "", note: "", images: [] };
