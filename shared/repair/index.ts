import type { Option, Question, Questionnaire } from "../ask/question.ts";
import { LIMITS } from "../limits.ts";
import type { Reply } from "../review/schema.ts";
import { asList, checkDepth, unwrap } from "./containers.ts";
import { ASK_KEYS as KEYS, QUESTION_KEYS } from "./keys.ts";
import { leftovers, paragraphs, withLeftovers } from "./leftovers.ts";
import { NOTHING_TO_ASK, readList } from "./list.ts";
import { takeOptions } from "./options.ts";
import { isInfo, readQuestion } from "./question.ts";
import { takeReplies } from "./replies.ts";
import {
  ArgumentError,
  asLine,
  asTitled,
  asVerbatim,
  type Fields,
  filled,
  firstText,
  isFields,
  isFiller,
  take,
  takeFlag,
} from "./values.ts";

const EXAMPLE = 'Example: {"questions":[{"question":"Which one?","options":[{"label":"A"},{"label":"B"}]}]}';

const REPLIES_NEED_AN_ASK = "Replies are shown with an ask, so ask about the same document again. ";

/** Shorter timeouts are filler that a model put in a field it did not need. */
const MIN_TIMEOUT_MS = 1000;

function checkSize(value: unknown): void {
  const json = JSON.stringify(value) ?? "";
  const limit = LIMITS.argumentBytes;
  if (json.length > limit || (json.length * 3 > limit && new TextEncoder().encode(json).length > limit)) {
    throw new ArgumentError("The arguments are over 2 MB. Shorten context and the previews, or send fewer questions.");
  }
}

function isFilePath(text: string): boolean {
  if (/[?\n]/.test(text)) return false;
  const rooted = /^(?:\.{0,2}[\\/]|~[\\/]|[a-z]:[\\/]|file:)/i.test(text);
  const named = /\.[a-z]\w{1,4}$/i.test(text);
  return /\s/.test(text) ? named && (rooted || /^\S*[\\/]/.test(text)) : rooted || named;
}

/**
 * A top-level question or option list beside `questions` must be a repeat, or the user would miss it. Takes both out
 * of `rest`, and returns what the repeated options add.
 */
function takeRepeats(rest: Fields, questions: Question[]): string[] {
  const text = take(rest, ["question"], asTitled);
  if (text && !questions.some((question) => question.question === text)) {
    throw new ArgumentError("question differs from questions. Put every question in questions and leave question out.");
  }
  const { options, otherTexts = [] } = takeOptions(rest, "");
  const asked = options.length > 0 ? questions.flatMap((question) => question.options) : [];
  const labels = new Set(asked.map((option) => option.label));
  if (options.some((option) => !labels.has(option.label))) {
    throw new ArgumentError("options stands beside questions. Move it into its question, as questions[0].options.");
  }
  const detailsOf = ({ description, preview }: Option): string[] =>
    [description, preview].flatMap((part) => part ?? []);
  const shown = new Set(asked.flatMap(detailsOf));
  const added = options.flatMap((option) => {
    const details = detailsOf(option).filter((part) => !shown.has(part));
    return details.length > 0 ? [`**${option.label}:**`, ...details] : [];
  });
  return [...added, ...otherTexts.map((other) => `**Other:** ${other}`)];
}

function takeItems(rest: Fields): unknown[] | undefined {
  const [plural] = KEYS.questions;
  const key = isFiller(rest[plural]) && typeof rest.question === "object" ? "question" : plural;
  const given = rest[key];
  delete rest[key];
  if (typeof given === "string" && isFilePath(given.trim())) {
    throw new ArgumentError(`questions must be an inline array, not a file path. ${EXAMPLE}`);
  }
  return given === undefined || given === null ? undefined : asList(given, "questions");
}

/** Whether the call is itself a question. With only a `description`, it is an ask whose questions are missing. */
function isQuestion({ description: _, ...fields }: Fields): boolean {
  return firstText(fields, [...QUESTION_KEYS.question, ...QUESTION_KEYS.header], asLine) !== "";
}

/** Reads the call, which is a list of questions or itself one question. */
function readAsk(rest: Fields): Pick<Questionnaire, "questions" | "context"> & { replies: Reply[] } {
  const context = take(rest, KEYS.context, asVerbatim);
  const items = takeItems(rest)?.map((item) => (isFields(item) ? { ...item } : item));
  const replies = [rest, ...(items ?? []).filter(isFields)].flatMap(takeReplies);
  if (!items || items.every(isFiller)) {
    if (isInfo(rest)) throw new ArgumentError(NOTHING_TO_ASK);
    if (isQuestion(rest)) return { questions: [readQuestion(rest, "")], context, replies };
    if (!items?.some(isFields)) {
      const problem = items ? "is empty; at least one is needed" : "is missing";
      throw new ArgumentError(`questions ${problem}. ${replies.length > 0 ? REPLIES_NEED_AN_ASK : ""}${EXAMPLE}`);
    }
  }
  const questions = readList(items);
  const added = takeRepeats(rest, questions);
  const shown = [context, ...questions.flatMap(({ question, header }) => [question, header])];
  return { questions, context: paragraphs([withLeftovers(context, leftovers(rest, shown)), ...added]), replies };
}

/** Git reads anything but our own three words, so a revision is left as it is. */
function takeChanges(rest: Fields): string | undefined {
  if (typeof rest.changes === "boolean") rest.changes = rest.changes ? "uncommitted" : "";
  const changes = take(rest, KEYS.changes, asLine);
  return changes && /^(?:uncommitted|staged|branch)$/i.test(changes) ? changes.toLowerCase() : changes;
}

/** Only a plain no stops the call from waiting. Null and blank text are filler. */
function takeWait(rest: Fields): { wait?: false } {
  const isGiven = (): boolean => KEYS.wait.some((key) => key in rest);
  const wasGiven = isGiven();
  const waits = takeFlag(rest, KEYS.wait);
  return wasGiven && !isGiven() && !waits ? { wait: false } : {};
}

/**
 * Turns whatever a model sent into valid questions, or throws an `ArgumentError` of under 500 characters.
 * All its text is kept, except what is meant for a program. Repairing the result again changes nothing.
 */
export function repairArguments(args: unknown): Questionnaire & { wait?: false } {
  checkDepth(args, "The call");
  checkSize(args);
  const inner = unwrap(args, "The call");
  const rest: Fields = isFields(inner) ? { ...inner } : { questions: inner };
  const timeout = Math.floor(Number(take(rest, KEYS.timeout, asLine)));
  const file = take(rest, KEYS.file, asLine);
  const changes = takeChanges(rest);
  if (file && changes) throw new ArgumentError("file and changes cannot be shown together. Ask about each in turn.");
  const wait = takeWait(rest);
  const { questions, context, replies } = readAsk(rest);
  const repaired = {
    questions,
    ...filled({ context, file, changes, timeout: Number.isFinite(timeout) && timeout >= MIN_TIMEOUT_MS ? timeout : 0 }),
    ...(replies.length > 0 && { replies }),
    ...wait,
  };
  checkSize(repaired);
  return repaired;
}
