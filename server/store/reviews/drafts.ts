// Takes the comments that an earlier ask has not sent to the documents of a new ask.
import { followPlaces } from "../../../shared/review/follow/drafts.ts";
import { isInReview } from "../../../shared/review/places.ts";
import type { Documents } from "../../../shared/review/review.ts";
import type { Comment, Place, Thread } from "../../../shared/review/schema.ts";
import { renumbered } from "../../../shared/review/threads/numbering.ts";
import { suggestionLines } from "../../../shared/review/threads/suggestion.ts";
import type { StoredAsk } from "../format.ts";
import { loadText, type Texts } from "../texts.ts";
import { wholeReviews } from "./rounds.ts";

/**
 * Gives the function that moves one of the ask's comments, and that gives nothing if the comment has no place any more.
 * Without an ask, a comment is looked for by its quote.
 */
export type FollowDrafts = (from: StoredAsk | undefined) => (comment: Comment, id?: string) => Comment | undefined;

function linesAt(place: Place, documents: Documents, texts: Texts | undefined): string | undefined {
  const review = wholeReviews(documents, texts).find((candidate) => isInReview(place, candidate));
  return review && suggestionLines(place, review)?.text;
}

/** `threads` are those of the new ask. An answer goes wherever its thread has gone. */
export function draftFollower(next: Documents, texts: Texts | undefined, threads: Thread[]): FollowDrafts {
  return (from) => {
    const earlier = from?.documents() ?? {};
    const follow = followPlaces(earlier, next, (id) => loadText(texts?.get(id) ? texts : from?.texts, id));
    return (comment, id) => {
      const { text, replacement } = comment;
      if (replacement === undefined) {
        const place = threads.find((thread) => thread.id === id)?.place ?? follow(comment);
        return place && { ...place, text };
      }
      // A suggestion was written for its lines as they were, and would undo any change to them but a new list number.
      const place = follow(comment);
      const lines = linesAt(comment, earlier, from?.texts);
      const now = place && linesAt(place, next, texts);
      if (!place || lines === undefined || now === undefined || renumbered(lines, lines, now) !== now) return undefined;
      return { ...place, text, replacement: renumbered(replacement, lines, now) };
    };
  };
}
