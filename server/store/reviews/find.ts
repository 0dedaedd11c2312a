// Finds, among a session's asks, the last round of the review that a document continues.
import { isLong, type Review } from "../../../shared/review/review.ts";
import type { Reply, Source } from "../../../shared/review/schema.ts";
import { isMostlyTheSame } from "../../../shared/review/threads/anew.ts";
import type { StoredAsk } from "../format.ts";
import { hasArrived, reviewIdIn, roundIn, type StoredRound } from "./rounds.ts";

export interface SessionAsks {
  /** Newest first. */
  ids: string[];
  /** Undefined if the ask has been deleted, or cannot be read. */
  read(id: string): StoredAsk | undefined;
}

export interface Search {
  session: SessionAsks;
  /** The absolute path of the new ask's file or worktree. */
  path: string | undefined;
  replies: Reply[];
  /** The reviews that the new ask's other document continues, by their ids. */
  taken: string[];
  /** Its context is then a message of the agent's, which may quote a file but does not replace it. */
  startedByUser?: boolean;
}

/** A document is compared with this many others, in at most this many asks. */
const RECENT_DOCUMENTS = 10;
const RECENT_ASKS = 100;

function lastWithSubject({ subject }: Review, { session, path }: Search): StoredRound | undefined {
  if (subject.source === "context" || path === undefined) return undefined;
  for (const id of session.ids) {
    const ask = session.read(id);
    const isSame = ask?.state.path === path && (subject.source === "file" || ask.documents().changes === subject.name);
    if (isSame) return roundIn(ask, subject.source);
  }
  return undefined;
}

/** The contexts and files of the latest asks. An ask of 0.3 does not say which it has. */
function* recentDocuments({ session, taken }: Search): Generator<{ ask: StoredAsk; source: Source }> {
  let count = 0;
  for (const id of session.ids.slice(0, RECENT_ASKS)) {
    const ask = count < RECENT_DOCUMENTS && session.read(id);
    if (!ask) continue;
    const { reviews } = ask.state;
    for (const source of ["context", "file"] as const) {
      if (reviews && !reviews[source]) continue;
      if (taken.includes(reviewIdIn(ask, source))) continue;
      count++;
      yield { ask, source };
    }
  }
}

/** The numbers of the threads that an ask shows or has started on one of its documents, and that are still open. */
function openNumbers({ state, documents }: StoredAsk, source: Source): number[] {
  const shown = documents().rounds?.find((round) => round.source === source)?.threads ?? [];
  const sent = Object.entries((hasArrived(state) && state.ended?.comments) || {});
  const started = sent.flatMap(([id, comment]) => (comment.source === source && state.numbers?.[id]) || []);
  return [...shown.filter(({ id }) => !state.resolved[id]).map(({ number }) => number), ...started];
}

/** For a context, which has no name, and for a plan that has moved between a context and a file or to another file. */
function lastAlike(review: Review, search: Search): StoredRound | undefined {
  const own = review.subject.source;
  if (own === "changes") return undefined;
  let rewritten: StoredRound | undefined;
  for (const { ask, source } of recentDocuments(search)) {
    const isRepliedTo = (): boolean =>
      search.replies.length > 0 &&
      openNumbers(ask, source).some((open) => search.replies.some(({ id }) => id === open));
    // Two files can be alike because they follow one template.
    if (own === "file" && source === "file" && !isRepliedTo()) continue;
    if (own === "context" && source === "file" && search.startedByUser) continue;
    const text = source === "file" ? ask.documents().fileText : ask.documents().context;
    if (text && isMostlyTheSame(text, review.version.saved)) return roundIn(ask, source);
    if (own !== "context" || source !== "context" || rewritten) continue;
    // A context that the model has rewritten after comments must not lose their threads.
    const followsComments = isLong(review) && ask.state.id === search.session.ids[0];
    if (isRepliedTo() || (followsComments && openNumbers(ask, source).length > 0)) rewritten = roundIn(ask, source);
  }
  return rewritten;
}

/** The newest round of the review that `found` is in. Its document may have had another source or name by then. */
function newestRound(found: StoredRound, { session }: Search): StoredRound | undefined {
  for (const newer of session.ids.slice(0, session.ids.indexOf(found.ask.state.id))) {
    const ask = session.read(newer);
    const source = (["context", "file"] as const).find((each) => ask?.state.reviews?.[each] === found.reviewId);
    if (ask && source) return roundIn(ask, source);
  }
  return found;
}

/** Throws if the documents of an ask cannot be read. */
export function findLastRound(review: Review, search: Search): StoredRound | undefined {
  const found = lastWithSubject(review, search) ?? lastAlike(review, search);
  return found && newestRound(found, search);
}
