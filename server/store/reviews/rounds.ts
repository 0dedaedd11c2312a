// A round is one ask about a review. The review has the threads as they were when the ask opened, and the ask has what
// the user did with them. So Take back, or a host that did not use a send, never has to undo anything in the review.

import { withTexts } from "../../../shared/review/repository/with-texts.ts";
import { type Documents, type Review, reviewsOf } from "../../../shared/review/review.ts";
import type { Source, Thread } from "../../../shared/review/schema.ts";
import { withSent } from "../../../shared/review/threads/round.ts";
import type { SavedState, Store, StoredAsk } from "../format.ts";
import { loadText, type Texts } from "../texts.ts";
import { numbered } from "./numbers.ts";

export interface StoredRound {
  ask: StoredAsk;
  review: Review;
  reviewId: string;
}

/** Following a passage needs the whole texts of a repository's files. They are read when they are first used. */
function wholeReview(review: Review, texts: Texts | undefined): Review {
  return { ...review, version: withTexts(review.version, (id) => loadText(texts, id)) };
}

export function wholeReviews(documents: Documents, texts: Texts | undefined): Review[] {
  return reviewsOf(documents).map((review) => wholeReview(review, texts));
}

export function roundIn(ask: StoredAsk, source: Source): StoredRound | undefined {
  const review = reviewsOf(ask.documents()).find(({ subject }) => subject.source === source);
  return review && { ask, review: wholeReview(review, ask.texts), reviewId: reviewIdIn(ask, source) };
}

/** An ask of 0.3 names no review, so each of its documents stands for one. */
export function reviewIdIn({ state }: StoredAsk, source: Source): string {
  return state.reviews?.[source] ?? `${state.id} ${source}`;
}

/** The user has judged its version, whether or not their answer has gone. */
export function isReviewed({ ended }: SavedState): boolean {
  return ended?.status === "answered" || ended?.replied === true || ended?.held === true;
}

/** An ask that timed out with nobody there was not seen. */
export function wasSeen({ step, ended, revisions }: SavedState): boolean {
  return step !== undefined || ended?.status === "cancelled" || Object.keys(revisions).length > 0;
}

/** The user can still send it, or take back what they have sent. */
export function isUnsettled({ ended }: SavedState): boolean {
  return !ended || ended.progress?.stage === "sent";
}

/** The agent has the user's answer. Until then no comment starts a thread, since the user could yet erase it. */
export function hasArrived(state: SavedState): boolean {
  return isReviewed(state) && !state.ended?.held && !isUnsettled(state);
}

/** The round's threads, with the comments that it has sent. Their places are in its own version. */
export function threadsAfter({ ask, review }: StoredRound, store: Pick<Store, "takeNumbers">): Thread[] {
  const { state } = ask;
  const comments = hasArrived(state) ? (state.ended?.comments ?? {}) : undefined;
  // An ask of 0.3 gives its threads and its sent comments their numbers now.
  const unnumbered = state.reviews ? [] : [...review.threads.map(({ id }) => id), ...Object.keys(comments ?? {})];
  const { numbers = {} } = numbered(state, [...new Set(unnumbered)], store);
  const threads = review.threads.map((thread) => ({ ...thread, number: numbers[thread.id] ?? thread.number }));
  return comments ? withSent(threads, review, { ask: state.id, comments, numbers }) : threads;
}
