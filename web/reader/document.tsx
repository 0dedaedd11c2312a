import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { type PreparedDocument, prepareDocument, prepareRound } from "../../shared/review/changes/prepare.ts";
import type { DiffFile } from "../../shared/review/diff.ts";
import { lineAfter } from "../../shared/review/places.ts";
import { type Pointed, placeAt, placeOfFile } from "../../shared/review/pointing.ts";
import { isLong, type Review } from "../../shared/review/review.ts";
import { languageOfText, noticeOn } from "../../shared/review/version.ts";
import type { PageAsk } from "../asks/page-ask.ts";
import { useGrowing } from "../controls/use-growing.ts";
import { DiffTools, TreeButton } from "../diff/bar.tsx";
import { FileView } from "../diff/file.tsx";
import { Counts } from "../diff/labels.tsx";
import { createDiffState } from "../diff/state.ts";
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

/** The files that the last round changed and this round does not. */
function GoneFiles({ files, line }: { files: DiffFile[]; line: number }): VNode {
  return (
    <div class="diff-gone" data-extra data-removed-at={line}>
      <span class="diff-tag is-gone">No longer in the diff</span>
      <ul>
        {files.map(({ path, added, removed }, index) => (
          <li key={index}>
            <bdi dir="ltr">{path}</bdi> <Counts added={added} removed={removed} />
          </li>
        ))}
      </ul>
    </div>
  );
}

function usePrepared(review: Review): PreparedDocument | undefined {
  const [marked, setMarked] = useState<PreparedDocument>();
  return useTurn(() => (review.round ? void prepareRound(review).then(setMarked) : prepareDocument(review))) ?? marked;
}

/** A context or file to read and comment on. `leads` is true for the one that takes the first focus and Alt+M. */
export function DocumentView({ ask, review, leads }: { ask: PageAsk; review: Review; leads: boolean }): VNode {
  const { subject, version, round } = review;
  const { source, name } = subject;
  const { text } = version;
  const language = languageOfText(version);
  const body = useRef<HTMLDivElement>(null);
  const margin = useRef<HTMLButtonElement>(null);
  const hovered = useRef<HTMLElement | undefined>(undefined);
  const units = useSignal<HTMLElement[]>([]);
  const clean = useSignal(false);
  const prepared = usePrepared(review);
  const diff = useMemo(() => version.parts && createDiffState(ask, review, body), []);
  const notice = useMemo(() => noticeOn(subject, version), []);
  const changes = prepared?.fileChanges;
  const comments = useComments(ask, review, body, units.value);
  const start = (pointed: Pointed, suggests?: boolean): void => comments.start(placeAt(review, pointed), suggests);
  const picking = usePicking(body, units, start);
  const content = useMemo(
    () =>
      prepared?.parts.map((part, at) =>
        part.type === "root"
          ? treeOf(part, { id: at ? `${source}-${at}` : source, text, language, document: true })
          : diff && (
              <FileView
                key={at}
                diff={diff}
                file={part}
                changes={changes}
                onComment={() => comments.start(placeOfFile(review, part))}
              />
            ),
      ),
    [prepared],
  );
  const drawn = useGrowing(content ?? []);
  useRowPointer(body, picking);
  useCommentedRows(units.value, comments.places, version);
  useCommentKeys(body, picking, leads);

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
    if (!unit || !margin.current || !body.current || unit.matches("ul, ol, .diff-file, .diff-row")) return;
    hovered.current = unit;
    margin.current.style.top = `${unit.getBoundingClientRect().top - body.current.getBoundingClientRect().top}px`;
  }

  const diffClass = diff ? (diff.layout.value.sideBySide ? " diff side-by-side" : " diff") : "";
  const kindClass = isLong(review) ? `document long${diffClass}` : "document";
  return (
    <section class={clean.value ? `${kindClass} clean` : kindClass} aria-label={name}>
      <div class="document-bar">
        {diff && <TreeButton diff={diff} />}
        <span class="document-name" title={name}>
          {picking.picked.value ? "Pick a passage: ↑ ↓ and Enter, or tap it. Shift picks more" : <bdi>{name}</bdi>}
        </span>
        {!picking.picked.value && <span class="way-out keyboard">Enter goes to the question</span>}
        {diff ? <DiffTools diff={diff} /> : isLong(review) && <Outline units={units.value} />}
        <CommentButtons picking={picking} review={review} />
        {(round || comments.threads.length > 0) && prepared && (
          <RoundBar review={review} prepared={prepared} threads={comments.threads} units={units.value} clean={clean} />
        )}
      </div>
      {diff && <FileTree diff={diff} changes={changes} />}
      {/* biome-ignore lint/a11y: a scrolling region takes the focus, and its keys and clicks pick a block */}
      <div
        ref={body}
        class="document-body"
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
        {changes?.gone[0] && <GoneFiles files={changes.gone} line={lineAfter(version)} />}
        {drawn}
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
