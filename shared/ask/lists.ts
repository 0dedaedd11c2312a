// Four or more questions in a row with the same labels are shown as one list.
import { kindOf } from "../kinds/index.ts";
import { hasPreviews, type Question } from "./question.ts";

/** The indexes of the questions on one screen. Several are a list. */
export interface Span {
  first: number;
  last: number;
}

const MIN_ROWS = 4;
const MAX_LABELS = 5;

/** Equal for the rows of one list, which the same `when` shows and hides together. */
function listKey(question: Question): string | undefined {
  const fits = kindOf(question).listed && question.options.length <= MAX_LABELS && !hasPreviews(question);
  return fits ? JSON.stringify([question.when, question.options.map(({ label }) => label)]) : undefined;
}

/** The lists are looked up for every row at every key, and an ask's questions never change. */
const known = new WeakMap<Question[], Span[]>();

export function findLists(questions: Question[]): Span[] {
  const cached = known.get(questions);
  if (cached) return cached;
  const keys = questions.map(listKey);
  let first = 0;
  const lists = keys.flatMap((key, last) => {
    if (key !== keys[last - 1]) first = last;
    return key && key !== keys[last + 1] && last - first + 1 >= MIN_ROWS ? { first, last } : [];
  });
  known.set(questions, lists);
  return lists;
}
