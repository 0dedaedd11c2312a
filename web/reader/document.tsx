import { useSignal } from "@preact/signals";
import type { Root } from "mdast";
import { createRef, type VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { type PreparedDocument, prepareDocument, prepareRound } from "../../shared/review/changes/prepare.ts";
import type { DiffFile } from "../../shared/review/diff.ts";
import { type Pointed, placeAt, placeOfFile } from "../../shared/review/pointing.ts";
import { isLong, type Review } from "../../shared/review/review.ts";
import { languageOfText, noticeOn } from "../../shared/review/version.ts";
import type { PageAsk } from "../asks/page-ask.ts";
import { DiffTools, TreeButton } from "../diff/bar.tsx";
import { Files } from "../diff/files.tsx";
import { diffStateOf } from "../diff/state.ts";
import { FileTree } from "../diff/tree.tsx";
import { treeOf } from "../markdown/markdown.tsx";
import { useTurn } from "../markdown/turns.ts";
import { CommentButtons } from "./comment-buttons.tsx";
import { Outline } from "./outline.tsx";
import { pointedAt } from "./pointed.ts";
import { IgnoredComments, RoundBar } from "./round-bar.tsx";
import { useCommentedRows, useRowPointer } from "./row-pointing.ts";
import { unitAround, unitsIn } from "./units.ts";
import { useCommentKeys } from "./use-comment-keys.ts";
import { useComments } from "./use-comments.tsx";
import { usePicking } from "./use-picking.ts";

function usePrepared(review: Review): PreparedDocument | undefined {
  const [marked, setMarked] = useState<PreparedDocument>();
  return useTurn(() => (review.round ? void prepareRound(review).then(setMarked) : prepareDocument(review))) ?? marked;
}

/** A context or file to read and comment on. `leads` is true for the one that takes the first focus and Alt+M. */
export function DocumentView({ ask, review: first, leads }: { ask: PageAsk; review: Review; leads: boolean }): VNode {
  const diff = diffStateOf(ask, first);
  // In a repository's changes, each load and each expansion gives a new review. A handler must use the newest.
  const newest = (): Review => diff?.review.value ?? first;
  const review = newest();
  const { subject, version, round } = review;
  const { source } = subject;
  const name = version.repository?.summary.replace(/^[\d,]+ files?, /, "") ?? subject.name;
  const { text } = version;
  const language = languageOfText(version);
  const body = useMemo(() => diff?.body ?? createRef<HTMLDivElement>(), []);
  const margin = useRef<HTMLButtonElement>(null);
  const hovered = useRef<HTMLElement | undefined>(undefined);
  const units = useSignal<HTMLElement[]>([]);
  const clean = useSignal(false);
  const prepared = usePrepared(first);
  const notice = useMemo(() => noticeOn(subject, version), []);
  const comments = useComments(ask, review, body, units.value);
  const start = (pointed: Pointed, suggests?: boolean): void => comments.start(placeAt(newest(), pointed), suggests);
  const picking = usePicking(body, units, start);
  const drawText = (tree: Root, at: number): VNode =>
    treeOf(tree, { id: at ? `${source}-${at}` : source, text, language, document: true });
  const content = useMemo(() => {
    if (!prepared) return undefined;
    if (!diff) return prepared.parts.map((part, at) => part.type === "root" && drawText(part, at));
    const onComment = (file: DiffFile): void => comments.start(placeOfFile(diff.review.peek(), file));
    return <Files diff={diff} prepared={prepared} drawText={drawText} onComment={onComment} />;
  }, [prepared]);
  useRowPointer(body, picking, ask.isReadOnly);
  useCommentedRows(diff, units.value, comments.places);
  useCommentKeys(body, picking, leads, ask.isReadOnly);

  useLayoutEffect(() => {
    const isOurs = (node: Node): boolean => node instanceof Element && node.closest(".threads, .diff-header") !== null;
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
    if (ask.isReadOnly || !unit || !margin.current || !body.current || unit.matches("ul, ol, .diff-file, .diff-row"))
      return;
    hovered.current = unit;
    margin.current.style.top = `${unit.getBoundingClientRect().top - body.current.getBoundingClientRect().top}px`;
  }

  const diffClass = diff ? (diff.sideBySide.value ? " diff side-by-side" : " diff") : "";
  const kindClass = isLong(review) ? `document long${diffClass}` : "document";
  return (
    <section class={clean.value ? `${kindClass} clean` : kindClass} aria-label={name}>
      <div class="document-bar">
        {diff && <TreeButton diff={diff} />}
        <span class={picking.picked.value ? "document-name is-picking" : "document-name"} title={name}>
          {picking.picked.value ? "Pick a passage: ↑ ↓ and Enter, or tap it. Shift picks more" : <bdi>{name}</bdi>}
        </span>
        {!picking.picked.value && <span class="way-out keyboard">Enter goes to the question</span>}
        {diff ? <DiffTools diff={diff} ask={ask} /> : isLong(review) && <Outline units={units.value} />}
        {!ask.isReadOnly && <CommentButtons picking={picking} review={review} />}
        {(round || comments.threads.length > 0) && prepared && (
          <RoundBar
            diff={diff}
            review={review}
            prepared={prepared}
            threads={comments.threads}
            units={units.value}
            clean={clean}
          />
        )}
      </div>
      {diff && <FileTree diff={diff} />}
      {/* biome-ignore lint/a11y: a scrolling region takes the focus, and its keys and clicks pick a block */}
      <div
        ref={body}
        class={ask.isReadOnly ? "document-body is-read-only" : "document-body"}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: with the focus here, the arrows read on
        tabIndex={0}
        data-leads={(leads && isLong(review)) || undefined}
        onKeyDown={picking.onKeyDown}
        onClick={picking.onClick}
        onMouseOver={hover}
      >
        {notice && (
          <p class="document-notice" role="note" data-extra>
            {notice}
          </p>
        )}
        <div class="threads threads-above">
          <IgnoredComments threads={comments.threads} />
          {comments.above}
        </div>
        {content}
        <button
          ref={margin}
          class="margin"
          tabIndex={-1}
          aria-hidden="true"
          onClick={() => hovered.current && start(pointedAt(hovered.current))}
        >
          +
        </button>
      </div>
      {comments.inPlace}
    </section>
  );
}
