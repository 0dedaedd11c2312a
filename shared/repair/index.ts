import { LIMITS, type Question, type Questionnaire } from "../question.ts";
import { KEYS } from "./aliases.ts";
import { readOptions } from "./options.ts";
import { questionFields, questionText, readQuestion } from "./question.ts";
import {
  asLine,
  asList,
  asMarkdown,
  checkDepth,
  type Fields,
  filled,
  firstText,
  isFields,
  isFiller,
  Refusal,
  unwrap,
} from "./values.ts";

const EXAMPLE = 'Example: {"questions":[{"question":"Which one?","options":[{"label":"A"},{"label":"B"}]}]}';

/** Shorter timeouts are filler that a model put in a field it did not need. */
const MIN_TIMEOUT_MS = 1000;

function checkSize(value: unknown): void {
  const json = JSON.stringify(value) ?? "";
  const limit = LIMITS.argumentBytes;
  if (json.length > limit || (json.length * 3 > limit && new TextEncoder().encode(json).length > limit)) {
    throw new Refusal("The arguments are over 2 MB. Shorten context and the previews, or send fewer questions.");
  }
}

function isFilePath(text: string): boolean {
  if (/[?\n]/.test(text)) return false;
  const rooted = /^(?:\.{0,2}[\\/]|~[\\/]|[a-z]:[\\/]|file:)/i.test(text);
  const named = /\.[a-z]\w{1,4}$/i.test(text);
  return /\s/.test(text) ? named && (rooted || /^\S*[\\/]/.test(text)) : rooted || named;
}

/** A top-level question or option list beside `questions` must be a repeat, or the user would miss it. */
function checkRepeats(top: Fields, questions: Question[]): void {
  const text = questionText({ question: top.question });
  if (text && !questions.some((question) => question.question === text)) {
    throw new Refusal("question differs from questions. Put every question in questions and leave question out.");
  }
  const shown = new Set(questions.flatMap((question) => question.options.map((option) => option.label)));
  if (readOptions(top, "").options.some((option) => !shown.has(option.label))) {
    throw new Refusal("options stands beside questions. Move it into its question, as questions[0].options.");
  }
}

function readQuestions(top: Fields): Question[] {
  const given = isFiller(top.questions) && typeof top.question === "object" ? top.question : top.questions;
  if (typeof given === "string" && isFilePath(given.trim())) {
    throw new Refusal(`questions must be an inline array, not a file path. ${EXAMPLE}`);
  }
  const items = asList(given, "questions");
  if (items.every(isFiller)) {
    if (questionText(top) || firstText(top, KEYS.header, asLine)) return [readQuestion({ ...top, context: "" }, "")];
    if (!items.some(isFields)) {
      const fault = given === undefined || given === null ? "is missing" : "is empty; at least one is needed";
      throw new Refusal(`questions ${fault}. ${EXAMPLE}`);
    }
  }
  if (items.length > LIMITS.questions) {
    throw new Refusal(`questions has ${items.length} items; the limit is ${LIMITS.questions}. Ask in several calls.`);
  }
  const questions = items.flatMap((item, index) => {
    if (!isFields(item) && isFiller(item)) return [];
    const path = `questions[${index}]`;
    return readQuestion(questionFields(item, path), `${path}.`);
  });
  checkRepeats(top, questions);
  return questions;
}

/**
 * Turns whatever a model sent into valid questions, or throws a `Refusal` of under 500 characters.
 * Repairing the result again changes nothing.
 */
export function repairArguments(args: unknown): Questionnaire {
  checkDepth(args, "The call");
  checkSize(args);
  const inner = unwrap(args, "The call");
  const top = isFields(inner) ? inner : { questions: inner };
  const timeout = Math.floor(Number(asLine(top.timeout)));
  const repaired = {
    questions: readQuestions(top),
    ...filled({
      context: asMarkdown(top.context),
      timeout: Number.isFinite(timeout) && timeout >= MIN_TIMEOUT_MS ? timeout : 0,
    }),
  };
  checkSize(repaired);
  return repaired;
}
