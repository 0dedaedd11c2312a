// The message for an answer that comes after its call has ended.

import type { Outcome } from "../ask/ending.ts";
import { numberOf, type Question, type Questionnaire, titleOf } from "../ask/question.ts";
import { nameOfChanges } from "../ask/started.ts";
import { excerpt } from "../text/excerpt.ts";
import { formatResult, type Result, withHeading } from "./result.ts";

const quotedTitle = (question: Question): string => JSON.stringify(excerpt(titleOf(question), 300));

/** The model has moved on, so each question is repeated. A line such as `1 -> yes` could pass for another ask's result. */
function labelOf(question: Question, index: number): string {
  return `Question ${numberOf(question, index)}, ${quotedTitle(question)}:`;
}

function ageOf(askedAt: number): string {
  const minutes = Math.floor((Date.now() - askedAt) / 60_000);
  if (minutes < 1) return "under a minute";
  return minutes < 120 ? `${minutes} min` : `${Math.round(minutes / 60)} h`;
}

/** `askedAt` is by `Date.now()`. */
export function formatLateAnswer(
  { questions, file, changes }: Questionnaire,
  outcome: Outcome,
  askedAt: number,
): Result {
  const time = `${new Date(askedAt).toISOString().slice(0, 16).replace("T", " ")} UTC`;
  const subject = file ? JSON.stringify(excerpt(file, 200)) : changes && nameOfChanges(changes);
  const about = subject ? ` about ${subject}` : "";
  // Without answers, no later line would say which ask this is.
  const start = outcome.status !== "answered" && questions[0] ? `, starting with ${quotedTitle(questions[0])}` : "";
  const heading = `Late answer to what you asked the user${about} at ${time} (${ageOf(askedAt)} ago)${start}.`;
  return withHeading(heading, formatResult(questions, outcome, labelOf));
}
