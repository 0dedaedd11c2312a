// What the ask checks before it takes anything from a surface.

import { LIMITS } from "../limits.ts";
import { cleanComment } from "../review/comments.ts";
import { excerpt } from "../text/excerpt.ts";
import { cleanText } from "../text/text.ts";
import { type AskDrafts, isPossible } from "./draft.ts";
import { isMark, withChange } from "./edits.ts";
import type { Image } from "./ending.ts";
import type { Question } from "./question.ts";
import type { Change, Edit } from "./schema.ts";

const TOO_MANY_COMMENTS = `At most ${LIMITS.comments} comments can be kept.`;
const UNSENT_IS_FULL = "Unsent is full. Discard some of its entries.";

export function cleanChange(change: Change): Change {
  switch (change.field) {
    case "choice":
    case "viewed":
    case "resolved":
      return change;
    case "images":
      return { ...change, value: change.value.map(({ id, name }) => ({ id, name: excerpt(name, 120) })) };
    case "comment":
      return { ...change, value: change.value && cleanComment(change.value) };
    case "unsent": {
      const { value } = change;
      return {
        ...change,
        value: value && { ...value, reason: excerpt(value.reason, 300), text: cleanText(value.text) },
      };
    }
    default:
      return { ...change, value: cleanText(change.value) };
  }
}

/** Why a message's edits are refused unread. Merging so many would hold the agent for seconds, and overfill Unsent. */
export function batchProblem({ comments, unsent }: AskDrafts, edits: Edit[]): string | undefined {
  if (edits.length > LIMITS.edits) return `At most ${LIMITS.edits} changes can be saved at once.`;
  const added = edits.filter(({ change }) => change.field === "comment" && change.value && !comments[change.of]).length;
  if (added > LIMITS.comments) return TOO_MANY_COMMENTS;
  // A comment over the limit is kept in Unsent.
  const surplus = Object.keys(comments).length + added - LIMITS.comments;
  return surplus > 0 && Object.keys(unsent).length + surplus > LIMITS.unsent ? UNSENT_IS_FULL : undefined;
}

/** Why no user could have made this change. `arrived` holds the images by id. */
export function changeProblem(
  questions: Question[],
  all: AskDrafts,
  change: Change,
  arrived: ReadonlyMap<string, Image>,
): string | undefined {
  if (change.field === "reply" || isMark(change)) return undefined;
  if (change.field === "comment") {
    const count = Object.keys(withChange(all, change).comments).length;
    return count > LIMITS.comments ? TOO_MANY_COMMENTS : undefined;
  }
  if (change.field === "unsent") {
    const isFull = change.value && !all.unsent[change.of] && Object.keys(all.unsent).length >= LIMITS.unsent;
    return isFull ? UNSENT_IS_FULL : undefined;
  }
  const question = questions[change.of];
  if (!question || (change.field === "choice" && !isPossible(question, change.value))) {
    return `That is not a possible answer to question ${change.of + 1}.`;
  }
  if (change.field !== "images") return undefined;
  if (change.value.some(({ id }) => !arrived.has(id))) {
    return `An image on question ${change.of + 1} did not arrive. Attach it again.`;
  }
  const images = withChange(all, change).drafts.flatMap((draft) => draft.images);
  if (images.length > LIMITS.images) return `At most ${LIMITS.images} images can be sent.`;
  const bytes = images.reduce((sum, { id }) => sum + (arrived.get(id)?.data.length ?? 0) * 0.75, 0);
  return bytes > LIMITS.attachedBytes ? "At most 8 MB of images can be sent." : undefined;
}
