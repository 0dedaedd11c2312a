// Makes a new ask the next round of the review of each of its documents, or the first round of a new review.

import { wordsIn } from "../../../shared/review/comments.ts";
import { loadableIds } from "../../../shared/review/repository/repository.ts";
import { changesSince } from "../../../shared/review/repository/since.ts";
import { type Documents, hasDocument, type Review } from "../../../shared/review/review.ts";
import type { Reply, SavedRound } from "../../../shared/review/schema.ts";
import { repliesInProse } from "../../../shared/review/threads/prose.ts";
import { withReplies } from "../../../shared/review/threads/round.ts";
import { excerpt } from "../../../shared/text/excerpt.ts";
import { newAskId, type SavedState, type StoredAsk, type StoredDocuments } from "../format.ts";
import type { Texts } from "../texts.ts";
import { draftFollower, type FollowDrafts } from "./drafts.ts";
import { findLastRound } from "./find.ts";
import { type NextRound, roundAfter, type Sources } from "./next-round.ts";
import { hasArrived, wholeReviews } from "./rounds.ts";

export interface Joining extends Sources {
  /** The new ask's id. */
  id: string;
  facts: Pick<SavedState, "agent" | "path">;
  documents: Documents & { replies?: Reply[] };
  texts?: Texts;
  /** What the agent has said before its call, or since the ask with this id. */
  said(lastRound: string | undefined): string;
  unreadable(error: unknown): void;
}

/** What the new ask gets. */
export interface Joined {
  state: Pick<
    SavedState,
    "viewed" | "resolved" | "reviews" | "round" | "lastRound" | "unsettled" | "lastNumber" | "repliedTo"
  >;
  documents: Pick<StoredDocuments, "rounds" | "looseReplies" | "agentMessage">;
  texts?: Texts;
  followDrafts: FollowDrafts;
}

/** How many asks are searched for the highest number, and for the comment that a reply is about. */
const RECENT_ASKS = 10;

const FIRST_ROUND: NextRound = { viewed: {}, resolved: {}, number: 1, unsettled: [] };

/** The new version's texts, and those that the user last reviewed instead, so that the ask alone can show both. */
function withEarlierTexts(texts: Texts, { version }: Review, round: SavedRound, earlier: Texts): Texts {
  if (!version.repository || !round.earlierText) return texts;
  const own = new Set(texts.keys());
  const wanted = new Set(changesSince(JSON.parse(round.earlierText), version.repository).entries.flatMap(loadableIds));
  // They are read now, since the user may clear the earlier ask while this one is only in memory.
  const added = new Map(
    [...earlier.keys()].flatMap((id) => (wanted.has(id) && !own.has(id) ? [[id, earlier.get(id)]] : [])),
  );
  return { keys: () => [...own, ...added.keys()], get: (id) => added.get(id) ?? texts.get(id) };
}

/** The start of the comment that was last sent under this number. */
function commentNumbered(number: number | undefined, recent: StoredAsk[]): string | undefined {
  for (const { state } of recent.filter((ask) => hasArrived(ask.state))) {
    const [, comment] =
      Object.entries(state.ended?.comments ?? {}).find(([id]) => state.numbers?.[id] === number) ?? [];
    if (comment && number !== undefined) return excerpt(wordsIn(comment), 80);
  }
  return undefined;
}

export function joinReviews(joining: Joining): Joined {
  const { id, facts, session, documents } = joining;
  const { replies = [] } = documents;
  const reviews: Record<string, string> = {};
  const unsettled: Record<string, string[]> = {};
  let { texts } = joining;

  function join(review: Review): NextRound {
    try {
      const last = findLastRound(review, { session, path: facts.path, replies, taken: Object.values(reviews) });
      const next = last ? roundAfter(last, review, joining) : FIRST_ROUND;
      if (texts && next.round && last?.ask.texts) texts = withEarlierTexts(texts, review, next.round, last.ask.texts);
      return next;
    } catch (error) {
      // An earlier ask that cannot be read costs the round, and not the new ask.
      joining.unreadable(error);
      return FIRST_ROUND;
    }
  }

  // A file or the changes go before the context, which usually only introduces them.
  const joined = (hasDocument(documents) ? wholeReviews(documents, texts).toReversed() : []).map((review) => {
    const next = join(review);
    reviews[review.subject.source] = next.review ?? newAskId(facts.agent);
    unsettled[review.subject.source] = next.unsettled;
    return next;
  });
  const lastRound = joined.find((next) => next.lastRound)?.lastRound;
  const agentMessage = joining.said(lastRound);
  const inProse = lastRound ? repliesInProse(agentMessage) : [];
  const allReplies = [...replies, ...inProse.filter((said) => !replies.some((reply) => reply.id === said.id))];
  const rounds = joined
    .flatMap(({ round }) => (round ? { ...round, threads: withReplies(round.threads, allReplies, id) } : []))
    .reverse();
  const threads = rounds.flatMap((round) => round.threads);
  const recent = session.ids.slice(0, RECENT_ASKS).flatMap((earlier) => session.read(earlier) ?? []);
  const looseReplies = replies
    .filter((reply) => !threads.some(({ number }) => number === reply.id))
    .map((reply) => ({ ...reply, comment: commentNumbered(reply.id, recent) }));
  const knownNumbers = [...threads.map(({ number }) => number), ...recent.map(({ state }) => state.lastNumber ?? 0)];
  return {
    state: {
      viewed: Object.assign({}, ...joined.map(({ viewed }) => viewed)),
      resolved: Object.assign({}, ...joined.map(({ resolved }) => resolved)),
      reviews,
      round: joined[0]?.number,
      lastRound,
      unsettled,
      lastNumber: Math.max(0, ...knownNumbers),
      repliedTo: looseReplies.flatMap((reply) => reply.id ?? []),
    },
    documents: { rounds, agentMessage, ...(looseReplies.length > 0 && { looseReplies }) },
    texts,
    followDrafts: draftFollower(documents, joining.texts, threads),
  };
}
