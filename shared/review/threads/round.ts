// The step from one round of a review to the next, without any store: what the user sent joins the threads, the threads
// follow their passages into the new version, and the agent's replies join them there.
import { cleanPlace, sortedComments } from "../comments.ts";
import { nextRound } from "../follow/next-round.ts";
import { fileOf, isInReview } from "../places.ts";
import type { Review } from "../review.ts";
import type { Comments, Message, Reply, SavedRound, Thread } from "../schema.ts";
import { continuityOf } from "./anew.ts";

/** The comments that one ask has sent to the model. */
export interface Sent {
  ask: string;
  comments: Comments;
  /** The number of each comment's thread, by the comment's id. */
  numbers: Record<string, number>;
}

/** The threads of `review` once its ask has sent these comments. Each comment starts a thread, or answers in one. */
export function withSent(threads: Thread[], review: Review, { ask, comments, numbers }: Sent): Thread[] {
  const byId = new Map(threads.map(({ hasNewReply: _, ...thread }): [string, Thread] => [thread.id, thread]));
  for (const [id, comment] of sortedComments(comments, [review])) {
    const earlier = byId.get(id);
    const number = earlier?.number ?? numbers[id];
    if (number === undefined || !(earlier || isInReview(comment, review))) continue;
    const { text, replacement } = comment;
    const message: Message = { by: "user", text, ...(replacement !== undefined && { replacement }), ask };
    const messages = [...(earlier?.messages ?? []), message];
    const place = cleanPlace(comment);
    if (earlier?.above) byId.set(id, { ...earlier, changed: false, messages });
    else byId.set(id, { id, number, place, quote: place.quote, changed: false, messages });
  }
  return [...byId.values()];
}

/** A call that is repeated or edited brings its replies again, and so does the ask that follows a held send. */
function hasSaid({ messages }: Thread, text: string): boolean {
  const sinceUser = messages.slice(messages.findLastIndex(({ by }) => by === "user") + 1);
  return sinceUser.some((message) => message.text === text);
}

/** Adds each reply to the thread that has its number. `ask` is the id of the ask that first shows them. */
export function withReplies(threads: Thread[], replies: Reply[], ask: string): Thread[] {
  function withReply(thread: Thread, { id, text }: Reply): Thread {
    if (id !== thread.number || hasSaid(thread, text)) return thread;
    return { ...thread, messages: [...thread.messages, { by: "agent", text, ask }], hasNewReply: true };
  }
  return threads.map((thread) => replies.reduce(withReply, thread));
}

/**
 * The round that shows `next` after `before`, in which the places of `threads` are. If `next` is other work, the round
 * starts a new review, which lists the old threads. `isHeld`: the user is to see what changed under their answer, so
 * the review goes on however much that is.
 */
export function stepRound(before: Review, threads: Thread[], next: Review, isHeld = false): SavedRound {
  const continuity = isHeld ? undefined : continuityOf(before.version, next.version);
  function isLeftBehind({ above, place }: Thread): boolean {
    if (!continuity?.isAnew) return above === "earlierReview";
    const file = above ? undefined : fileOf(place, before);
    return !file || !continuity.keptFiles.has(file);
  }
  const { source } = next.subject;
  // A plan can move between the context and a file.
  const inNext = (thread: Thread): Thread => ({ ...thread, place: { ...thread.place, source } });
  const left = threads.filter(isLeftBehind).map((thread): Thread => ({ ...thread, above: "earlierReview" }));
  const following = threads.filter((thread) => !isLeftBehind(thread));
  if (!continuity?.isAnew) {
    const round = nextRound(before, following, next);
    return { ...round, threads: [...left, ...round.threads].map(inNext) };
  }
  const followed = following.length > 0 ? nextRound(before, following, next).threads : [];
  return { source, earlierText: "", hunks: [], threads: [...left, ...followed].map(inNext), anew: true };
}
