// One file of a diff: its sticky header, the comments on the whole file, and its contents.
import { computed } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { type DiffFile, highestNumber } from "../../shared/review/diff.ts";
import { fileAfterViewing, fileRemarks } from "../../shared/review/file-state.ts";
import { MOVE_KEYS } from "../../shared/review/moves.ts";
import { withMarks } from "../markdown/marks.tsx";
import { Contents } from "./contents.tsx";
import { ExpandFile } from "./expanding.tsx";
import { CommentCount, Counts, Icon } from "./labels.tsx";
import { focusFiles, goTo, keepHeader } from "./scrolling.ts";
import { type DiffState, useFileStatus } from "./state.ts";

interface Props {
  diff: DiffState;
  file: DiffFile;
  onComment(file: DiffFile): void;
}

export function FileView({ diff, file, onComment }: Props): VNode {
  const { viewed, isCurrent, comments, since } = useFileStatus(diff, file);
  const folded = useMemo(() => computed(() => diff.folded.value.has(file.line)), []).value;
  const isFound = useMemo(() => computed(() => diff.found.value === file.line), []).value;
  const contents = useRef<HTMLDivElement>(null);
  const highest = useMemo(() => Math.max(10, highestNumber(file)), [file]);
  const remarks = useMemo(() => fileRemarks(file), [file]);
  useLayoutEffect(() => {
    if (folded && contents.current?.contains(document.activeElement)) focusFiles(diff);
  }, [folded]);

  function toggleFold(): void {
    keepHeader(diff, file);
    diff.setFolded(file, !folded);
  }

  function toggleViewed(event: MouseEvent): void {
    keepHeader(diff, file);
    diff.setViewed(file, !viewed);
    // The key clicks this button by script. Only the key goes on to another file.
    if (event.isTrusted || viewed) return;
    void goTo(
      diff,
      fileAfterViewing(diff.files.value, file, ({ line }) => diff.viewed.value.has(line)),
    );
  }

  function comment(): void {
    diff.setFolded(file, false);
    onComment(file);
  }

  const nameAt = file.path.lastIndexOf("/") + 1;
  const name = file.entry?.isStagedText ? `the staged text of ${file.path}` : file.path;
  const hasSides = file.status !== "added" && file.status !== "deleted";
  return (
    <div
      class={hasSides ? "diff-file has-sides" : "diff-file"}
      data-line={file.line}
      data-current={isCurrent || undefined}
      onPointerDown={() => {
        diff.current.value = file.line;
      }}
      style={{ "--digits": String(highest).length }}
    >
      <div class="diff-header" data-extra>
        <button
          class="quiet diff-fold"
          aria-expanded={!folded}
          aria-label={`Lines of ${name}`}
          title={`Fold or unfold (${MOVE_KEYS.fold})`}
          data-key={isCurrent ? MOVE_KEYS.fold : undefined}
          onClick={toggleFold}
        >
          <Icon name="down" />
        </button>
        <div class="diff-title">
          <h2 dir="ltr" data-found={isFound || undefined}>
            {withMarks(file.path.slice(0, nameAt))}
            <wbr />
            <b>{withMarks(file.path.slice(nameAt))}</b>
          </h2>
          <Counts added={file.added} removed={file.removed} />
          {remarks.length > 0 && <span>{remarks.join(" · ")}</span>}
          {since && <span class={`diff-tag is-${since.state}`}>{since.label}</span>}
          <CommentCount amount={comments} />
        </div>
        {diff.view && <ExpandFile diff={diff} file={file} isCurrent={isCurrent} />}
        <button
          class="quiet"
          hidden={diff.isReadOnly}
          aria-label={`Comment on ${name}`}
          title="Comment on this file"
          onClick={comment}
        >
          <Icon name="comment" />
        </button>
        <button
          class="diff-viewed"
          hidden={diff.isReadOnly}
          aria-pressed={viewed}
          aria-label={`Viewed ${name}`}
          title={`Mark as viewed (${MOVE_KEYS.viewed})`}
          data-key={isCurrent ? MOVE_KEYS.viewed : undefined}
          onClick={toggleViewed}
        >
          <Icon name="tick" />
          <span>Viewed</span>
        </button>
      </div>
      <div
        ref={contents}
        class="diff-contents"
        dir="ltr"
        hidden={folded && "until-found"}
        onBeforeMatch={() => diff.setFolded(file, false)}
      >
        <div data-threads />
        <Contents diff={diff} file={file} />
      </div>
    </div>
  );
}
