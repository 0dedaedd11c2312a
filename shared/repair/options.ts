import { LIMITS, type Option } from "../question.ts";
import { BARE_OTHER, KEYS, RECOMMENDED_SUFFIX } from "./aliases.ts";
import {
  asLine,
  asList,
  asMarkdown,
  type Fields,
  filled,
  firstText,
  isFields,
  isFiller,
  isTrue,
  Refusal,
  unwrap,
} from "./values.ts";

const SHAPE = 'Send each option as {"label":"…","description":"…"}.';

function withoutSuffix(label: string): string {
  const size = RECOMMENDED_SUFFIX.length;
  let rest = label;
  while (rest.length > size && rest.slice(-size).toLowerCase() === RECOMMENDED_SUFFIX) {
    rest = rest.slice(0, -size).trimEnd();
  }
  return rest;
}

function asLabel(value: unknown): string {
  return typeof value === "boolean" ? String(value) : asLine(value);
}

function fieldsOf(item: unknown, path: string): unknown {
  const inner = unwrap(item, path);
  if (typeof item !== "string") return typeof inner === "object" ? inner : { label: asLabel(inner) };
  if (isFields(inner) && firstText(inner, KEYS.label, asLine)) return inner;
  if (inner === item && /^\s*\{\s*"label"/.test(item)) throw new Refusal(`${path} is not complete JSON. ${SHAPE}`);
  // `[1, 2]` or `{"strict": true}` can be the very thing to choose.
  return { label: item };
}

function readOption(item: unknown, path: string): Option | undefined {
  const fields = fieldsOf(item, path);
  const given = isFields(fields) ? firstText(fields, KEYS.label, asLine) : "";
  if (!isFields(fields) || !given) {
    if (isFiller(fields)) return undefined;
    throw new Refusal(`${path} has no readable label. ${SHAPE}`);
  }
  const label = withoutSuffix(given);
  return {
    label,
    ...filled({
      description: asMarkdown(fields.description),
      preview: asMarkdown(fields.preview),
      value: asLabel(fields.value),
      recommended: label !== given || KEYS.recommended.some((key) => isTrue(fields[key])),
    }),
  };
}

export interface OptionList {
  options: Option[];
  /** The model offered an Other of its own. */
  hadOther: boolean;
  /** Set if there were only empty objects: options whose labels were lost on the way. */
  refusal?: Refusal;
}

/** Reads a question's options. `prefix` is the question's path, with its dot. */
export function readOptions(question: Fields, prefix: string): OptionList {
  const distinct = new Map<string, Option>();
  let hadOther = false;
  let refusal: Refusal | undefined;
  for (const key of KEYS.options) {
    const path = `${prefix}${key}`;
    const items = asList(question[key], path);
    items.forEach((item, index) => {
      const option = readOption(item, `${path}[${index}]`);
      if (!option) {
        const lost = isFields(item) && Object.keys(item).length === 0 && item !== question[key];
        if (lost) refusal ??= new Refusal(`${path} has no readable label. ${SHAPE}`);
      } else if (BARE_OTHER.test(option.label) && !option.description && !option.preview) {
        hadOther = true;
      } else {
        const identity = JSON.stringify([option.label, option.description, option.preview, option.value]);
        distinct.set(identity, { ...distinct.get(identity), ...option });
      }
      if (distinct.size > LIMITS.options) {
        throw new Refusal(`${path} has more than ${LIMITS.options} options. Offer fewer, or ask for text.`);
      }
    });
  }
  return { options: [...distinct.values()], hadOther, refusal: distinct.size === 0 ? refusal : undefined };
}

/** Badges the options that `hints` name by label or value, alone, in an array or with commas between. */
export function recommend(options: Option[], hints: unknown[], path: string): Option[] {
  const normal = (name: unknown): string => withoutSuffix(asLabel(name)).toLowerCase();
  const namesOf = (option: Option): string[] => [option.label, option.value].map(normal).filter(Boolean);
  const given = hints.flatMap((hint) => [hint, unwrap(hint, path)].flat()).filter((hint) => !isFiller(hint));
  if (given.length === 0) return options;
  const known = new Set(options.flatMap(namesOf));
  const names = new Set(given.map(normal).flatMap((name) => (known.has(name) ? name : name.split(",").map(normal))));
  return options.map((option) =>
    namesOf(option).some((name) => names.has(name)) ? { ...option, recommended: true } : option,
  );
}
