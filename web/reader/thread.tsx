import { createPortal, type VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Earlier } from "../../shared/review/comments.ts";
import type { Comment } from "../../shared/review/schema.ts";
import { reveal } from "../controls/go-to-place.ts";
import { TextBox } from "../controls/text-box.tsx";
import { Words } from "../controls/words.tsx";
import { takeFocus } from "../input/focus.ts";
import { isComposing } from "../input/keyboard.ts";
import { attachThreads } from "./units.ts";

interface Props {
  id: string;
  comment: Comment;
  unit: HTMLElement;
  /** Its place in words, such as `src/net.ts:11`. */
  where: string;
  editing: boolean;
  onText(text: string): void;
  onEdit(editing: boolean): void;
  onRemove(): void;
}

interface EarlierProps {
  comment: Comment;
  earlier: Earlier;
  unit: HTMLElement;
  onSendAgain(): void;
}

function useHome(unit: HTMLElement): HTMLElement {
  const { holder, home } = useMemo(() => attachThreads(unit), [unit]);
  useLayoutEffect(() => () => holder.remove(), [holder]);
  return home;
}

/** A comment of the last round. It is not sent again unless the user asks for that. */
export function EarlierThread({ comment, earlier, unit, onSendAgain }: EarlierProps): VNode {
  const { state, quote } = earlier;
  return createPortal(
    <div class="thread earlier">
      <Words as="q" text={quote} />
      <Words as="p" class="given" text={comment.text} />
      <div class="thread-buttons">
        <span class={`thread-state ${state}`}>
          Your earlier comment · text <b>{state}</b>
        </span>
        <button class="quiet link" onClick={onSendAgain}>
          Send again
        </button>
      </div>
    </div>,
    useHome(unit),
  );
}

/** One comment, under the block that it is about. */
export function Thread({ id, comment, unit, where, editing, onText, onEdit, onRemove }: Props): VNode {
  const home = useHome(unit);
  const card = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!editing) return;
    reveal(card.current);
    takeFocus(card.current?.querySelector("textarea") ?? null, true);
    card.current?.scrollIntoView({ block: "nearest" });
  }, [editing]);

  function onKeyDown(event: KeyboardEvent): void {
    if (!(event.target instanceof HTMLTextAreaElement) || isComposing(event)) return;
    // A touch keyboard has no other way to add a line than Enter.
    const breaks = event.shiftKey || (matchMedia("(pointer: coarse)").matches && !event.ctrlKey && !event.metaKey);
    if (event.key !== "Escape" && (event.key !== "Enter" || breaks)) return;
    // The focus is about to return to the document, where the same Enter would go on to the question.
    event.stopPropagation();
    event.preventDefault();
    onEdit(false);
  }

  return createPortal(
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the keys that close its box
    <div ref={card} id={`comment-${id}`} class="thread" onKeyDown={onKeyDown}>
      <Words as="q" text={comment.quote} />
      {editing ? (
        <TextBox id={`${id}-text`} label={`Your comment on ${where}`} value={comment.text} onText={onText} />
      ) : (
        <Words as="p" class="given" text={comment.text} />
      )}
      <div class="thread-buttons">
        <bdi class="thread-state">{where}</bdi>
        <button class={editing ? "primary" : "quiet link"} onClick={() => onEdit(!editing)}>
          {editing ? "Save" : "Edit"}
        </button>
        <button class="quiet" onClick={onRemove}>
          Remove
        </button>
      </div>
    </div>,
    home,
  );
}
