// A question's `default` and `recommended`. A hint that cannot become a badge stays in `rest`, to be shown.
import type { Option } from "../ask/question.ts";
import { unwrap } from "./containers.ts";
import { QUESTION_KEYS as KEYS } from "./keys.ts";
import { withoutSuffix } from "./options.ts";
import { asId, asLine, type Fields, isFiller, isTrue, takeFlag } from "./values.ts";

const HINT_KEYS = [...KEYS.default, ...KEYS.recommended];

function normal(name: unknown): string {
  return withoutSuffix(typeof name === "boolean" ? asId(name) : asLine(name)).toLowerCase();
}

function namesOf(option: Option): string[] {
  return [option.label, option.value].map(normal).filter(Boolean);
}

/** Badges the options that the hints name by label or value, alone, in an array or with commas between. */
export function takeRecommended(rest: Fields, options: Option[], path: string): Option[] {
  const keys = HINT_KEYS.filter((key) => !isFiller(rest[key]));
  if (keys.length === 0) return options;
  const known = new Set(options.flatMap(namesOf));
  const named = new Set<string>();
  for (const key of keys) {
    const hint = rest[key];
    const inner = unwrap(hint, path);
    // A label can look like JSON.
    const items = inner !== hint && known.has(normal(hint)) ? [hint] : [inner].flat();
    const given = [...new Set(items)].filter((item) => !isFiller(item));
    const names = given
      .map(normal)
      .flatMap((name) => (known.has(name) || !name.includes(",") ? name : [...new Set(name.split(","))].map(normal)));
    for (const name of names) if (known.has(name)) named.add(name);
    // A number is a position, and tools disagree on where those start.
    if (names.every((name) => known.has(name)) || given.every((item) => typeof item === "number")) delete rest[key];
  }
  return options.map((option) =>
    namesOf(option).some((name) => named.has(name)) ? { ...option, recommended: true } : option,
  );
}

/** `yes`, `no` or nothing. `pair` is the confirm's own Yes and No, if it has them. */
export function takeConfirmDefault(rest: Fields, pair: Option[]): string {
  const marked = pair.find((option) => option.recommended)?.label;
  const hint = [marked, ...HINT_KEYS.map((key) => rest[key])].find((value) => value === true || asLine(value));
  takeFlag(rest, HINT_KEYS);
  if (isTrue(hint)) return "yes";
  return /^(no|false)$/i.test(asLine(hint)) ? "no" : "";
}
