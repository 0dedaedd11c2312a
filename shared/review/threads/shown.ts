// What both surfaces show of a review's threads: their order, their state in words, and the counts.
import { count } from "../../text/text.ts";
import { type CommentEntry, isWritten, sortedComments } from "../comments.ts";
import { linesOf } from "../places.ts";
import type { Review } from "../review.ts";
import type { Comment, Comments, Message, Reply, Resolved, Thread } from "../schema.ts";
import { renumbered } from "./numbering.ts";

/** The parts of an ask's drafts that concern threads. A surface passes its steps. */
export interface ThreadDrafts {
  comments: Comments;
  resolved: Resolved;
}

export interface ShownThread extends Thread {
  /** The user's answer, which the next send carries. */
  draft?: Comment;
  /** The draft only repeats the user's latest message, as it does after Send again. */
  sendsAgain: boolean;
  resolved: boolean;
  /** The agent has replied to the user's latest message. */
  replied: boolean;
  /** The thread is open, its passage has not changed, and the agent has not replied. */
  ignored: boolean;
  /** The thread starts as one line, which the user can unfold. */
  folded: boolean;
  /** Such as `Changed, and the agent replied`. */
  status: string;
}

export function latestFromUser({ messages }: Thread): Message | undefined {
  return messages.findLast(({ by }) => by === "user");
}

export function hasReply({ messages }: Thread): boolean {
  return messages.at(-1)?.by === "agent";
}

/** The name that heads a message. Every message must be shown with it, so that a reply cannot pass for the user's words. */
export function authorOf({ by }: Pick<Message, "by">): string {
  return by === "user" ? "You" : "Agent";
}

/** The heading of an ask's `agentMessage` in a later round. */
export const SAID_SINCE = "What the agent said since your last review";

/** The heading of a reply that belongs to no thread on screen. */
export function describeLooseReply({ id, comment }: Reply): string {
  if (id === undefined) return "The agent replied";
  return comment ? `The agent replied to #${id}, “${comment}”` : `The agent replied to #${id}`;
}

function statusOf(thread: Thread): string {
  const reply = hasReply(thread) ? "and the agent replied" : "and no reply";
  if (thread.above === "earlierReview") return `From an earlier review, ${reply}`;
  if (thread.above) return `Removed or not found, ${reply}`;
  if (thread.changed) return `Changed, ${reply}`;
  return `Not changed, ${reply}`;
}

/** What Send again sends: the user's latest message. */
export function wordsToRepeat(thread: Thread): Pick<Comment, "text" | "replacement"> {
  const { text = "", replacement } = latestFromUser(thread) ?? {};
  return { text, replacement: replacement && renumbered(replacement, thread.quote, thread.place.quote) };
}

function repeats(draft: Comment, thread: Thread): boolean {
  const { text, replacement } = wordsToRepeat(thread);
  return draft.text === text && draft.replacement === replacement;
}

function shownThread(thread: Thread, drafts: ThreadDrafts): ShownThread {
  const draft = drafts.comments[thread.id];
  const resolved = drafts.resolved[thread.id] === true;
  const replied = hasReply(thread);
  const isOld = thread.above === "earlierReview";
  return {
    ...thread,
    draft,
    sendsAgain: draft !== undefined && repeats(draft, thread),
    resolved,
    replied,
    ignored: !resolved && !isOld && !replied && !thread.changed,
    folded: !draft && (resolved || (isOld && !thread.hasNewReply)),
    status: resolved ? "Resolved" : statusOf(thread),
  };
}

/**
 * A review's threads in the order in which they are drawn: first those that are listed above the document, and then
 * the others by their places.
 */
export function shownThreads({ threads, version }: Review, drafts: ThreadDrafts): ShownThread[] {
  function positionOf({ above, place }: Thread): number {
    if (above) return above === "earlierReview" ? -1 : 0;
    return linesOf(place, version).line;
  }
  return threads
    .toSorted((a, b) => positionOf(a) - positionOf(b) || a.number - b.number)
    .map((thread) => shownThread(thread, drafts));
}

/** The threads at which the key for the next thread stops. */
export function openThreads(threads: ShownThread[]): ShownThread[] {
  return threads.filter(({ resolved, folded }) => !resolved && !folded);
}

/**
 * The comments that will start new threads, in the order of their places. `open` is the comment whose box is open, for
 * a surface that draws the box in place even while it is empty.
 */
export function newComments(reviews: Review[], comments: Comments, open?: CommentEntry): CommentEntry[] {
  const threadIds = new Set(reviews.flatMap(({ threads }) => threads.map(({ id }) => id)));
  const all = open ? { [open.id]: { ...open.comment, text: "", replacement: undefined }, ...comments } : comments;
  return sortedComments(all, reviews).flatMap(([id, comment]) => (threadIds.has(id) ? [] : { id, comment }));
}

/** The open threads that the agent has ignored, and that the user has not yet answered. */
export function ignoredThreads(threads: ShownThread[]): ShownThread[] {
  return threads.filter(({ ignored, draft }) => ignored && !(draft && isWritten(draft)));
}

/** Such as `3 open threads`. Empty if the review has no thread of its own. */
export function describeOpen(threads: ShownThread[]): string {
  const own = threads.filter(({ above }) => above !== "earlierReview");
  if (own.length === 0) return "";
  const open = own.filter(({ resolved }) => !resolved).length;
  return open > 0 ? count(open, "open thread") : "All threads are resolved";
}

/** Such as `2 comments got no change and no reply`. Empty if there is none. */
export function describeIgnored(threads: ShownThread[]): string {
  const ignored = ignoredThreads(threads).length;
  return ignored > 0 ? `${count(ignored, "comment")} got no change and no reply` : "";
}

/** The heading of the folded list, such as `2 open threads from an earlier review`. Empty if there is no such list. */
export function describeEarlierReview(threads: ShownThread[]): string {
  const old = threads.filter(({ above }) => above === "earlierReview");
  if (old.length === 0) return "";
  const open = old.filter(({ resolved }) => !resolved).length;
  return `${open > 0 ? count(open, "open thread") : "Resolved threads"} from an earlier review`;
}
