import type { Span } from "./lists.ts";
import type { Merged } from "./merge.ts";
import type { Question } from "./question.ts";

/** All that a surface needs to start on an ask, or to catch up with it. */
export interface AskState extends Merged {
  questions: Question[];
  hasRecap: boolean;
  /** The questions that are shown together, a row each. */
  lists: Span[];
  /** By question index, an earlier answer that is shown but not filled in, such as an approval. */
  earlierAnswers: Record<number, string>;
  /** Set until the first edit, if anything came back: the question to open at, and the line that says what came back. */
  restored?: { step: number; summary: string };
}
