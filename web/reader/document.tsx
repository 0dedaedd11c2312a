import { useComputed, useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { rewritten } from "../../shared/ask/comment.ts";
import { type Document, isLong } from "../../shared/ask/documents.ts";
import { sortedComments } from "../../shared/ask/draft.ts";
import type { Comment } from "../../shared/ask/schema.ts";
import { randomId } from "../../shared/protocol/proof.ts";
import type { PageAsk } from "../asks/page-ask.ts";
import { RichText } from "../markdown/rich-text.tsx";
import { Outline } from "./outline.tsx";
import { Thread } from "./thread.tsx";
import { type Passage, passageOf, unitAround, unitAt, unitsIn } from "./units.ts";
import { useCommentKeys } from "./use-comment-keys.ts";
import { type Picking, usePicking } from "./use-picking.ts";

/** It floats to a selection, except under a finger, where the system's own menu does. */
function CommentButton({ picking }: { picking: Picking }): VNode {
  const box = matchMedia("(pointer: coarse)").matches ? undefined : picking.selected.value?.box;
  const place = box && {
    top: `${Math.max(96, Math.min(box.bottom + 6, innerHeight - 150))}px`,
    left: `${Math.max(8, Math.min(box.right - 48, innerWidth - 112))}px`,
  };
  return (
    <button
      class={picking.selected.value ? "comment primary" : "comment"}
      style={place && { position: "fixed", ...place }}
      title="Select text, or pick a block (Alt+M)"
      // A press would otherwise drop the selection.
      onMouseDown={(event) => event.preventDefault()}
      onClick={picking.comment}
    >
      Comment
    </button>
  );
}

/** A context or file to read and comment on. `leads`: it takes the first focus and the shortcut. */
export function DocumentView({
  ask,
  document: shown,
  leads,
}: {
  ask: PageAsk;
  document: Document;
  leads: boolean;
}): VNode {
  const { source, name, text, language } = shown;
  const body = useRef<HTMLDivElement>(null);
  const margin = useRef<HTMLButtonElement>(null);
  const hovered = useRef<HTMLElement | undefined>(undefined);
  const units = useSignal<HTMLElement[]>([]);
  /** The comment whose box is open. It is in the drafts only once it has text. */
  const open = useSignal<[id: string, comment: Comment] | undefined>(undefined);
  const comments = useComputed(() => ask.steps.comments).value;
  const content = useMemo(() => <RichText id={source} text={text} language={language} document />, []);

  function start({ line, quote }: Passage): void {
    close();
    open.value = [`c${randomId()}`, { source, line, quote, text: "" }];
  }
  const picking = usePicking(body, text, start);
  useCommentKeys(body, picking, leads);

  useLayoutEffect(() => {
    const isOurs = (node: Node): boolean => node instanceof Element && node.closest(".threads") !== null;
    // The markdown arrives later, and a diagram or mock-up swaps its blocks.
    const observer = new MutationObserver((records) => {
      if (records.some(({ target, addedNodes }) => !isOurs(target) && ![...addedNodes].every(isOurs)))
        units.value = unitsIn(body.current);
    });
    if (body.current) observer.observe(body.current, { childList: true, subtree: true });
    units.value = unitsIn(body.current);
    return () => observer.disconnect();
  }, []);

  function hover(event: MouseEvent): void {
    const unit = unitAround(event.target as Node);
    if (!unit || !margin.current || !body.current || unit.matches("ul, ol")) return;
    hovered.current = unit;
    margin.current.style.top = `${unit.getBoundingClientRect().top - body.current.getBoundingClientRect().top}px`;
  }

  /** Closes the open box. If that was emptied, the comment as it read when the box opened goes to Unsent. */
  function close(): void {
    const [id, comment] = open.value ?? [];
    open.value = undefined;
    if (id && comment && !ask.steps.comments[id]) ask.dispatch({ type: "removeComment", id, comment });
  }

  function setEditing(id: string, comment: Comment, editing: boolean): void {
    close();
    if (editing) open.value = [id, comment];
    else body.current?.focus({ preventScroll: true });
  }

  function remove(id: string, comment: Comment): void {
    if (comment.text.trim()) {
      if (open.value?.[0] === id) open.value = undefined;
      ask.dispatch({ type: "removeComment", id, comment });
    } else close();
    body.current?.focus({ preventScroll: true });
  }

  // Each key of a comment draws them all again, and a search reads thousands of blocks.
  const found = useMemo(() => new Map<number, HTMLElement | undefined>(), [units.value]);
  function unitOf({ line }: Comment): HTMLElement | undefined {
    if (!found.has(line)) found.set(line, unitAt(units.value, line));
    return found.get(line);
  }

  const [openId, opened] = open.value ?? [];
  const all = { ...(openId && opened && { [openId]: { ...opened, text: "" } }), ...comments };
  return (
    <section class={isLong(shown) ? "document long" : "document"} aria-label={name}>
      <div class="document-bar">
        <span class="document-name" title={name}>
          {picking.picked.value ? "Pick a passage: ↑ ↓ and Enter, or tap it" : <bdi>{name}</bdi>}
        </span>
        <span class="way-out keyboard">Enter goes to the question</span>
        {isLong(shown) && <Outline document={shown} units={units.value} />}
        <CommentButton picking={picking} />
      </div>
      {/* biome-ignore lint/a11y: a scrolling region takes the focus, and its keys and clicks pick a block */}
      <div
        ref={body}
        class="document-body"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: with the focus here, the arrows read on
        tabIndex={0}
        data-leads={(leads && isLong(shown)) || undefined}
        onKeyDown={picking.onKeyDown}
        onClick={picking.onClick}
        onMouseOver={hover}
      >
        {content}
        <button
          ref={margin}
          class="margin"
          tabIndex={-1}
          aria-hidden="true"
          onClick={() => hovered.current && start(passageOf(hovered.current, text))}
        >
          +
        </button>
      </div>
      {sortedComments(all).map(([id, comment]) => {
        const unit = comment.source === source && unitOf(comment);
        const onText = (typed: string): void =>
          ask.dispatch({ type: "comment", id, comment: rewritten(comment, typed) });
        return (
          unit && (
            <Thread
              key={id}
              id={id}
              comment={comment}
              unit={unit}
              editing={id === openId}
              onText={onText}
              onEdit={(editing) => setEditing(id, comment, editing)}
              onRemove={() => remove(id, comment)}
            />
          )
        );
      })}
    </section>
  );
}
