// Makes a new ask the next round of the review of each of its documents, or the first round of a new review.
import { isHostDialog } from "../../../shared/ask/wait.ts";
import { wordsIn } from "../../../shared/review/comments.ts";
import { type Documents, hasDocument } from "../../../shared/review/review.ts";
import type { Reply, SavedRound, Source, Thread } from "../../../shared/review/schema.ts";
import { repliesInProse } from "../../../shared/review/threads/prose.ts";
import { withReplies } from "../../../shared/review/threads/round.ts";
import { excerpt } from "../../../shared/text/excerpt.ts";
import { newAskId, type SavedState, type StoredAsk, type StoredDocuments } from "../format.ts";
import type { Texts } from "../texts.ts";
import { draftFollower, type FollowDrafts } from "./drafts.ts";
import { findLastRound } from "./find.ts";
import { type NextRound, roundAfter, type Sources } from "./next-round.ts";
import { hasArrived, roundIn, type StoredRound, wholeReviews } from "./rounds.ts";

export interface Joining extends Sources {
  /** The new ask's id. */
  id: string;
  facts: Pick<SavedState, "agent" | "path" | "wait">;
  startedByUser?: boolean;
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
    "viewed" | "resolved" | "reviews" | "round" | "lastRound" | "unsettled" | "threads" | "lastNumber" | "repliedTo"
  >;
  documents: Pick<StoredDocuments, "rounds" | "looseReplies" | "agentMessage">;
  texts?: Texts;
  followDrafts: FollowDrafts;
}

/** How many asks are searched for the highest number, and for the comment that a reply is about. */
const RECENT_ASKS = 10;

const FIRST_ROUND: NextRound = { viewed: {}, resolved: {}, number: 1, unsettled: [] };

function withMore(texts: Texts, more: Map<string, Buffer> | undefined): Texts {
  if (!more) return texts;
  return { keys: () => new Set([...texts.keys(), ...more.keys()]), get: (id) => more.get(id) ?? texts.get(id) };
}

/** The context that came with the last round of a file or of changes, unless the new ask continues it too. */
function contextLeftBy({ ask }: StoredRound, taken: string[]): StoredRound | undefined {
  const context = roundIn(ask, "context");
  return context && !taken.includes(context.reviewId) ? context : undefined;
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

/** The next round for each document, by its source. A file or the changes come before the context. */
function nextRounds(joining: Joining): Map<Source, NextRound> {
  const { facts, session, documents, texts, startedByUser } = joining;
  const { replies = [] } = documents;
  // A permission prompt shows a command or an edit, which is no version of anything that the user reviews.
  const reviews = hasDocument(documents) && !isHostDialog(facts) ? wholeReviews(documents, texts).toReversed() : [];
  const taken: string[] = [];
  try {
    const lastRounds = reviews.map((review) => {
      const last = findLastRound(review, { session, path: facts.path, replies, taken, startedByUser });
      if (last) taken.push(last.reviewId);
      return last;
    });
    return new Map(
      reviews.map((review, at) => {
        const last = lastRounds[at];
        const next = last ? roundAfter(last, review, joining, contextLeftBy(last, taken)) : FIRST_ROUND;
        return [review.subject.source, next];
      }),
    );
  } catch (error) {
    // An earlier ask that cannot be read costs the round, and not the new ask.
    joining.unreadable(error);
    return new Map(reviews.map(({ subject }) => [subject.source, FIRST_ROUND]));
  }
}

export function joinReviews(joining: Joining): Joined {
  const { id, facts, session, documents, texts } = joining;
  const { replies = [] } = documents;
  const bySource = [...nextRounds(joining)];
  const joined = bySource.map(([, next]) => next);
  const lastRound = joined.find((next) => next.lastRound)?.lastRound;
  const agentMessage = joining.said(lastRound);
  const inProse = lastRound ? repliesInProse(agentMessage) : [];
  const allReplies = [...replies, ...inProse.filter((said) => !replies.some((reply) => reply.id === said.id))];
  const threads: Thread[] = [];
  const rounds: SavedRound[] = [];
  for (const round of joined.flatMap((next) => next.round ?? [])) {
    // A context can return after its threads have moved to the file that it came with.
    const own = round.threads.filter((thread) => !threads.some(({ number }) => number === thread.number));
    const answered = withReplies(own, allReplies, id);
    threads.push(...answered);
    rounds.unshift({ ...round, threads: answered });
  }
  const recent = session.ids.slice(0, RECENT_ASKS).flatMap((earlier) => session.read(earlier) ?? []);
  const looseReplies = replies
    .filter((reply) => !threads.some(({ number }) => number === reply.id))
    .map((reply) => ({ ...reply, comment: commentNumbered(reply.id, recent) }));
  const knownNumbers = [...threads.map(({ number }) => number), ...recent.map(({ state }) => state.lastNumber ?? 0)];
  return {
    state: {
      viewed: Object.assign({}, ...joined.map(({ viewed }) => viewed)),
      resolved: Object.assign({}, ...joined.map(({ resolved }) => resolved)),
      reviews: Object.fromEntries(bySource.map(([source, { review }]) => [source, review ?? newAskId(facts.agent)])),
      round: joined[0]?.number,
      lastRound,
      unsettled: Object.fromEntries(bySource.map(([source, { unsettled }]) => [source, unsettled])),
      threads: threads.map((thread) => thread.id),
      lastNumber: Math.max(0, ...knownNumbers),
      repliedTo: looseReplies.flatMap((reply) => reply.id ?? []),
    },
    documents: { rounds, agentMessage, ...(looseReplies.length > 0 && { looseReplies }) },
    texts: texts && withMore(texts, joined[0]?.earlierTexts),
    followDrafts: draftFollower(documents, texts, threads),
  };
}
