// Finds what is the same in two versions of an ask: its questions and their options.
import { type Question, titleOf } from "../../../shared/ask/question.ts";
import { choicesOf } from "../../../shared/kinds/index.ts";
import { createComparison } from "./likeness.ts";

/** How alike two questions are by one measure. 0 is no match. */
type Measure = (old: Question, next: Question) => number;

/** For each new question, the index of the old question that it continues. */
type Matches = (number | undefined)[];

/** Pairs up the questions that are still unmatched, in their order. */
function pairInOrder(
  olds: Question[],
  nexts: Question[],
  matches: Matches,
  isSame: (old: Question, next: Question) => boolean,
): void {
  const taken = new Set(matches);
  nexts.forEach((next, step) => {
    if (matches[step] !== undefined) return;
    const index = olds.findIndex((old, at) => !taken.has(at) && isSame(old, next));
    if (index < 0) return;
    matches[step] = index;
    taken.add(index);
  });
}

/** Pairs two unmatched questions only if each is more like the other than like any third. */
function pairBest(olds: Question[], nexts: Question[], matches: Matches, measure: Measure): void {
  const taken = new Set(matches);
  const pairs = olds.flatMap((old, index) =>
    nexts.flatMap((next, step) => {
      const score = taken.has(index) || matches[step] !== undefined ? 0 : measure(old, next);
      return score > 0 ? { index, step, score } : [];
    }),
  );
  for (const pair of pairs) {
    const hasRival = pairs.some(
      (other) =>
        other !== pair && (other.index === pair.index || other.step === pair.step) && other.score >= pair.score,
    );
    if (!hasRival) matches[pair.step] = pair.index;
  }
}

/** With `loosely`, a reworded question is found too: by its own options, or by its id or header if it is still alike. */
export function matchQuestions(olds: Question[], nexts: Question[], loosely: boolean): Matches {
  const matches: Matches = nexts.map(() => undefined);
  const { sharedOptions, hasAlikeText, hasSameSubject } = createComparison(olds, nexts);

  // Text comes before id, since a model renumbers its ids when it adds a question.
  pairInOrder(olds, nexts, matches, (old, next) => old.question === next.question && old.context === next.context);
  const titles = new Map([...olds, ...nexts].map((question) => [question, titleOf(question)]));
  pairInOrder(olds, nexts, matches, (old, next) => titles.get(old) === titles.get(next) && hasSameSubject(old, next));
  if (!loosely) return matches;

  // A model reuses an id or a header for another question, so neither is enough alone.
  for (const key of ["id", "header"] as const) {
    pairBest(olds, nexts, matches, (old, next) => {
      const hasSameKey = old[key] !== undefined && old[key] === next[key];
      return Number(hasSameKey && (hasAlikeText(old, next) || sharedOptions(old, next) > 0));
    });
  }
  pairBest(olds, nexts, matches, sharedOptions);
  return matches;
}

/** The row of the new question that has the label of this old row. Equal labels pair up in their order. */
export function matchRow(old: Question, next: Question, row: number): number | undefined {
  const rowsOf = (question: Question): number[] =>
    choicesOf(question).flatMap(({ label }, at) => (label === choicesOf(old)[row]?.label ? at : []));
  return rowsOf(next)[rowsOf(old).indexOf(row)];
}

/** Whether the user would see no difference. */
export function isUnchanged(old: Question, next: Question): boolean {
  const shown = (question: Question): string => {
    const { type, options, header, context, allow_custom, when, verdict } = question;
    return JSON.stringify([
      question.question,
      type,
      options,
      header,
      context,
      question.default,
      allow_custom,
      when?.is,
      verdict,
    ]);
  };
  return shown(old) === shown(next);
}
