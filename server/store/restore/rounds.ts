// Finds, among a session's earlier asks, the version of each document that the user last reviewed.
import { likeness, wordsOf } from "../../../shared/review/changes/words.ts";
import { nextRound, stillViewed, threadsFrom } from "../../../shared/review/follow/next-round.ts";
import { type Documents, hasDocument, isLong, type Review, reviewsOf } from "../../../shared/review/review.ts";
import type { SavedRound, Viewed } from "../../../shared/review/schema.ts";
import type { StoredAsk } from "../format.ts";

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

/** An ask that timed out with nobody there was not seen. */
const wasSeen = ({ state }: StoredAsk): boolean =>
  state.step !== undefined || state.ended?.status === "cancelled" || Object.keys(state.revisions).length > 0;

/** The asks that showed the same subject: the same file, or a context that is mostly the same. */
function asksAbout({ subject, version }: Review, earlier: StoredAsk[], path: string | undefined): StoredAsk[] {
  if (subject.source === "file") return earlier.filter(({ state }) => path !== undefined && state.path === path);
  const phrases = phrasesOf(version.saved);
  return earlier
    .slice(0, RECENT_CONTEXTS)
    .filter((ask) => likeness(phrases, phrasesOf(ask.documents().context ?? "")) >= 0.5);
}

/** The review that an earlier ask had of the same source. The ask's other document is not parsed. */
function reviewIn(ask: StoredAsk, { subject }: Review): Review | undefined {
  const { context, file, fileText, rounds } = ask.documents();
  return reviewsOf(subject.source === "file" ? { file, fileText, rounds } : { context, rounds })[0];
}

/** `earlier` holds the session's asks, newest first. `path` is the absolute path of the new ask's file. */
export function findRounds(
  earlier: StoredAsk[],
  next: Documents,
  path: string | undefined,
): { rounds: SavedRound[]; viewed: Viewed } {
  const rounds: SavedRound[] = [];
  const viewed: Viewed = {};
  for (const review of earlier.length > 0 && hasDocument(next) ? reviewsOf(next) : []) {
    const asks = asksAbout(review, earlier, path);
    const [latest] = asks;
    const last = latest && reviewIn(latest, review);
    if (latest && last) Object.assign(viewed, stillViewed(last, latest.state.viewed, review));

    const reviewed = asks.find(isReviewed) ?? asks.find(wasSeen);
    const before = reviewed === latest ? last : reviewed && reviewIn(reviewed, review);
    if (!reviewed || !before) continue;
    const { held, comments = {} } = reviewed.state.ended ?? {};
    // A held answer sent nothing, so the threads of the round before it still wait.
    const round = nextRound(before, held ? before.threads : threadsFrom(comments, before), review);
    if (held && reviewed === latest && review.subject.source === "file") round.held = true;
    // A few lines that the model repeats above its questions are not worth "Nothing changed".
    if (isLong(review) || round.hunks.length + round.threads.length > 0) rounds.push(round);
  }
  return { rounds, viewed };
}
