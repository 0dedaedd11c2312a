// The one comment of a document whose box is open. It stays open across a reload.
import { useSignal } from "@preact/signals";
import { useState } from "preact/hooks";
import { type CommentEntry, cleanPlace } from "../../../shared/review/comments.ts";
import type { Place, Source } from "../../../shared/review/schema.ts";
import { closeComment, removeComment } from "../../../shared/steps/commenting.ts";
import type { PageAsk } from "../../asks/page-ask.ts";

/** `comment` is how it read when the box opened. */
export interface OpenBox extends CommentEntry {
  /** The passage's lines are open for editing too. */
  suggests: boolean;
}

export interface Boxes {
  readonly current: OpenBox | undefined;
  /** Closes the box that is open, and opens this one. */
  open(entry: CommentEntry, suggests?: boolean): void;
  close(): void;
  setSuggests(suggests: boolean): void;
  /** Moves a comment to Unsent, whether or not its box is open. */
  remove(entry: CommentEntry): void;
}

/** The browser may write a history entry to its disk, so this holds none of the user's words. */
interface SavedBox {
  ask: string;
  id: string;
  place: Place;
  suggests: boolean;
}

function beforeReload({ snapshot, steps, isReadOnly }: PageAsk, source: Source): OpenBox | undefined {
  const saved: SavedBox | undefined = history.state?.box;
  if (isReadOnly || saved?.ask !== snapshot.id || saved.place.source !== source) return undefined;
  const { id, place, suggests } = saved;
  return { id, comment: steps.comments[id] ?? { ...place, text: "" }, suggests };
}

function save(ask: PageAsk, open: OpenBox | undefined): void {
  const box: SavedBox | undefined = open && {
    ask: ask.snapshot.id,
    id: open.id,
    place: cleanPlace(open.comment),
    suggests: open.suggests,
  };
  history.replaceState({ ...history.state, box }, "");
}

export function useBoxes(ask: PageAsk, source: Source): Boxes {
  const [restored] = useState(() => beforeReload(ask, source));
  const current = useSignal(restored);

  function set(next: OpenBox | undefined): void {
    current.value = next;
    save(ask, next);
  }

  function replace(next: OpenBox | undefined): void {
    if (ask.isReadOnly) return;
    const closing = current.value && closeComment(current.value, ask.steps.comments);
    set(next);
    if (closing) ask.dispatch(closing);
  }

  return {
    get current() {
      return current.value;
    },
    open: ({ id, comment }, suggests = comment.replacement !== undefined) => replace({ id, comment, suggests }),
    close: () => replace(undefined),
    setSuggests: (suggests) => set(current.value && { ...current.value, suggests }),
    remove(entry) {
      const opened = current.value?.id === entry.id ? current.value : undefined;
      if (opened) set(undefined);
      ask.dispatch(removeComment(opened ?? entry, ask.steps.comments));
    },
  };
}
