// The comments on one document: the open box, the written ones, and the threads of earlier rounds.
import { useComputed } from "@preact/signals";
import type { RefObject, VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { CommentEntry } from "../../shared/review/comments.ts";
import { createPlacer, isInReview, linesOf } from "../../shared/review/places.ts";
import { describePlace } from "../../shared/review/report.ts";
import type { Review } from "../../shared/review/review.ts";
import type { Place } from "../../shared/review/schema.ts";
import { newComments, type ShownThread, shownThreads } from "../../shared/review/threads/shown.ts";
import { newComment } from "../../shared/steps/commenting.ts";
import type { PageAsk } from "../asks/page-ask.ts";
import { Words } from "../controls/words.tsx";
import { ThreadsAbove } from "./threads/above.tsx";
import { type Commenting, Draft } from "./threads/draft.tsx";
import { useBoxes } from "./threads/open-box.ts";
import { ThreadView } from "./threads/thread.tsx";
import { Under } from "./threads/under.tsx";
import { lineOf } from "./units.ts";

export interface Comments {
  /** Opens the box of a new comment. With `suggests`, the place's lines open for editing too. */
  start(place: Place, suggests?: boolean): void;
  threads: ShownThread[];
  /** The threads that are listed above the document. */
  above: VNode;
  /** The new comments and the other threads. Each draws itself under the last block of its passage. */
  inPlace: VNode[];
  /** The places of the new comments, of the open box, and of the open threads that stand at their passages. */
  places: Place[];
}

/** The element that shows the removed text which a comment is on. Several can stand at one line. */
function removedUnit(root: HTMLElement | null, place: Place, { version }: Review): HTMLElement | undefined {
  if (!root || !place.gone) return undefined;
  const removed = [...root.querySelectorAll<HTMLElement>(`[data-removed-at="${linesOf(place, version).line}"]`)];
  return removed.find(({ textContent }) => textContent?.includes(place.quote.slice(0, 20))) ?? removed[0];
}

/** It is not drawn again for a key in another comment. */
function NewComment({ commenting, entry }: { commenting: Commenting; entry: CommentEntry }): VNode {
  return useMemo(() => {
    const where = describePlace(entry.comment, commenting.review);
    return (
      <div id={`comment-${entry.id}`} class="thread">
        <Words as="q" text={entry.comment.quote} />
        <Draft commenting={commenting} entry={entry} label={`Your comment on ${where}`} where={where} />
      </div>
    );
  }, [commenting, entry.comment]);
}

export function useComments(
  ask: PageAsk,
  review: Review,
  body: RefObject<HTMLElement | null>,
  units: HTMLElement[],
): Comments {
  const boxes = useBoxes(ask, review.subject.source);
  const comments = useComputed(() => ask.steps.comments).value;
  const resolved = useComputed(() => ask.steps.resolved).value;
  const unitFor = useMemo(() => createPlacer([review], () => units, lineOf), [units, review]);
  const commenting = useMemo(
    (): Commenting => ({ ask, review, boxes, backToText: () => body.current?.focus({ preventScroll: true }) }),
    [review],
  );

  function under(id: string, place: Place, card: VNode): VNode | [] {
    const unit = removedUnit(body.current, place, review) ?? unitFor(place);
    if (!unit) return [];
    return (
      <Under key={id} unit={unit}>
        {card}
      </Under>
    );
  }

  const threads = shownThreads(review, { comments, resolved });
  const placed = threads.filter(({ above }) => !above);
  const drafts = newComments([review], comments, boxes.current).filter(({ comment }) => isInReview(comment, review));
  return {
    start: (place, suggests) => boxes.open(newComment(place), suggests),
    threads,
    above: <ThreadsAbove commenting={commenting} threads={threads} />,
    inPlace: [
      ...placed.flatMap((thread) =>
        under(thread.id, thread.place, <ThreadView commenting={commenting} thread={thread} />),
      ),
      ...drafts.flatMap((entry) =>
        under(entry.id, entry.comment, <NewComment commenting={commenting} entry={entry} />),
      ),
    ],
    places: [
      ...placed.flatMap(({ place, resolved }) => (resolved ? [] : place)),
      ...drafts.map(({ comment }) => comment),
    ],
  };
}
