// Follows a comment's passage from one version to the next.
import { isSameFile, pairFiles } from "../changes/file-changes.ts";
import { compareLines, followLine, touches } from "../changes/lines.ts";
import { cleanPlace, GAP } from "../comments.ts";
import { type DiffFile, fileAt, filesIn } from "../diff.ts";
import { type Lines, linesOf } from "../places.ts";
import { placeAt, placeOfFile } from "../pointing.ts";
import type { LoadedText } from "../repository/repository.ts";
import { withTexts } from "../repository/with-texts.ts";
import { type Documents, type Review, reviewsOf } from "../review.ts";
import type { Place, Source } from "../schema.ts";
import type { Version } from "../version.ts";
import { type Found, holdsExactly, lettersOf } from "./quotes.ts";
import type { Passage } from "./schema.ts";
import { type Compared, type Comparison, replacementOf, type Scope, scopeOf } from "./scope.ts";

export interface Follower {
  /** Where the quote stands now, if it still does. */
  find(place: Place): Place | undefined;
  /** Where the passage is now, or what has taken its place. */
  follow(place: Place, passage?: Passage): Followed;
  /** For a document that opens as new: the passage is not looked for, but is remembered in case it comes back. */
  setAside(place: Place, passage?: Passage): Followed;
}

export interface Followed {
  place: Place;
  /** To be stored with the thread, and given to `follow` in the next round. */
  passage: Passage;
  /** False if the passage is gone, or it is not certain where it is. The place is then marked `gone`. */
  inPlace: boolean;
  /** Whether the passage's words differ from those at the comment. */
  changed: boolean;
}

const isWholeFile = ({ path, side }: Place): boolean => path !== undefined && !side;

/** Takes places in the version `before` to the version that `review` shows. Without `before`, only quotes can be found. */
export function createFollower(before: Version | undefined, review: Review): Follower {
  const { version } = review;
  const { source } = review.subject;
  const earlierOf = pairFiles(filesIn(before?.parts), filesIn(version.parts));
  const comparisons = new Map<DiffFile | undefined, Comparison>();

  function linesBefore(place: Place): Lines {
    const { line = 1, lastLine = line } = place;
    return before ? linesOf(place, before) : { line, lastLine };
  }

  /** `file` is undefined outside a diff's files, and `null` if the place's file has left the diff. */
  function filesOf(place: Place): { old?: DiffFile; file?: DiffFile | null } {
    const old = fileAt(before?.parts, linesBefore(place).line);
    // A removed line of a renamed file goes by the old name.
    const path = old?.path ?? place.path;
    if (path === undefined) return {};
    const own = filesIn(version.parts).filter((file) => file.path === path || (!old && file.oldPath === path));
    return { old, file: own.find((file) => earlierOf.get(file) === old) ?? own[0] ?? null };
  }

  function comparisonOf(oldFile?: DiffFile, file?: DiffFile): Comparison {
    const known = comparisons.get(file);
    if (known) return known;
    const isNewFile = file && !oldFile;
    const old = scopeOf(isNewFile ? undefined : before, oldFile);
    const next = scopeOf(version, file);
    const comparison = { old, next, hunks: compareLines(old.keys, next.keys) };
    comparisons.set(file, comparison);
    return comparison;
  }

  function compare(place: Place, oldFile?: DiffFile, file?: DiffFile): Compared {
    const { old, next, hunks } = comparisonOf(oldFile, file);
    const { line, lastLine } = linesBefore(place);
    const from = line - old.first + 1;
    const to = lastLine - old.first + 1;
    const start = followLine(hunks, from);
    const end = followLine(hunks, to);
    const isUntouched = to <= old.lines.length && !hunks.some((hunk) => touches(hunk.old, from, to));
    const now: [number, number] = [
      typeof start === "number" ? start : start.next[0],
      typeof end === "number" ? end : end.next[1] - 1,
    ];
    return { old, next, hunks, from, to, now, isUntouched };
  }

  /** The place of some lines of a scope, on the side that `place` is on. */
  function movedTo(place: Place, { first }: Scope, [from, to]: [number, number], quote?: string): Place {
    const lines = { from: from + first - 1, to: to + first - 1 };
    // Outside a diff the quote is rendered text, which only a surface could make anew.
    if (quote !== undefined && !fileAt(version.parts, lines.from))
      return cleanPlace({ source, line: lines.from, lastLine: lines.to, quote });
    return placeAt(review, { ...lines, quote, side: place.side });
  }

  /** A comment on text that is no longer there keeps its quote. In a changed file it keeps its whole place. */
  function asGone(place: Place, line: number): Place {
    const kept = place.path === undefined ? { line, quote: place.quote } : place;
    return cleanPlace({ ...kept, source, gone: true });
  }

  function find(place: Place): Place | undefined {
    if (place.gone) return asGone(place, compare(place).now[0]);
    const { old: oldFile, file } = filesOf(place);
    if (file === null) return undefined;
    if (file && isWholeFile(place)) return placeOfFile(review, file);
    const { old, next, from, now, isUntouched } = compare(place, oldFile, file);
    if (isUntouched) return movedTo(place, next, now, place.quote);
    const nearest = (places: Found[], line: number): Found | undefined =>
      places.toSorted(([a], [b]) => Math.abs(a + 1 - line) - Math.abs(b + 1 - line))[0];
    const inOld = old.search(place.quote);
    const inNext = next.search(place.quote);
    const own = nearest(inOld, from);
    let found: Found | undefined;
    if (!own) found = nearest(inNext, from);
    // If the quote stands as often as before, the user's occurrence is found by counting.
    else if (inOld.length === inNext.length) found = inNext[inOld.indexOf(own)];
    // Otherwise it must be in the lines that replaced it, since any other occurrence is another passage.
    else
      found = nearest(
        inNext.filter(([line]) => now[0] <= line + 1 && line + 1 <= now[1]),
        now[0],
      );
    return found && movedTo(place, next, [found[0] + 1, found[1] + 1], place.quote);
  }

  /** Whether a passage reads the same at `found`, although its lines are not as they were. */
  function readsTheSame(place: Place, found: Place, { old, next, from, to }: Compared): boolean {
    const { line, lastLine } = linesOf(found, version);
    const inOld = (lines: string[]): string[] => lines.slice(from - 1, to);
    const inNext = (lines: string[]): string[] => lines.slice(line - next.first, lastLine - next.first + 1);
    // A few selected words have not changed if only the words beside them have.
    const isPart = !place.quote.includes(GAP) && lettersOf(place.quote) !== inOld(old.lines).map(lettersOf).join("");
    if (isPart && found.side === place.side) return holdsExactly(inNext(next.lines), place.quote);
    const flowing = (keys: string[]): string => keys.join(" ").replace(/\s+/g, " ");
    return flowing(inOld(old.keys)) === flowing(inNext(next.keys));
  }

  function step(place: Place): Pick<Followed, "place" | "changed"> {
    if (place.gone) {
      const { old, next, now } = compare(place);
      const isBack = next.search(place.quote).length > old.search(place.quote).length;
      return { place: asGone(place, now[0]), changed: isBack };
    }
    const { old: oldFile, file } = filesOf(place);
    if (file === null) return { place: asGone(place, 1), changed: true };
    if (file && isWholeFile(place))
      return { place: placeOfFile(review, file), changed: !oldFile || !isSameFile(oldFile, file) };
    const compared = compare(place, oldFile, file);
    const found = find(place);
    if (found) return { place: found, changed: !compared.isUntouched && !readsTheSame(place, found, compared) };
    const { line, isGone } = replacementOf(compared);
    return { place: isGone ? asGone(place, line) : movedTo(place, compared.next, [line, line]), changed: true };
  }

  function follow(place: Place, passage: Passage = { words: place.quote }): Followed {
    const next = step(place);
    const changed = next.changed || next.place.quote !== passage.words;
    return { place: next.place, passage, inPlace: !next.place.gone, changed };
  }

  function setAside(place: Place, passage: Passage = { words: place.quote }): Followed {
    return { place: asGone(place, 1), passage, inPlace: false, changed: true };
  }

  return { find, follow, setAside };
}

/** Gives a function that finds a place of the old documents in the new ones. A plan may have moved between context and file. */
export function followPlaces(
  old: Documents,
  next: Documents,
  read?: (id: string) => LoadedText,
): (place: Place) => Place | undefined {
  const followers = new Map<Source, Follower[]>();
  return (place) => {
    const isOwn = ({ subject }: Review): boolean => subject.source === place.source;
    if (!followers.has(place.source)) {
      const whole = (version: Version): Version => (read ? withTexts(version, read) : version);
      const earlier = reviewsOf(old).find(isOwn);
      const before = earlier && whole(earlier.version);
      const ownFirst = reviewsOf(next).toSorted((a, b) => Number(isOwn(b)) - Number(isOwn(a)));
      followers.set(
        place.source,
        ownFirst.map((review) => createFollower(before, { ...review, version: whole(review.version) })),
      );
    }
    for (const follower of followers.get(place.source) ?? []) {
      const found = follower.find(place);
      if (found) return found;
    }
    return undefined;
  };
}
