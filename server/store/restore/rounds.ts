// Finds the version of each document that the user last reviewed, and what has become of their comments on it.

import { type Document, documentsOf, hasDocument, isLong, viewedId } from "../../../shared/ask/documents.ts";
import type { Questionnaire } from "../../../shared/ask/question.ts";
import { isSameFile, pairFiles } from "../../../shared/diff/file-changes.ts";
import { compareLines } from "../../../shared/diff/lines.ts";
import { filesIn } from "../../../shared/diff/model.ts";
import type { EarlierComment, Round } from "../../../shared/diff/round.ts";
import { likeness, wordsOf } from "../../../shared/diff/words.ts";
import type { SavedState, StoredAsk } from "../format.ts";
import { createFollower } from "./follow.ts";

/** A context is compared with those of this many asks, and by this much of its start. */
const RECENT_CONTEXTS = 10;
const SAMPLE_CHARS = 30_000;

/** Any two texts in one language share many words, so runs of three are compared. */
function phrasesOf(text: string): string[] {
  const words = wordsOf(text.slice(0, SAMPLE_CHARS)).filter((word) => /[\p{L}\p{N}]/u.test(word));
  return words.map((_, at) => words.slice(at, at + 3).join(" "));
}

/** The user sent something about it. */
const isReviewed = ({ state: { ended } }: StoredAsk): boolean =>
  ended?.status === "answered" || ended?.replied === true || ended?.held === true;

/** An ask that timed out with nobody there is not a review. */
const wasSeen = ({ state }: StoredAsk): boolean =>
  state.step !== undefined || state.ended?.status === "cancelled" || Object.keys(state.revisions).length > 0;

function documentIn(ask: StoredAsk, source: Document["source"]): Document | undefined {
  const { context, file, fileText, rounds } = ask.documents();
  return documentsOf(source === "file" ? { file, fileText, rounds } : { context, rounds })[0];
}

function roundOf(ask: StoredAsk, before: Document, document: Document, isLatest: boolean): Round {
  const { source } = document;
  const { held, comments = [] } = ask.state.ended ?? {};
  const sent = comments.filter((comment) => comment.source === source);
  // A held answer sent nothing, so the comments of the round before it still wait.
  const earlier: EarlierComment[] = held
    ? (before.round?.comments ?? [])
    : sent.map((comment) => ({ comment, changed: false, quote: comment.quote }));
  const { follow } = createFollower(before, document);
  const hunks = compareLines(before.text.split("\n"), document.text.split("\n"));
  return {
    source,
    earlierText: before.saved === document.saved ? "" : before.saved,
    hunks,
    comments: earlier.map(({ comment, changed, quote }) => {
      const now = follow(comment);
      return { comment: { ...now.passage, text: comment.text }, changed: changed || now.changed, quote };
    }),
    ...(held && isLatest && source === "file" && { held }),
  };
}

function stillViewed({ state }: StoredAsk, before: Document, document: Document): string[] {
  return [...pairFiles(filesIn(before.parts), filesIn(document.parts))].flatMap(([file, old]) =>
    state.viewed[viewedId(before, old)] && isSameFile(old, file) ? viewedId(document, file) : [],
  );
}

/** `earlier` holds the session's asks, newest first. `path` is the absolute path of the new ask's file. */
export function findRounds(
  earlier: StoredAsk[],
  next: Questionnaire,
  path: string | undefined,
): { rounds: Round[]; viewed: SavedState["viewed"] } {
  const rounds: Round[] = [];
  const viewed: SavedState["viewed"] = {};
  for (const document of earlier.length > 0 && hasDocument(next) ? documentsOf(next) : []) {
    const { source } = document;
    const phrases = source === "context" ? phrasesOf(document.text) : [];
    const versions =
      source === "file"
        ? earlier.filter(({ state }) => path !== undefined && state.path === path)
        : earlier
            .slice(0, RECENT_CONTEXTS)
            .filter((ask) => likeness(phrases, phrasesOf(ask.documents().context ?? "")) >= 0.5);
    const [latest, reviewed] = [versions[0], versions.find(isReviewed) ?? versions.find(wasSeen)];
    const last = latest && documentIn(latest, source);
    for (const id of latest && last ? stillViewed(latest, last, document) : []) viewed[id] = true;
    const before = reviewed === latest ? last : reviewed && documentIn(reviewed, source);
    const round = reviewed && before && roundOf(reviewed, before, document, reviewed === latest);
    // A few lines that the model repeats above its questions are not worth "Nothing changed".
    if (round && (isLong(document) || round.hunks.length + round.comments.length > 0)) rounds.push(round);
  }
  return { rounds, viewed };
}
