// The comments on one document: the open box, the written ones, and those of the last round.
import { useComputed, useSignal } from "@preact/signals";
import type { RefObject, VNode } from "preact";
import { useMemo } from "preact/hooks";
import { rewritten } from "../../shared/ask/comment.ts";
import type { Document } from "../../shared/ask/documents.ts";
import { sortedComments } from "../../shared/ask/draft.ts";
import type { Comment, Passage } from "../../shared/ask/schema.ts";
import { sentAgainId } from "../../shared/diff/round.ts";
import { randomId } from "../../shared/protocol/proof.ts";
import type { PageAsk } from "../asks/page-ask.ts";
import { EarlierThread, Thread } from "./thread.tsx";
import { unitAt } from "./units.ts";

export interface Comments {
  start(passage: Passage): void;
  /** Each draws itself under the last block of its passage. */
  threads: VNode[];
  /** Of the written comments and the open box. */
  passages: Passage[];
}

export function useComments(
  ask: PageAsk,
  { source, round }: Document,
  body: RefObject<HTMLElement | null>,
  units: HTMLElement[],
): Comments {
  /** The comment whose box is open. It is in the drafts only once it has text. */
  const open = useSignal<[id: string, comment: Comment] | undefined>(undefined);
  const comments = useComputed(() => ask.steps.comments).value;
  const backToText = (): void => body.current?.focus({ preventScroll: true });

  /** Closes the open box. If that was emptied, the comment as it read when the box opened goes to Unsent. */
  function close(): void {
    const [id, comment] = open.value ?? [];
    open.value = undefined;
    if (id && comment && !ask.steps.comments[id]) ask.dispatch({ type: "removeComment", id, comment });
  }

  function edit(id: string, comment: Comment): void {
    close();
    open.value = [id, comment];
  }

  function remove(id: string, comment: Comment): void {
    if (comment.text.trim()) {
      if (open.value?.[0] === id) open.value = undefined;
      ask.dispatch({ type: "removeComment", id, comment });
    } else close();
    backToText();
  }

  // Each key of a comment draws them all again, and a search reads thousands of blocks.
  const found = useMemo(() => new Map<number, HTMLElement | undefined>(), [units]);
  function unitOf({ line, lastLine = line, gone, quote }: Comment): HTMLElement | undefined {
    const removed = gone ? [...(body.current?.querySelectorAll<HTMLElement>(`[data-removed-at="${line}"]`) ?? [])] : [];
    if (removed[0]) return removed.find(({ textContent }) => textContent?.includes(quote.slice(0, 20))) ?? removed[0];
    if (!found.has(lastLine)) found.set(lastLine, unitAt(units, lastLine));
    return found.get(lastLine);
  }

  const earlier = (round?.comments ?? []).flatMap((entry, index) => {
    const [unit, id] = [unitOf(entry.comment), sentAgainId({ source }, index)];
    function sendAgain(): void {
      ask.dispatch({ type: "comment", id, comment: entry.comment });
      backToText();
    }
    return unit && !comments[id] && open.value?.[0] !== id ? (
      <EarlierThread key={`earlier-${id}`} earlier={entry} unit={unit} onSendAgain={sendAgain} />
    ) : (
      []
    );
  });

  const [openId, opened] = open.value ?? [];
  const all = { ...(openId && opened && { [openId]: { ...opened, text: "" } }), ...comments };
  const written = sortedComments(all).flatMap(([id, comment]) => {
    const unit = comment.source === source && unitOf(comment);
    function onEdit(editing: boolean): void {
      if (editing) edit(id, comment);
      else {
        close();
        backToText();
      }
    }
    return unit ? (
      <Thread
        key={id}
        id={id}
        comment={comment}
        unit={unit}
        editing={id === openId}
        onText={(typed) => ask.dispatch({ type: "comment", id, comment: rewritten(comment, typed) })}
        onEdit={onEdit}
        onRemove={() => remove(id, comment)}
      />
    ) : (
      []
    );
  });
  return {
    start: (passage) => edit(`c${randomId()}`, { ...passage, text: "" }),
    threads: [...earlier, ...written],
    passages: Object.values(all).filter((comment) => comment.source === source),
  };
}
