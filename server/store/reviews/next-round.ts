// What a review brings from its last round to a new ask: its threads, its marks of change, and what the user has ticked.
import { nextRound, stillViewed } from "../../../shared/review/follow/next-round.ts";
import { loadableIds, type Repository } from "../../../shared/review/repository/repository.ts";
import { changesSince } from "../../../shared/review/repository/since.ts";
import { isLong, type Review } from "../../../shared/review/review.ts";
import type { Reply, Resolved, SavedRound, Thread, Viewed } from "../../../shared/review/schema.ts";
import { stepRound, withReplies } from "../../../shared/review/threads/round.ts";
import type { Version } from "../../../shared/review/version.ts";
import type { Store, StoredAsk } from "../format.ts";
import type { SessionAsks } from "./find.ts";
import { hasArrived, isReviewed, isUnsettled, roundIn, type StoredRound, threadsAfter, wasSeen } from "./rounds.ts";

export interface NextRound {
  /** The id of the review. Absent if a new one starts. */
  review?: string;
  /** Absent if there is nothing to mark and no thread. */
  round?: SavedRound;
  /** For changes: the texts that the user last reviewed where those differ, so that the new ask alone can show both. */
  earlierTexts?: Map<string, Buffer>;
  viewed: Viewed;
  resolved: Resolved;
  /** These three are as in an ask's state. */
  number: number;
  lastRound?: string;
  unsettled: string[];
}

export interface Sources {
  session: SessionAsks;
  store: Pick<Store, "takeNumbers">;
}

/** The version that the user last reviewed or, if they have reviewed none, the first that they saw if `next` differs from it. */
function lastReviewed({ ask: { state }, review: { version, round } }: StoredRound, next: Review): Version | undefined {
  if (isReviewed(state)) return version;
  if (round) return round.earlier?.() ?? version;
  return wasSeen(state) && version.saved !== next.version.saved ? version : undefined;
}

/** Adds the comments of an ask that was sent only after a later round had opened. */
function withLate(threads: Thread[], late: StoredRound, next: Review, { store }: Sources): Thread[] {
  const sent = threadsAfter(late, store).filter(({ messages }) => messages.at(-1)?.ask === late.ask.state.id);
  const byId = new Map(threads.map((thread) => [thread.id, thread]));
  for (const thread of stepRound(late.review, sent, next).threads) {
    const answer = thread.messages.at(-1);
    if (answer?.by !== "user") continue;
    const earlier = byId.get(thread.id)?.messages;
    byId.set(thread.id, earlier ? { ...thread, messages: [...earlier, answer] } : thread);
  }
  return [...byId.values()];
}

/** The replies that the model has given to these threads while it asked about something else, oldest first. */
function withRepliesSince(threads: Thread[], last: StoredAsk, { session }: Sources): Thread[] {
  const since = session.ids.slice(0, session.ids.indexOf(last.state.id) + 1).reverse();
  return since.reduce((all, id) => {
    const ask = session.read(id);
    const hasReplies = all.some(({ number }) => ask?.state.repliedTo?.includes(number));
    const replies: Reply[] = (hasReplies && ask?.documents().looseReplies) || [];
    return withReplies(all, replies, id);
  }, threads);
}

/** A resolved thread stays until the round is sent, so that the user can still open it again. */
function remainingThreads(round: StoredRound, { store }: Sources): Thread[] {
  const { state } = round.ask;
  return threadsAfter(round, store).filter(({ id }) => !(hasArrived(state) && state.resolved[id]));
}

/** They are read now, since the user may clear the earlier ask while the new one is only in memory. */
function textsOnlyIn(earlier: Repository, now: Repository, { texts }: StoredAsk): Map<string, Buffer> {
  const shown = new Set(now.files.flatMap(loadableIds));
  const found = new Map<string, Buffer>();
  for (const id of changesSince(earlier, now).entries.flatMap(loadableIds)) {
    const bytes = !shown.has(id) && texts?.get(id);
    if (bytes) found.set(id, bytes);
  }
  return found;
}

/**
 * `context` came with the last round, and the new ask has another or none. Its threads would then be nowhere, so they
 * are listed above this document.
 */
export function roundAfter(last: StoredRound, next: Review, sources: Sources, context?: StoredRound): NextRound {
  const { state } = last.ask;
  const before = last.review;
  const { source } = before.subject;
  const onContext = context ? remainingThreads(context, sources) : [];
  const open = [
    ...remainingThreads(last, sources),
    ...onContext.map((thread): Thread => ({ ...thread, above: "earlierReview" })),
  ];
  const isHeld = state.ended?.held === true && source !== "context";
  const step = stepRound(before, open, next, isHeld);

  const earlier = (state.unsettled?.[source] ?? []).flatMap((id) => sources.session.read(id) ?? []);
  const late = earlier.flatMap((ask) => (hasArrived(ask.state) && roundIn(ask, source)) || []);
  const withLateOnes = late.reduce((all, round) => withLate(all, round, next, sources), step.threads);
  const threads = withRepliesSince(withLateOnes, last.ask, sources);

  const wasAnswered = isReviewed(state) && !isHeld;
  const reviewed = step.anew ? undefined : lastReviewed(last, next);
  let round: SavedRound = { source: step.source, earlierText: "", hunks: [], threads, anew: true };
  if (reviewed) {
    const marks = reviewed === before.version ? step : nextRound({ ...before, version: reviewed }, [], next);
    round = { ...marks, threads, ...(isHeld && { held: true }) };
  }
  // A few lines that the model repeats above its questions are not worth "Nothing changed".
  const isWorthShowing = threads.length > 0 || (!round.anew && (isLong(next) || round.hunks.length > 0));
  const lastRound = wasAnswered ? state.id : (state.lastRound ?? state.id);
  const { repository } = next.version;
  return {
    review: step.anew ? undefined : state.reviews?.[source],
    round: isWorthShowing ? round : undefined,
    earlierTexts: repository && reviewed?.repository && textsOnlyIn(reviewed.repository, repository, last.ask),
    viewed: stillViewed(before, state.viewed, next),
    resolved: Object.fromEntries(threads.flatMap(({ id }) => (state.resolved[id] ? [[id, true]] : []))),
    number: step.anew ? 1 : (state.round ?? (before.round ? 2 : 1)) + Number(wasAnswered),
    lastRound: isWorthShowing ? lastRound : undefined,
    unsettled: [...earlier, last.ask].flatMap((ask) => (isUnsettled(ask.state) ? ask.state.id : [])),
  };
}
