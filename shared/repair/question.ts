import type { Option, Question, QuestionType } from "../ask/question.ts";
import { isBlank } from "../text/excerpt.ts";
import { markHidden } from "../text/hidden.ts";
import { withPlainLineEnds } from "../text/line-ends.ts";
import { INFO_TYPES, QUESTION_KEYS as KEYS, TYPES } from "./keys.ts";
import { leftovers, paragraphs, withLeftovers } from "./leftovers.ts";
import { takeOptions } from "./options.ts";
import { takeConfirmDefault, takeRecommended } from "./recommend.ts";
import {
  ArgumentError,
  asId,
  asLine,
  asText,
  asTitled,
  asVerbatim,
  type Fields,
  filled,
  firstText,
  isFiller,
  plainName,
  take,
  takeFlag,
} from "./values.ts";
import { takeWhen } from "./when.ts";

/** A longer placeholder would be cut off by its box. */
const MAX_PLACEHOLDER = 80;

/** The options in the order Yes, No, if they say no more than that. */
function asYesNo(options: Option[]): Option[] | undefined {
  const pair = [/^yes$/i, /^no$/i].flatMap((name) => options.find((option) => name.test(option.label)) ?? []);
  return pair.length === 2 && options.length === 2 ? pair : undefined;
}

/** Every type that the fields name, best first. */
function takeTypes(rest: Fields): QuestionType[] {
  return KEYS.type.flatMap((key) => {
    const type = TYPES.get(plainName(rest[key]).replace(/[^a-z]/g, ""));
    if (type) delete rest[key];
    return type ?? [];
  });
}

/** Real options outrank the declared type, so that none is dropped. */
function typeOf(declared: QuestionType | undefined, multiple: boolean, options: Option[]): QuestionType {
  if (declared === "confirm" && (options.length === 0 || asYesNo(options))) return "confirm";
  if (options.length === 0) return "text";
  if (declared === "rank") return "rank";
  return multiple ? "multiselect" : "select";
}

/** Any sign of a secret counts, whatever type stands beside it. */
function takeSecret(rest: Fields, types: QuestionType[]): boolean {
  return takeFlag(rest, KEYS.secret) || types.includes("secret") || plainName(rest.format) === "password";
}

/** A prefill is sent back as the answer, so it keeps its spaces and its escapes. */
function asPrefill(value: unknown): string {
  const text = asText(value);
  return isBlank(text) ? "" : text;
}

/** The fields whose meaning depends on the type. */
function takeChoices(
  rest: Fields,
  type: QuestionType,
  options: Option[],
  prefix: string,
): Pick<Question, "options" | "default"> {
  if (type === "secret") return { options: [] };
  if (type === "text") return { options: [], ...filled({ default: take(rest, KEYS.default, asPrefill) }) };
  if (type !== "confirm") return { options: takeRecommended(rest, options, `${prefix}default`) };
  const pair = asYesNo(options) ?? [];
  return {
    options: pair.some((option) => option.description || option.preview) ? pair : [],
    ...filled({ default: takeConfirmDefault(rest, pair) }),
  };
}

/** Form libraries call a question's id its `name`. */
function dropName(rest: Fields): void {
  if (typeof rest.name === "string" && /^[a-z][\w.-]*$/.test(rest.name)) delete rest.name;
}

/** Joins the pieces of a question's own context. No comment or round refers to it, so it gets its marks at once. */
export function questionContext(pieces: (string | undefined)[]): string {
  // Joining may decode escapes. It must see the marks, as a second repair will, and what it decodes needs marks too.
  const marked = pieces.map((piece) => piece && markHidden(withPlainLineEnds(piece)));
  return markHidden(paragraphs(marked));
}

/** `prefix` is the question's path with its dot, and empty for a question at the top level. */
export function readQuestion(fields: Fields, prefix: string, earlier: Question[] = []): Question {
  const rest = { ...fields };
  const header = take(rest, KEYS.header, asLine);
  const question = take(rest, KEYS.question, asTitled) || asTitled(header);
  if (!question) throw new ArgumentError(`${prefix}question is blank. Put the text of the question there.`);

  const types = takeTypes(rest);
  const [declared] = types;
  const escaped = firstText(fields, KEYS.question, asText).includes("\\u") && !question.includes("\\u");
  const { options, otherTexts, error } = takeOptions(rest, prefix, escaped);
  const secret = takeSecret(rest, types) && declared !== "confirm";
  if (error && !secret && declared !== "text" && declared !== "confirm") throw error;
  // As a choice, it would take the secret in its Other box, in clear.
  if (secret && options.length > 0) {
    throw new ArgumentError(
      `${prefix}options cannot go with a secret. Ask for the choice and the secret in two questions.`,
    );
  }

  const multiple = takeFlag(rest, KEYS.multiple) || types.includes("multiselect");
  const type = secret ? "secret" : typeOf(declared, multiple, options);
  const when = takeWhen(rest, earlier, prefix);
  const choices = takeChoices(rest, type, options, prefix);
  const allowCustom = takeFlag(rest, KEYS.allowCustom) || otherTexts !== undefined;
  const id = take(rest, KEYS.id, asId);
  dropName(rest);

  const fitsBox = (text: string): boolean => text.length <= MAX_PLACEHOLDER && asLine(text) === text;
  const placeholder = take(rest, KEYS.placeholder, asLine) || otherTexts?.find(fitsBox);
  const aboutOther = (otherTexts ?? []).filter((text) => text !== placeholder).map((text) => `**Other:** ${text}`);
  const given = take(rest, KEYS.context, asVerbatim);
  const context = questionContext([withLeftovers(given, leftovers(rest, [question, header, given])), ...aboutOther]);
  return {
    question,
    type,
    ...filled({ id, header, context, placeholder }),
    ...choices,
    ...filled({ allow_custom: (type === "confirm" || type === "rank") && allowCustom, when }),
  };
}

/** An item that is there to be read. With options it is a question, whatever its type says. */
export function isInfo(fields: Fields): boolean {
  return INFO_TYPES.has(plainName(fields.type)) && KEYS.options.every((key) => isFiller(fields[key]));
}

/** All that an info item says, as markdown. */
export function readInfo(fields: Fields): string {
  const rest = { ...fields };
  take(rest, KEYS.id, asId);
  dropName(rest);
  const header = take(rest, KEYS.header, asLine);
  const text = take(rest, KEYS.question, asVerbatim);
  const context = take(rest, KEYS.context, asVerbatim);
  const known = paragraphs([header && header !== text ? `**${header}**` : "", text, context]);
  return withLeftovers(known, leftovers(rest, [header, text, context]));
}
