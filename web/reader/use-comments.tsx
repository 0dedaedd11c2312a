// The comments on one document: the open box, the written ones, and those of the last round.
import { useComputed, useSignal } from "@preact/signals";
import type { RefObject, VNode } from "preact";
import { useMemo } from "preact/hooks";
import { type CommentEntry, type ShownComment, shownComments } from "../../shared/review/comments.ts";
import { createPlacer, isInReview, linesOf } from "../../shared/review/places.ts";
import { describePlace } from "../../shared/review/report.ts";
import type { Review } from "../../shared/review/review.ts";
import type { Place } from "../../shared/review/schema.ts";
import { closeComment, newComment, removeComment, sendAgain, writeComment } from "../../shared/steps/commenting.ts";
import type { PageAsk } from "../asks/page-ask.ts";
import { EarlierThread, Thread } from "./thread.tsx";
import { lineOf } from "./units.ts";

export interface Comments {
  start(place: Place): void;
  /** Each draws itself under the last block of its passage. */
  threads: VNode[];
  /** The places of the written comments and of the open box. */
  places: Place[];
}

/** The element that shows the removed text which a comment is on. Several can stand at one line. */
function removedUnit(root: HTMLElement | null, place: Place, { version }: Review): HTMLElement | undefined {
  if (!root || !place.gone) return undefined;
  const removed = [...root.querySelectorAll<HTMLElement>(`[data-removed-at="${linesOf(place, version).line}"]`)];
  return removed.find(({ textContent }) => textContent?.includes(place.quote.slice(0, 20))) ?? removed[0];
}

export function useComments(
  ask: PageAsk,
  review: Review,
  body: RefObject<HTMLElement | null>,
  units: HTMLElement[],
): Comments {
  /** The comment whose box is open. */
  const open = useSignal<CommentEntry | undefined>(undefined);
  const comments = useComputed(() => ask.steps.comments).value;
  const unitFor = useMemo(() => createPlacer([review], () => units, lineOf), [units]);
  const backToText = (): void => body.current?.focus({ preventScroll: true });

  /** Closes the box that is open, and opens the box of `next` if that is given. */
  function setOpen(next?: CommentEntry): void {
    const closing = open.value && closeComment(open.value, ask.steps.comments);
    open.value = next;
    if (closing) ask.dispatch(closing);
  }

  function onEdit(entry: CommentEntry, editing: boolean): void {
    setOpen(editing ? entry : undefined);
    if (!editing) backToText();
  }

  function onRemove(entry: CommentEntry): void {
    const opened = open.value?.id === entry.id ? open.value : undefined;
    if (opened) open.value = undefined;
    ask.dispatch(removeComment(opened ?? entry, ask.steps.comments));
    backToText();
  }

  function onSendAgain(entry: CommentEntry): void {
    ask.dispatch(sendAgain(entry));
    backToText();
  }

  function threadOf(shown: ShownComment): VNode | undefined {
    const { kind, id, comment, earlier } = shown;
    const unit = removedUnit(body.current, comment, review) ?? unitFor(comment);
    if (!unit) return undefined;
    if (kind === "earlier")
      return (
        <EarlierThread
          key={`earlier-${id}`}
          comment={comment}
          earlier={earlier}
          unit={unit}
          onSendAgain={() => onSendAgain(shown)}
        />
      );
    return (
      <Thread
        key={id}
        id={id}
        comment={comment}
        unit={unit}
        where={describePlace(comment, review)}
        editing={id === open.value?.id}
        onText={(text) => ask.dispatch(writeComment(shown, text))}
        onEdit={(editing) => onEdit(shown, editing)}
        onRemove={() => onRemove(shown)}
      />
    );
  }

  const all = shownComments([review], comments, open.value).filter(({ comment }) => isInReview(comment, review));
  return {
    start: (place) => setOpen(newComment(place)),
    threads: all.flatMap((shown) => threadOf(shown) ?? []),
    places: all.flatMap(({ kind, comment }) => (kind === "comment" ? comment : [])),
  };
}
