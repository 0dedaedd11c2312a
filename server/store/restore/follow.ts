// Follows a comment's passage from one version of an ask's documents to the next.
import { cleanPassage, GAP, isOnFile } from "../../../shared/ask/comment.ts";
import { type Document, documentsOf, type Sources } from "../../../shared/ask/documents.ts";
import type { Passage } from "../../../shared/ask/schema.ts";
import { isSameFile, pairFiles } from "../../../shared/diff/file-changes.ts";
import { compareLines, followLine, touches } from "../../../shared/diff/lines.ts";
import { type DiffFile, fileAt, filesIn } from "../../../shared/diff/model.ts";
import { lineAfter, passageIn, passageOnFile } from "../../../shared/diff/passage.ts";
import { type Found, holdsExactly, lettersOf } from "./quotes.ts";
import { type Compared, type Comparison, replacementOf, type Scope, scopeOf } from "./scope.ts";

export interface Follower {
  /** Where the quote stands now, if it still does. */
  find(passage: Passage): Passage | undefined;
  /** Where the passage is now, or what has taken its place. */
  follow(passage: Passage): { passage: Passage; changed: boolean };
}

export function createFollower(before: Document | undefined, document: Document): Follower {
  const earlierOf = pairFiles(filesIn(before?.parts), filesIn(document.parts));
  const comparisons = new Map<DiffFile | undefined, Comparison>();

  /** `file` is undefined outside a diff's files, and `null` if the passage's file has left the diff. */
  function filesOf({ line, inDiff }: Passage): { old?: DiffFile; file?: DiffFile | null } {
    const old = fileAt(before?.parts, line);
    // A removed line of a renamed file goes by the old name.
    const path = old?.path ?? inDiff?.path;
    if (path === undefined) return {};
    const own = filesIn(document.parts).filter((file) => file.path === path || (!old && file.oldPath === path));
    return { old, file: own.find((file) => earlierOf.get(file) === old) ?? own[0] ?? null };
  }

  function compare(passage: Passage, oldFile?: DiffFile, file?: DiffFile): Compared {
    if (!comparisons.has(file)) {
      const [old, next] = [scopeOf(oldFile || !file ? before : undefined, oldFile), scopeOf(document, file)];
      comparisons.set(file, { old, next, hunks: compareLines(old.keys, next.keys) });
    }
    const { old, next, hunks } = comparisons.get(file) as Comparison;
    const [from, to] = [passage.line - old.first + 1, (passage.lastLine ?? passage.line) - old.first + 1];
    const [start, end] = [followLine(hunks, from), followLine(hunks, to)];
    const isUntouched = to <= old.lines.length && !hunks.some((hunk) => touches(hunk.old, from, to));
    const now: [number, number] = [
      typeof start === "number" ? start : start.next[0],
      typeof end === "number" ? end : end.next[1] - 1,
    ];
    return { old, next, hunks, from, to, now, isUntouched };
  }

  function at(passage: Passage, { first }: Scope, [from, to]: [number, number], quote?: string): Passage {
    const lines = { from: from + first - 1, to: to + first - 1 };
    // Outside a diff the quote is rendered text, which only a surface could make anew.
    if (quote !== undefined && !fileAt(document.parts, lines.from))
      return cleanPassage({ source: document.source, line: lines.from, lastLine: lines.to, quote });
    return passageIn(document, { ...lines, quote, side: passage.inDiff?.side });
  }

  /** A comment on text that is no longer there keeps its quote, and in a diff its path. */
  function asGone(passage: Passage, line: number): Passage {
    const { inDiff, quote } = passage;
    const file = inDiff && filesIn(document.parts).find(({ path }) => path === inDiff.path);
    return {
      source: document.source,
      line: inDiff ? (file?.line ?? lineAfter(document)) : line,
      inDiff,
      gone: true,
      quote,
    };
  }

  function find(passage: Passage): Passage | undefined {
    if (passage.gone) return asGone(passage, compare(passage).now[0]);
    const { old: oldFile, file } = filesOf(passage);
    if (file === null) return undefined;
    if (file && isOnFile(passage)) return passageOnFile(document, file);
    const { old, next, from, now, isUntouched } = compare(passage, oldFile, file);
    if (isUntouched) return at(passage, next, now, passage.quote);
    const nearest = (places: Found[], line: number): Found | undefined =>
      places.toSorted(([a], [b]) => Math.abs(a + 1 - line) - Math.abs(b + 1 - line))[0];
    const [was, is] = [old.search(passage.quote), next.search(passage.quote)];
    const own = nearest(was, from);
    // If the quote stands as often as before, it is the same occurrence by count. If the user's occurrence is gone, it is no other.
    const inPlace = is.filter(([line]) => now[0] <= line + 1 && line + 1 <= now[1]);
    const found =
      own && was.length === is.length ? is[was.indexOf(own)] : nearest(own ? inPlace : is, own ? now[0] : from);
    return found && at(passage, next, [found[0] + 1, found[1] + 1], passage.quote);
  }

  function follow(passage: Passage): ReturnType<Follower["follow"]> {
    if (passage.gone) {
      const { old, next, now } = compare(passage);
      const isBack = next.search(passage.quote).length > old.search(passage.quote).length;
      return { passage: asGone(passage, now[0]), changed: isBack };
    }
    const { old: oldFile, file } = filesOf(passage);
    if (file === null) return { passage: asGone(passage, 1), changed: true };
    if (file && isOnFile(passage))
      return { passage: passageOnFile(document, file), changed: !oldFile || !isSameFile(oldFile, file) };
    const compared = compare(passage, oldFile, file);
    const { old, next, from, to, isUntouched } = compared;
    const found = find(passage);
    if (found && isUntouched) return { passage: found, changed: false };
    const was = old.lines.slice(from - 1, to);
    if (found) {
      const range = [found.line - next.first, (found.lastLine ?? found.line) - next.first + 1] as const;
      const flowing = (keys: string[]): string => keys.join(" ").replace(/\s+/g, " ");
      // A few selected words have not changed if only the words beside them have.
      const isPart = !passage.quote.includes(GAP) && lettersOf(passage.quote) !== was.map(lettersOf).join("");
      const isSame =
        isPart && found.inDiff?.side === passage.inDiff?.side
          ? holdsExactly(next.lines.slice(...range), passage.quote)
          : flowing(old.keys.slice(from - 1, to)) === flowing(next.keys.slice(...range));
      return { passage: found, changed: !isSame };
    }
    const { line, isGone } = replacementOf(compared);
    return { passage: isGone ? asGone(passage, line) : at(passage, next, [line, line]), changed: true };
  }

  return { find, follow };
}

/** Gives a function that finds a passage of the old documents in the new ones. A plan may have moved between context and file. */
export function followPassages(old: Sources, next: Sources): (passage: Passage) => Passage | undefined {
  const followers = new Map<Passage["source"], Follower[]>();
  return (passage) => {
    const { source } = passage;
    if (!followers.has(source)) {
      const before = documentsOf(old).find((document) => document.source === source);
      const sameFirst = documentsOf(next).toSorted((a, b) => Number(b.source === source) - Number(a.source === source));
      followers.set(
        source,
        sameFirst.map((document) => createFollower(before, document)),
      );
    }
    for (const follower of followers.get(source) ?? []) {
      const found = follower.find(passage);
      if (found) return found;
    }
    return undefined;
  };
}
