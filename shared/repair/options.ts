import type { Option } from "../ask/question.ts";
import { LIMITS } from "../limits.ts";
import { unwrap } from "./containers.ts";
import { decodeLetters } from "./escapes.ts";
import { OPTION_KEYS as KEYS, QUESTION_KEYS } from "./keys.ts";
import { leftovers, withLeftovers } from "./leftovers.ts";
import { isWordedAsOther } from "./other.ts";
import { optionItems } from "./split.ts";
import {
  ArgumentError,
  asId,
  asLine,
  asMarkdown,
  type Fields,
  filled,
  firstText,
  isFields,
  isFiller,
  plainName,
  take,
  takeFlag,
} from "./values.ts";

const SHAPE = 'Send each option as {"label":"…","description":"…"}.';
const RECOMMENDED_SUFFIX = "(recommended)";
const OTHER_TYPES = /^(?:other|freeform|freetext)$/;

export function withoutSuffix(label: string): string {
  const size = RECOMMENDED_SUFFIX.length;
  let rest = label;
  while (rest.length > size && rest.slice(-size).toLowerCase() === RECOMMENDED_SUFFIX) {
    rest = rest.slice(0, -size).trimEnd();
  }
  // What is left is read as a label would be, since a second repair will do that.
  return rest === label ? label : asLine(rest) || label;
}

function fieldsOf(item: unknown, path: string): unknown {
  const inner = unwrap(item, path);
  if (typeof item !== "string") return typeof inner === "object" ? inner : { label: asId(inner) };
  if (isFields(inner) && firstText(inner, KEYS.label, asLine)) return inner;
  if (inner === item && /^\s*\{\s*"label"/.test(item))
    throw new ArgumentError(`${path} is not complete JSON. ${SHAPE}`);
  // `[1, 2]` or `{"strict": true}` can be the very thing to choose.
  return { label: item };
}

interface Candidate {
  option: Option;
  flaggedOther: boolean;
  takesText: boolean;
}

function readOption(item: unknown, path: string, escaped: boolean): Candidate | undefined {
  const fields = fieldsOf(item, path);
  if (isFiller(fields)) return undefined;
  const rest = isFields(fields) ? { ...fields } : {};
  const flaggedOther = takeFlag(rest, KEYS.other) || OTHER_TYPES.test(plainName(rest.type));
  const value = firstText(rest, KEYS.value, asId);
  const line = take(rest, KEYS.label, asLine) || (flaggedOther ? "Other" : "");
  if (!line) throw new ArgumentError(`${path} has no readable label. ${SHAPE}`);
  take(rest, KEYS.value, asId);

  const given = (escaped && asLine(decodeLetters(line))) || line;
  const label = withoutSuffix(given);
  const recommended = takeFlag(rest, KEYS.recommended) || label !== given;
  const takesText = takeFlag(rest, KEYS.takesText);
  const description = take(rest, KEYS.description, asMarkdown);
  const preview = take(rest, KEYS.preview, asMarkdown);
  const extras = leftovers(rest, [label, description, preview]);
  const lines = extras.filter(({ role }) => role !== "block");
  const blocks = extras.filter(({ role }) => role === "block");
  const details = {
    description: asMarkdown(withLeftovers(description, lines)),
    preview: asMarkdown(withLeftovers(preview, blocks)),
  };
  return { option: { label, ...filled({ ...details, value, recommended }) }, flaggedOther, takesText };
}

export interface OptionList {
  options: Option[];
  /** Set if the model offered an Other of its own: what that said beyond being Other. */
  otherTexts?: string[];
  /** Set if there were only empty objects: options whose labels were lost on the way. */
  error?: ArgumentError;
}

function separateOther(candidates: Candidate[]): OptionList {
  // A flag on several options says that each takes text, not that each is Other.
  const trustsFlag = candidates.filter(({ flaggedOther }) => flaggedOther).length === 1;
  const list: OptionList = { options: [] };
  for (const { option, flaggedOther, takesText } of candidates) {
    const worded = isWordedAsOther(option, takesText || flaggedOther);
    if (option.preview || !(worded || (flaggedOther && trustsFlag))) {
      list.options.push(option);
      continue;
    }
    const text = [worded ? "" : option.label, option.description].filter(Boolean).join(": ");
    list.otherTexts = [...(list.otherTexts ?? []), ...(text ? [text] : [])];
  }
  return list;
}

/**
 * Takes a question's options out of `rest`. `prefix` is the question's path, with its dot, and `escaped` says that
 * the question's text was escaped twice.
 */
export function takeOptions(rest: Fields, prefix: string, escaped = false): OptionList {
  const distinct = new Map<string, Candidate>();
  const tooMany = (path: string): ArgumentError =>
    new ArgumentError(`${path} has more than ${LIMITS.options} options. Offer fewer, or ask for text.`);
  let error: ArgumentError | undefined;
  for (const key of QUESTION_KEYS.options) {
    const path = `${prefix}${key}`;
    const seen = new Set<string | undefined>();
    optionItems(rest[key], path).forEach((item, index) => {
      // Repeats are not limited in number, so they must cost next to nothing.
      const json = JSON.stringify(item);
      if (seen.has(json)) return;
      seen.add(json);
      const candidate = readOption(item, `${path}[${index}]`, escaped);
      if (!candidate) {
        const lost = isFields(item) && Object.keys(item).length === 0 && item !== rest[key];
        if (lost) error ??= new ArgumentError(`${path} has no readable label. ${SHAPE}`);
        return;
      }
      const { option } = candidate;
      const identity = JSON.stringify([option.label, option.description, option.preview, option.value]);
      distinct.set(identity, { ...candidate, option: { ...distinct.get(identity)?.option, ...option } });
      // Twice the limit leaves room for the model's own Others, which do not count.
      if (distinct.size > LIMITS.options * 2) throw tooMany(path);
    });
    delete rest[key];
  }
  const list = separateOther([...distinct.values()]);
  if (list.options.length > LIMITS.options) throw tooMany(`${prefix}options`);
  return { ...list, error: list.options.length === 0 ? error : undefined };
}
