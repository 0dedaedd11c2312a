// Finds what is the same in two versions of an ask: questions, options, and the passages that comments are on.
import { type Document, documentsOf } from "../../../shared/ask/documents.ts";
import { type Question, type Questionnaire, titleOf } from "../../../shared/ask/question.ts";
import type { Comment } from "../../../shared/ask/schema.ts";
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
    const { type, options, header, context, allow_custom, when } = question;
    return JSON.stringify([
      question.question,
      type,
      options,
      header,
      context,
      question.default,
      allow_custom,
      when?.is,
    ]);
  };
  return shown(old) === shown(next);
}

/** A quote is rendered text, and the document is its source, so only letters and digits are compared. */
const lettersOf = (text: string): string => text.replace(/\]\([^)\s]*\)/g, "").replace(/[^\p{L}\p{N}]+/gu, "");

/** Gives a function that lists the lines, from 1, on which a quote starts. */
function searchIn(text: string): (quote: string) => number[] {
  const lines = text.split("\n");
  const letters = lines.map(lettersOf);
  const whole = letters.join("");
  return (quote) => {
    const wanted = lettersOf(quote);
    if (!wanted) return lines.flatMap((line, index) => (quote.trim() && line.includes(quote.trim()) ? index + 1 : []));
    const found: number[] = [];
    let [line, end] = [0, 0];
    for (let at = whole.indexOf(wanted); at >= 0; at = whole.indexOf(wanted, end)) {
      while (end <= at) end += letters[line++]?.length ?? Number.POSITIVE_INFINITY;
      found.push(line);
    }
    return found;
  };
}

type Texts = Pick<Questionnaire, "context" | "file" | "fileText">;
export type Passage = Omit<Comment, "text">;

/** Gives a function that finds a passage of the old documents in the new ones. */
export function followPassages(old: Texts, next: Texts): (passage: Passage) => Passage | undefined {
  const searches = new Map<Document, ReturnType<typeof searchIn>>();
  const [olds, nexts] = [documentsOf(old), documentsOf(next)];

  function linesOf(document: Document | undefined, quote: string): number[] {
    if (!document) return [];
    if (!searches.has(document)) searches.set(document, searchIn(document.text));
    return searches.get(document)?.(quote) ?? [];
  }

  const nearest = (lines: number[], line: number): number | undefined =>
    lines.toSorted((a, b) => Math.abs(a - line) - Math.abs(b - line))[0];

  return ({ source, line, quote }) => {
    const before = olds.find((document) => document.source === source);
    const sameFirst = nexts.toSorted((a, b) => Number(b.source === source) - Number(a.source === source));
    for (const document of sameFirst) {
      if (document.text === before?.text) return { source: document.source, line, quote };
      const [was, now] = [linesOf(before, quote), linesOf(document, quote)];
      const own = nearest(was, line);
      // If the quote stands as often as before, it is the same occurrence by count. Otherwise it is the nearest.
      const found = own !== undefined && was.length === now.length ? now[was.indexOf(own)] : nearest(now, line);
      if (found !== undefined) return { source: document.source, line: found, quote };
    }
    return undefined;
  };
}
