// A question's `when`, put in one form: the earlier question's number, and its labels as they are shown.

import { numberOf, type Option, type Question, type When } from "../ask/question.ts";
import { choicesOf } from "../kinds/index.ts";
import { unwrap } from "./containers.ts";
import { WHEN_KEYS as KEYS } from "./keys.ts";
import { withoutSuffix } from "./options.ts";
import { asId, asLine, type Fields, firstText, isFields, plainName } from "./values.ts";

const SYNONYMS = new Map([
  ["true", "yes"],
  ["false", "no"],
]);

/** A number is a position before it is an id, since that is how a repaired `when` names its question. */
function findQuestion(when: Fields, earlier: Question[]): number {
  const name = firstText(when, KEYS.question, asId);
  const byId = earlier.findLastIndex(({ id }) => id === name);
  const byNumber = earlier.findIndex((question, index) => String(numberOf(question, index)) === name);
  const [best, other] = typeof when.question === "number" ? [byNumber, byId] : [byId, byNumber];
  return best < 0 ? other : best;
}

function optionsNamed(given: unknown, options: Option[]): Option[] {
  const name = typeof given === "boolean" ? asId(given) : asLine(given);
  const loose = withoutSuffix(name).toLowerCase();
  const named = (wanted: string | undefined): Option[] =>
    options.filter(({ label, value }) => wanted && [label.toLowerCase(), value?.toLowerCase()].includes(wanted));
  const readings = [options.filter(({ label }) => label === name), named(loose), named(SYNONYMS.get(loose))];
  return readings.find((found) => found.length > 0) ?? [];
}

const MEANS_IS = /^(?:|={1,3}|is|eq|equals?|equalto|in|oneof|anyof|contains|includes|has|selected)$/;
const OPERATORS = ["operator", "op", "condition", "comparison"];

/** Any other field, such as `not` or `operator: "notEquals"`, may reverse the condition or narrow it. */
function saysOnlyIs(when: Fields): boolean {
  const known: readonly string[] = [...KEYS.question, ...KEYS.is];
  return Object.entries(when).every(([key, value]) => {
    if (known.includes(key) || value === null || value === "") return true;
    return OPERATORS.includes(key) && typeof value === "string" && MEANS_IS.test(plainName(value));
  });
}

/** Undefined for one that cannot be read or can never hold. A condition in prose stays in `rest`, to be shown. */
export function takeWhen(rest: Fields, earlier: Question[], prefix: string): When | undefined {
  const when = rest.when === undefined ? undefined : unwrap(rest.when, `${prefix}when`);
  if (!isFields(when) || !KEYS.question.some((key) => key in when)) return undefined;
  delete rest.when;
  const index = findQuestion(when, earlier);
  const question = earlier[index];
  if (!question || !saysOnlyIs(when)) return undefined;
  const choices = choicesOf(question);
  const names = new Set(KEYS.is.flatMap((key) => when[key] ?? []));
  const named = new Set([...names].flatMap((name) => optionsNamed(name, choices)));
  const is = [...new Set(choices.filter((option) => named.has(option)).map(({ label }) => label))];
  return is.length > 0 ? { question: numberOf(question, index), is } : undefined;
}
