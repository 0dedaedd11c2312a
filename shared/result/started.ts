// The message for a review that the user started. The model has asked nothing, so it must say what was reviewed.
import type { Outcome } from "../ask/ending.ts";
import type { Question, Questionnaire } from "../ask/question.ts";
import { nameOfChanges } from "../ask/started.ts";
import { excerpt } from "../text/excerpt.ts";
import { type Details, formatResult, type Result, withHeading } from "./result.ts";

function subjectOf({ file, changes, context = "" }: Questionnaire): string {
  if (changes) return nameOfChanges(changes);
  if (file) return `the file ${JSON.stringify(excerpt(file, 200))}`;
  // The agent may have said more since, so this cannot be called its last message.
  return `your message that starts with ${JSON.stringify(excerpt(context, 80))}`;
}

const labelOf = ({ header }: Question): string => `${header}:`;

/** The comments on a message are then the whole reply, so the model must not be told that the user skipped replying. */
function repliesInComments({ questions: [question] }: Questionnaire, { drafts: [draft], comments }: Outcome): boolean {
  const isBlank = draft?.state === "skipped" && !draft.note.trim() && draft.images.length === 0;
  return question?.sendsEmpty === "with a comment" && isBlank && Boolean(comments?.length);
}

export function formatStartedReview(questionnaire: Questionnaire, outcome: Outcome): Result {
  const heading = `Review from the user, of ${subjectOf(questionnaire)}.`;
  const result = formatResult(questionnaire.questions, outcome, labelOf);
  const details: Details = { ...result.details, startedByUser: true, ...(outcome.fileChanged && { isOutdated: true }) };
  const comments = formatResult([], { ...outcome, status: "answered", message: undefined });
  if (outcome.message === undefined)
    return withHeading(heading, { ...(repliesInComments(questionnaire, outcome) ? comments : result), details });
  // The usual text of Reply instead speaks of a cancelled question, and tells the model to ask it again.
  const reply = `Nothing was approved. The user wrote: ${JSON.stringify(outcome.message)}`;
  return withHeading(`${heading}\n${reply}`, { ...comments, details });
}
