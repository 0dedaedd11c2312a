import type { Option, Question, QuestionType } from "../question.ts";
import { KEYS, TYPES } from "./aliases.ts";
import { readOptions, recommend } from "./options.ts";
import {
  asLine,
  asMarkdown,
  asText,
  type Fields,
  filled,
  firstText,
  isFields,
  isTrue,
  Refusal,
  unwrap,
} from "./values.ts";

export function questionText(fields: Fields): string {
  return firstText(fields, KEYS.question, (value) => asText(value).trim());
}

/** Reads one item of `questions` as an object. */
export function questionFields(item: unknown, path: string): Fields {
  const inner = unwrap(item, path);
  if (isFields(inner)) return inner;
  if (typeof inner === "string" && !/^\s*\[?\s*\{\s*"/.test(inner)) return { question: inner };
  const fault = typeof inner === "string" ? "is not complete JSON" : "is not a question";
  throw new Refusal(`${path} ${fault}. Send an object such as {"question":"Which one?"}.`);
}

/** The options in the order Yes, No, if they say no more than that. */
function asYesNo(options: Option[]): Option[] | undefined {
  const pair = [/^yes$/i, /^no$/i].flatMap((name) => options.find((option) => name.test(option.label)) ?? []);
  return pair.length === 2 && options.length === 2 ? pair : undefined;
}

function confirmDefault(fields: Fields, pair: Option[]): string {
  const marked = pair.find((option) => option.recommended)?.label;
  const hint = [marked, fields.default, fields.recommended].find((value) => value === true || asLine(value));
  if (isTrue(hint)) return "yes";
  return /^(no|false)$/i.test(asLine(hint)) ? "no" : "";
}

/** Real options outrank the declared type, so that none is dropped. */
function typeOf(fields: Fields, declared: QuestionType | undefined, options: Option[]): QuestionType {
  if (declared === "confirm" && (options.length === 0 || asYesNo(options))) return "confirm";
  if (options.length === 0) return "text";
  return declared === "multiselect" || KEYS.multiple.some((key) => isTrue(fields[key])) ? "multiselect" : "select";
}

/** `prefix` is the question's path with its dot, and empty for a question at the top level. */
export function readQuestion(fields: Fields, prefix: string): Question {
  const header = firstText(fields, KEYS.header, asLine);
  const question = questionText(fields) || header;
  if (!question) throw new Refusal(`${prefix}question is blank. Put the text of the question there.`);

  const declared = TYPES.get(
    asLine(fields.type)
      .toLowerCase()
      .replace(/[^a-z]/g, ""),
  );
  const { options, hadOther, refusal } = readOptions(fields, prefix);
  if (refusal && declared !== "text" && declared !== "confirm") throw refusal;

  const type = typeOf(fields, declared, options);
  const common = {
    question,
    type,
    ...filled({
      id: asLine(fields.id),
      header,
      context: asMarkdown(fields.context),
      placeholder: asLine(fields.placeholder),
    }),
  };
  if (type === "text") {
    const prefill = asText(fields.default);
    return { ...common, options: [], ...filled({ default: prefill.trim() && prefill }) };
  }
  if (type !== "confirm") {
    return { ...common, options: recommend(options, [fields.default, fields.recommended], `${prefix}default`) };
  }
  const pair = asYesNo(options) ?? [];
  return {
    ...common,
    options: pair.some((option) => option.description || option.preview) ? pair : [],
    ...filled({
      default: confirmDefault(fields, pair),
      allow_custom: hadOther || KEYS.allowCustom.some((key) => isTrue(fields[key])),
    }),
  };
}
