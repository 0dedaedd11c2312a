// Whether a question of a new ask is about the same thing as a question of the last one. A wrong yes fills in an
// answer that the user never gave, while a wrong no only puts the answer in Unsent. So every doubt gives no.
import { bodyOf, type Question, titleOf } from "../../../shared/ask/question.ts";

/** Words that any question may have. */
const FILLER = new Set(
  `a an the this that these it its i we you me us my our your to of for in on at by with and or as is are be do does
  should shall would will can could may want like please what which who how where when use`.split(/\s+/),
);

/** A label made only of these words says what to do, and fits any finding, file or plan. */
const VERDICTS = new Set(
  `yes no not don't won't ok fix ignore skip later now yet defer keep leave approve reject accept decline revise proceed
  continue abort cancel stop allow deny delete remove drop apply dismiss discuss explain go ahead all none`.split(
    /\s+/,
  ),
);

const segmenter = new Intl.Segmenter("en", { granularity: "word" });
/** The start of a long text tells its subject, and segmenting all of it would be slow. */
const COMPARED_CHARS = 2000;

function wordsOf(text: string): string[] {
  const plain = text.slice(0, COMPARED_CHARS).toLowerCase().replaceAll("’", "'");
  const words = [...segmenter.segment(plain)].flatMap(({ segment, isWordLike }) => (isWordLike ? segment : []));
  return [...new Set(words)].filter((word) => !FILLER.has(word));
}

/** Whether one list of words is mostly the other, with some added. */
function areAlike(one: string[], other: string[]): boolean {
  const onlyInOne = one.filter((word) => !other.includes(word));
  const onlyInOther = other.filter((word) => !one.includes(word));
  // A number or a file's name that is swapped for another changes the subject, however much else stays.
  const hasName = (words: string[]): boolean => words.some((word) => /[\d._]/.test(word));
  if (hasName(onlyInOne) && hasName(onlyInOther)) return false;
  const shared = one.length - onlyInOne.length;
  const fewer = Math.min(one.length, other.length);
  const more = Math.max(one.length, other.length);
  return shared > 0 && shared >= 0.75 * fewer && shared >= 0.5 * more;
}

/** The parts of a question that tell it from the other questions of its ask. */
interface Traits {
  title: string[];
  /** The words of its further lines and of its context. */
  details: string[];
  labels: string[];
  /** Another question of the ask has the same first line. */
  sharesTitle: boolean;
}

/** Gives a test for whether only one question of the ask has a part. */
function uniqueAmong(partsByQuestion: string[][]): (part: string) => boolean {
  const counts = new Map<string, number>();
  for (const parts of partsByQuestion) {
    for (const part of new Set(parts)) counts.set(part, (counts.get(part) ?? 0) + 1);
  }
  return (part) => counts.get(part) === 1;
}

function labelsOf(question: Question): string[] {
  return question.options.map(({ label }) => label);
}

/** Gives the function that finds a question's traits. It finds them on demand, since most questions are unchanged. */
function traitsAmong(questions: Question[]): (question: Question) => Traits {
  const isOwnLabel = uniqueAmong(questions.map(labelsOf));
  const isOwnTitle = uniqueAmong(questions.map((question) => [titleOf(question)]));
  const isVerdict = (label: string): boolean =>
    /\p{L}{2}/u.test(label) && wordsOf(label).every((word) => VERDICTS.has(word));
  const known = new Map<Question, Traits>();
  return (question) => {
    const traits = known.get(question) ?? {
      title: wordsOf(titleOf(question)),
      details: wordsOf(`${bodyOf(question)}\n${question.context ?? ""}`),
      labels: labelsOf(question).filter((label) => isOwnLabel(label) && !isVerdict(label)),
      sharesTitle: !isOwnTitle(titleOf(question)),
    };
    known.set(question, traits);
    return traits;
  };
}

export interface Comparison {
  /** How many options of their own the two have in common. It is 0 unless those are at least half of the options. */
  sharedOptions(old: Question, next: Question): number;
  /** Given that their first lines are alike, whether the lines below are about the same thing too. */
  hasSameSubject(old: Question, next: Question): boolean;
  hasAlikeText(old: Question, next: Question): boolean;
}

export function createComparison(olds: Question[], nexts: Question[]): Comparison {
  const oldTraits = traitsAmong(olds);
  const nextTraits = traitsAmong(nexts);

  function sharedOptions(old: Question, next: Question): number {
    const nextLabels = new Set(nextTraits(next).labels);
    const shared = oldTraits(old).labels.filter((label) => nextLabels.has(label)).length;
    // One label of many can be chance.
    return 2 * shared >= Math.min(old.options.length, next.options.length) ? shared : 0;
  }

  function hasSameSubject(old: Question, next: Question): boolean {
    const before = oldTraits(old);
    const after = nextTraits(next);
    if (before.details.length === 0 || after.details.length === 0) return true;
    if (areAlike(before.details, after.details) || sharedOptions(old, next) > 0) return true;
    // Under a line such as "What about this finding?", with Fix and Ignore, only the details name the subject.
    const asksForVerdict = old.type === "confirm" || (old.options.length > 0 && before.labels.length === 0);
    return !asksForVerdict && !before.sharesTitle && !after.sharesTitle;
  }

  function hasAlikeText(old: Question, next: Question): boolean {
    return areAlike(oldTraits(old).title, nextTraits(next).title) && hasSameSubject(old, next);
  }

  return { sharedOptions, hasSameSubject, hasAlikeText };
}
