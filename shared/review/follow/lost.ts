// Recognises a passage that an earlier round had lost, when the model brings it back.
import { TELLING_LETTERS } from "../changes/align/pairing.ts";
import { type Comparison, weightOfWords } from "./comparison.ts";
import { edgeOf, type Reading, runsSpelled, type Step, type Word } from "./reading.ts";
import type { Lost } from "./schema.ts";

const CONTEXT_WORDS = 6;
/** A search gives up after it has compared this many words. */
const MAX_COMPARED_WORDS = 50_000;

type Surroundings = Pick<Lost, "before" | "after" | "parent" | "base">;

function surroundingsOf(reading: Reading, words: Word[]): Surroundings {
  const beside = (step: Step): string => reading.spell(reading.walk(edgeOf(words, step), step, CONTEXT_WORDS));
  const { unit, row } = edgeOf(words, -1);
  return {
    before: beside(-1),
    after: beside(1),
    parent: reading.units[unit]?.parent?.key ?? "",
    base: reading.bases?.[row],
  };
}

/** Each place at which the text has these words. Only the units that hold the longest of them are read. */
function occurrencesOf(reading: Reading, sought: string): Word[][] {
  const wanted = sought.split(" ").map((word) => word.slice(word.indexOf("\t") + 1));
  const longest = wanted.reduce((best, word) => (word.length > best.length ? word : best));
  const before = wanted.indexOf(longest);
  const found: Word[][] = [];
  let compared = 0;
  for (const [unit, { key }] of reading.units.entries()) {
    for (const word of longest && key.includes(longest) ? reading.wordsIn(unit) : []) {
      if (word.text !== longest) continue;
      compared += wanted.length;
      if (compared > MAX_COMPARED_WORDS) return [];
      const around = [
        ...reading.walk(word, -1, before).reverse(),
        word,
        ...reading.walk(word, 1, wanted.length - before - 1),
      ];
      found.push(...runsSpelled(reading, around, sought));
    }
  }
  return found;
}

/** What to remember of a passage that the old text has and the new one lacks. `atComment` are its first words. */
export function rememberLost(old: Reading, words: Word[], atComment: string): Omit<Lost, "changed"> {
  const lastSeen = old.spell(words);
  const wasUnique = occurrencesOf(old, lastSeen).length === 1;
  return { sought: [...new Set([lastSeen, atComment])], ...surroundingsOf(old, words), wasUnique };
}

/** The passage's words in the new text. Empty unless new words read the same and stand where it stood. */
export function findLost({ old, next, oldOf }: Comparison, lost: Omit<Lost, "changed">): Word[] {
  function isNew({ unit }: Word): boolean {
    const earlier = old.units[oldOf[unit] ?? -1];
    return !earlier || earlier.key !== next.units[unit]?.key || old.numbers[earlier.row] === 0;
  }

  const parentIsGone = lost.parent !== "" && !next.units.some(({ key }) => key === lost.parent);
  const all = lost.sought.flatMap((sought) => occurrencesOf(next, sought));
  const candidates = all.flatMap((words) => {
    const { before, after, parent, base } = surroundingsOf(next, words);
    const isElsewhere =
      Math.abs((base ?? 0) - (lost.base ?? base ?? 0)) > 1 || !(parent === lost.parent || parentIsGone);
    const agreeing = Number(before === lost.before) + Number(after === lost.after);
    const isTelling = all.length === 1 && lost.wasUnique && weightOfWords(words) >= TELLING_LETTERS / 2;
    const wanted = isTelling ? 0 : lost.wasUnique ? 1 : 2;
    return isElsewhere || !words.some(isNew) || agreeing < wanted ? [] : { words, agreeing };
  });
  const [best, second] = candidates.sort((a, b) => b.agreeing - a.agreeing);
  return best && best.agreeing !== second?.agreeing ? best.words : [];
}
