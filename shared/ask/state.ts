import type { AskDrafts, Offer } from "./draft.ts";
import type { Span } from "./lists.ts";
import type { Question } from "./question.ts";
import type { Revisions } from "./schema.ts";

/** All that a surface needs to start on an ask, or to catch up with it. */
export interface AskState extends AskDrafts {
  questions: Question[];
  review: boolean;
  /** The questions that are shown together, a row each. */
  lists: Span[];
  revisions: Revisions;
  /** Set until the first edit, if drafts were restored: the question to open at, or null for the first open one. */
  restored?: { step: number | null };
  offers: Offer[];
}
