// Follows a comment's passage from one version of a review to the next.
import { changeOf } from "../changes/pair-files.ts";
import { cleanPlace } from "../comments.ts";
import type { DiffFile } from "../diff.ts";
import { placeAt, placeOfFile, placeOfRows } from "../pointing.ts";
import type { Review } from "../review.ts";
import type { Place, Side, Thread } from "../schema.ts";
import { languageOfText } from "../version.ts";
import type { Comparison } from "./comparison.ts";
import { digestOf } from "./digest.ts";
import { createComparer } from "./excerpts.ts";
import { createFileFinder, type Files } from "./files.ts";
import { createFileFollower, type FileFollower } from "./in-file.ts";
import { type Found, followInText, lineNear, type Missing, passageAt, refindInText } from "./in-text.ts";
import { createReading } from "./reading.ts";
import type { Passage } from "./schema.ts";
import { type Range, textOf } from "./texts.ts";
import { type Syntax, syntaxOf } from "./units.ts";

/** All that following reads and writes of a thread. The place is `gone` if the thread is to be listed above. */
export type Tracked = Pick<Thread, "place" | "passage" | "changed"> & { suggestion?: string };

export const rangeOf = ({ line = 1, lastLine = line }: Place): Range => [line, lastLine];

function syntaxOfText({ subject, version }: Review): Syntax {
  const language = languageOfText(version);
  return version.parts || !language || language === "markdown" ? "prose" : syntaxOf(subject.name);
}

function spelled(text: string, syntax: Syntax): string {
  const reading = createReading(textOf([{ line: 1, text }]), syntax);
  return reading.spell(reading.wordsOn(0, Infinity));
}

/** The passage of a comment on text that was already removed. It has changed if that text comes back. */
function passageOfRemoved({ quote }: Place, syntax: Syntax): Passage {
  return { words: "", lost: { sought: [spelled(quote, syntax)], wasUnique: true, changed: false } };
}

/** A thread's passage. At its first round, `atComment` reads that from the version on which the user commented. */
function passageOf(
  { place, passage, changed, suggestion }: Tracked,
  syntax: Syntax,
  atComment: () => Passage,
): Passage {
  if (!passage && place.gone) return passageOfRemoved(place, syntax);
  if (!passage) return { ...atComment(), ...(suggestion && { suggested: spelled(suggestion, syntax) }) };
  // If the user has answered since the passage was deleted, a later round is compared with its absence.
  return passage.lost?.changed && !changed ? { ...passage, words: "", lost: { ...passage.lost, changed } } : passage;
}

function asLost({ changed: hadChanged }: Tracked, place: Place, passage: Passage, missing?: Missing): Tracked {
  const changed = hadChanged || missing?.why === "deleted";
  const lost = missing ? { ...missing.lost, changed } : passage.lost;
  return { place: cleanPlace({ ...place, gone: true }), passage: { ...passage, lost }, changed };
}

/** Whether a repository's file has the same two texts in both versions, which its ids tell without reading them. */
function hasSameTexts({ old, next }: Files): boolean {
  return old?.entry !== undefined && old.index === next?.index;
}

/** Gives the function that takes a thread from `before` to `review`. It reads only the files that it is asked about. */
export function createFollower(before: Review, review: Review): (tracked: Tracked) => Tracked {
  const { source } = review.subject;
  const filesOf = createFileFinder(before.version, review.version);
  const fileFollowers = new Map<DiffFile | undefined, Map<DiffFile | undefined, FileFollower>>();
  let compareOwnText: ((lines: Range) => Comparison) | undefined;

  function inOwnText(tracked: Tracked): Tracked {
    const { place, changed } = tracked;
    const syntax = syntaxOfText(review);
    if (before.version.text === review.version.text && before.subject.source === source) return tracked;
    compareOwnText ??= createComparer(
      [textOf(before.version.files[0].text), textOf(review.version.files[0].text)],
      [syntaxOfText(before), syntax],
    );
    const lines = rangeOf(place);
    const ownText = compareOwnText(lines);
    const passage = passageOf(tracked, syntax, () => passageAt(ownText.old, lines, place.quote, syntax === "prose"));
    const result = place.gone ? refindInText(ownText, passage) : followInText(ownText, lines, passage);
    if (!result || "why" in result)
      return asLost(tracked, { source, line: lineNear(ownText, lines[0]), quote: place.quote }, passage, result);
    const isChanged = result.words !== passage.words;
    // A surface quotes a block as it is rendered. That quote is kept for as long as it is true.
    const isRendered = place.quote !== placeAt(before, { from: lines[0], to: lines[1] }).quote;
    const kept = isRendered && !changed && !place.gone ? place.quote : undefined;
    const quote = isChanged ? undefined : (passage.selected ?? kept);
    const [from, to] = result.lines;
    return { place: placeAt(review, { from, to, quote }), passage: result.passage, changed: isChanged };
  }

  function onWholeFile({ place, passage }: Tracked, { old, next }: Files): Tracked {
    const wordsOf = (file: DiffFile | undefined): string => (file ? digestOf(changeOf(file)) : "");
    const words = passage?.words ?? wordsOf(old);
    const now = next ? placeOfFile(review, next) : cleanPlace({ ...place, source, gone: true });
    return { place: now, passage: { words }, changed: wordsOf(next) !== words };
  }

  function followerOf({ old, next }: Files): FileFollower {
    const byNext = fileFollowers.get(old) ?? new Map<DiffFile | undefined, FileFollower>();
    const follower = byNext.get(next) ?? createFileFollower(old, next);
    fileFollowers.set(old, byNext.set(next, follower));
    return follower;
  }

  function placeIn(file: DiffFile, side: Side, lines: Found["lines"], quote?: string): Place {
    return placeOfRows(
      review,
      file,
      side,
      lines.map((line) => ({ [side]: line })),
      quote,
    );
  }

  function inFile(tracked: Tracked, side: Side, files: Files): Tracked {
    const { place } = tracked;
    const { old, next } = files;
    const lines = rangeOf(place);
    // A thread that is listed above goes by its file's present name, under which the next round looks for it.
    const listed = {
      ...place,
      source,
      ...(next && { path: next.path, occurrence: placeOfFile(review, next).occurrence }),
    };
    if (place.gone && (!next || hasSameTexts(files))) return { ...tracked, place: cleanPlace(listed) };
    if (next && hasSameTexts(files)) return { ...tracked, place: placeIn(next, side, lines, place.quote) };
    const follower = followerOf(files);
    const syntax = syntaxOf((next ?? old)?.path ?? "");
    const passage = passageOf(tracked, syntax, () => follower.passageAt(side, lines, place.quote));
    const result = place.gone ? follower.refind(lines, passage) : follower.follow(side, lines, passage);
    if (!result || "why" in result) return asLost(tracked, listed, passage, result);
    if (!next) return asLost(tracked, listed, passage);
    const hasSameWords = result.words === passage.words;
    const quote = hasSameWords && result.lines[0] === result.lines[1] ? passage.selected : undefined;
    const isChanged = !hasSameWords || result.removed !== (passage.removed ?? 0);
    return { place: placeIn(next, result.side, result.lines, quote), passage: result.passage, changed: isChanged };
  }

  return (tracked) => {
    const { place } = tracked;
    if (place.path === undefined) return inOwnText(tracked);
    const files = filesOf(place);
    return place.side ? inFile(tracked, place.side, files) : onWholeFile(tracked, files);
  };
}
