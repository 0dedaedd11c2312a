// The model's list of questions, in which some items are filler or only to be read.

import type { Question } from "../ask/question.ts";
import { LIMITS } from "../limits.ts";
import { unwrap } from "./containers.ts";
import { QUESTION_KEYS } from "./keys.ts";
import { isInfo, questionContext, readInfo, readQuestion } from "./question.ts";
import { ArgumentError, asId, type Fields, filled, firstText, isFields, isFiller } from "./values.ts";

export const NOTHING_TO_ASK =
  "questions has only info items, so there is nothing to answer. Put their text in context and add a question, " +
  "or say it in your reply.";

function questionFields(item: unknown, path: string): Fields {
  const inner = unwrap(item, path);
  if (isFields(inner)) return inner;
  if (typeof inner === "string" && !/^\s*(?:\[\s*)?\{\s*"/.test(inner)) return { question: inner };
  const fault = typeof inner === "string" ? "is not complete JSON" : "is not a question";
  throw new ArgumentError(`${path} ${fault}. Send an object such as {"question":"Which one?"}.`);
}

/**
 * The question's number in the model's list. Repair removes info and filler items, so a repaired question carries its
 * old number in `listedAs`. Numbers only rise, so no two questions share a number.
 */
function positionOf(fields: Fields, index: number, previous: number): number {
  const kept = Number(firstText(fields, QUESTION_KEYS.listedAs, asId));
  return Math.max(previous + 1, index + 1, Number.isInteger(kept) && kept <= LIMITS.questions ? kept : 0);
}

function withContext(question: Question, pieces: (string | undefined)[]): Question {
  return pieces.length > 1 ? { ...question, ...filled({ context: questionContext(pieces) }) } : question;
}

/** An info item joins the context of the next question, or of the last if none follows. */
export function readList(items: unknown[]): Question[] {
  if (items.length > LIMITS.questions) {
    throw new ArgumentError(
      `questions has ${items.length} items; the limit is ${LIMITS.questions}. Ask in several calls.`,
    );
  }
  const questions: Question[] = [];
  let infos: string[] = [];
  let position = 0;
  items.forEach((item, index) => {
    if (!isFields(item) && isFiller(item)) return;
    const path = `questions[${index}]`;
    const fields = questionFields(item, path);
    if (isInfo(fields)) {
      infos.push(readInfo(fields));
      return;
    }
    const question = readQuestion(fields, `${path}.`, questions);
    position = positionOf(fields, index, position);
    const listedAs = position === questions.length + 1 ? undefined : position;
    questions.push({ ...withContext(question, [...infos, question.context]), ...filled({ listedAs }) });
    infos = [];
  });
  const last = questions.pop();
  if (!last) throw new ArgumentError(NOTHING_TO_ASK);
  return [...questions, withContext(last, [last.context, ...infos])];
}
