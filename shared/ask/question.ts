// The questions of one ask. The code above this folder takes all that it needs about questions from here.
import type { Question } from "../kinds/question.ts";
import type { Documents } from "../review/review.ts";
import type { Reply } from "../review/schema.ts";

export * from "../kinds/question.ts";

export interface Questionnaire extends Omit<Documents, "rounds" | "looseReplies"> {
  questions: Question[];
  /** The model's answers to comments of the user's. */
  replies?: Reply[];
  /** Milliseconds for the whole batch. */
  timeout?: number;
}
