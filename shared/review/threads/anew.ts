// Whether a document is the next version of what the user reviewed, or other work that only has the same name.
import { pairFiles } from "../changes/pair-files.ts";
import { phrasesOf, sampledWords, sharedPart } from "../changes/phrases.ts";
import { likeness } from "../changes/words.ts";
import { type DiffFile, filesIn } from "../diff.ts";
import type { Stretch } from "../file.ts";
import type { Version } from "../version.ts";

/** Marks on a text with fewer words are easy to read, however much of it has changed. */
const FEW_WORDS = 12;
/** The share of the shorter text's phrases below which two texts have little in common. */
const LITTLE = 0.15;
const COMPARED_FILES = 50;

/** For documents that have no name to tie them together, such as two contexts. */
export function isMostlyTheSame(a: string, b: string): boolean {
  return likeness(phrasesOf(sampledWords(a)), phrasesOf(sampledWords(b))) >= 0.5;
}

function haveLittleInCommon(a: string, b: string): boolean {
  const texts = [sampledWords(a), sampledWords(b)];
  if (texts.every((words) => words.length < FEW_WORDS)) return false;
  const [first = [], second = []] = texts.map(phrasesOf);
  return sharedPart(new Set(first), new Set(second)) < LITTLE;
}

/** Lines such as a closing brace are in every change, and say nothing about it. */
function linesWithWords(stretches: Stretch[]): Set<string> {
  const lines = stretches.flatMap(({ text }) => text.split("\n"));
  return new Set(lines.map((line) => line.trim()).filter((line) => /[\p{L}\p{N}]/u.test(line)));
}

function changedLines({ text, oldText }: DiffFile): { added: string[]; removed: string[] } {
  const now = linesWithWords(text);
  const before = linesWithWords(oldText);
  return { added: [...now].filter((line) => !before.has(line)), removed: [...before].filter((line) => !now.has(line)) };
}

/** Whether both changes start from the same contents. Undefined unless git's hashes say. */
function hasSameBase(earlier: DiffFile, next: DiffFile): boolean | undefined {
  if (earlier.status === "added" || next.status === "added") return earlier.status === next.status;
  const [a, b] = [earlier, next].map(({ index }) => index?.split("..")[0]);
  return a && b ? a.startsWith(b) || b.startsWith(a) : undefined;
}

/** For a file whose base may have moved. False if its earlier change has been committed, so that `next` shows only what came after. */
function carriesOn(earlier: DiffFile, next: DiffFile): boolean {
  // After a rebase or a pull the base is another, but the same lines are still added and removed.
  const before = changedLines(earlier);
  const now = changedLines(next);
  const signed = ({ added, removed }: typeof now): Set<string> =>
    new Set([...added.map((line) => `+${line}`), ...removed.map((line) => `-${line}`)]);
  if (sharedPart(signed(before), signed(now)) >= 0.5) return true;
  if (hasSameBase(earlier, next) === false) return false;
  const base = linesWithWords(next.oldText);
  return !before.added.some((line) => base.has(line));
}

/** Reading a file's texts is slow, so if the base has moved under many files, the rest go the way of most of the first. */
function keptAmong(pairs: [next: DiffFile, earlier: DiffFile][]): Set<DiffFile> {
  const kept = new Set<DiffFile>();
  const verdicts: boolean[] = [];
  for (const [next, earlier] of pairs) {
    let isKept = hasSameBase(earlier, next) === true;
    if (!isKept && verdicts.length < COMPARED_FILES) {
      isKept = carriesOn(earlier, next);
      verdicts.push(isKept);
    } else if (!isKept) isKept = 2 * verdicts.filter(Boolean).length > verdicts.length;
    if (isKept) kept.add(earlier);
  }
  return kept;
}

export interface Continuity {
  /** `next` starts a new review. */
  isAnew: boolean;
  /** The files of `before` whose changes `next` still shows. A new review can have a few, if they were left uncommitted. */
  keptFiles: Set<DiffFile>;
}

export function continuityOf(before: Version, next: Version): Continuity {
  const earlier = filesIn(before.parts);
  const files = filesIn(next.parts);
  if (earlier.length === 0 || files.length === 0)
    return { isAnew: haveLittleInCommon(before.text, next.text), keptFiles: new Set() };
  const pairs = [...pairFiles(earlier, files)];
  const keptFiles = keptAmong(pairs);
  const hasBaseMoved = keptFiles.size < pairs.length || before.repository?.base !== next.repository?.base;
  return { isAnew: keptFiles.size === 0 || (hasBaseMoved && 2 * keptFiles.size <= earlier.length), keptFiles };
}
