// Finds what is the same in two versions of an ask: its questions and their options.
import { type Question, titleOf } from "../../../shared/ask/question.ts";
import { choicesOf } from "../../../shared/kinds/index.ts";

const labelsOf = (question: Question): string[] => question.options.map(({ label }) => label);

function inCommon(a: string[], b: string[]): number {
  const others = new Set(b);
  return [...new Set(a)].filter((item) => others.has(item)).length;
}

/** How alike two questions are by one measure. 0 is no match. */
type Likeness = (old: Question, next: Question) => number;

const byKey =
  (keyOf: (question: Question) => string | undefined): Likeness =>
  (old, next) =>
    Number(keyOf(old) !== undefined && keyOf(old) === keyOf(next));

/** For each new question, the index of the old one that it continues. With `loosely`, a reworded one is found by its id, header or labels. */
export function matchQuestions(olds: Question[], nexts: Question[], loosely: boolean): (number | undefined)[] {
  const matches: (number | undefined)[] = nexts.map(() => undefined);
  function free(): number[] {
    const taken = new Set(matches);
    return [...olds.keys()].filter((index) => !taken.has(index));
  }

  // Equal texts pair up in their order. Text comes before id, since a model renumbers its ids when it adds a question.
  for (const textOf of [(question: Question) => question.question, titleOf]) {
    const unpaired = free().map((index) => ({ index, text: olds[index] && textOf(olds[index]) }));
    nexts.forEach((next, step) => {
      const text = textOf(next);
      const at = matches[step] === undefined ? unpaired.findIndex((old) => old.text === text) : -1;
      if (at >= 0) matches[step] = unpaired.splice(at, 1)[0]?.index;
    });
  }
  if (!loosely) return matches;

  // Labels that several questions have, as the rows of a list do, say nothing about which question it is.
  const labelSets = olds.map((old) => String(labelsOf(old)));
  const distinct = new Set(
    olds.filter(
      (_, index) => labelSets.indexOf(labelSets[index] ?? "") === labelSets.lastIndexOf(labelSets[index] ?? ""),
    ),
  );
  const byLabels: Likeness = (old, next) => {
    const shared = inCommon(
      labelsOf(old).filter((label) => !/^(yes|no)$/i.test(label)),
      labelsOf(next),
    );
    // One label of many, such as "None", can be chance.
    return distinct.has(old) && 2 * shared >= Math.min(old.options.length, next.options.length) ? shared : 0;
  };

  for (const likeness of [byKey(({ id }) => id), byKey(({ header }) => header), byLabels]) {
    const pairs = free().flatMap((index) =>
      nexts.flatMap((next, step) => {
        const score = olds[index] && matches[step] === undefined ? likeness(olds[index], next) : 0;
        return score > 0 ? { index, step, score } : [];
      }),
    );
    // A pair counts only if each of its questions is more like the other than like any third.
    const bestOf = (side: "index" | "step"): Map<number, { score: number; ties: number }> => {
      const best = new Map<number, { score: number; ties: number }>();
      for (const pair of pairs) {
        const known = best.get(pair[side]);
        if (!known || pair.score > known.score) best.set(pair[side], { score: pair.score, ties: 0 });
        else if (pair.score === known.score) known.ties++;
      }
      return best;
    };
    const [forOld, forNext] = [bestOf("index"), bestOf("step")];
    for (const { index, step, score } of pairs)
      if ([forOld.get(index), forNext.get(step)].every((best) => best?.score === score && best.ties === 0))
        matches[step] = index;
  }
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
