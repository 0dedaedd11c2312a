// One file of a diff: its sticky header, the comments on the whole file, and its rows.
import { useComputed } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { FileChanges } from "../../shared/review/changes/file-changes.ts";
import { runsOf } from "../../shared/review/changes/rows.ts";
import { type DiffFile, highestNumber } from "../../shared/review/diff.ts";
import {
  fileAfterViewing,
  fileRemarks,
  firstFileState,
  sinceLastRound,
  withViewed,
} from "../../shared/review/file-state.ts";
import { MOVE_KEYS } from "../../shared/review/moves.ts";
import { withMarks } from "../markdown/marks.tsx";
import { heightOf } from "./chunks.ts";
import { CommentCount, Counts, Icon } from "./labels.tsx";
import { Rows } from "./rows.tsx";
import { focusFiles, goTo, keepHeader } from "./scrolling.ts";
import type { DiffState } from "./state.ts";

interface Props {
  diff: DiffState;
  file: DiffFile;
  changes?: FileChanges;
  onComment(): void;
}

function useFolding(diff: DiffState, file: DiffFile, viewed: boolean): [boolean, (folded: boolean) => void] {
  const [lastState, setState] = useState(() => firstFileState(diff.review, file, viewed));
  const state = withViewed(lastState, file, viewed);
  if (state !== lastState) setState(state);
  return [state.folded, (folded) => setState({ viewed, folded })];
}

export function FileView({ diff, file, changes, onComment }: Props): VNode {
  const viewed = useComputed(() => diff.viewed.value.has(file)).value;
  const isCurrent = useComputed(() => diff.current.value === file).value;
  const comments = useComputed(() => diff.comments.value.get(file)).value;
  const [folded, setFolded] = useFolding(diff, file, viewed);
  const contents = useRef<HTMLDivElement>(null);
  const rows = useMemo(() => <Rows file={file} changes={changes} />, []);
  const height = useMemo(() => heightOf(runsOf(file.rows)), []);
  const highest = useMemo(() => Math.max(10, highestNumber(file)), []);
  useLayoutEffect(() => {
    if (folded && contents.current?.contains(document.activeElement)) focusFiles(diff);
  }, [folded]);

  function toggleFold(): void {
    keepHeader(diff, file);
    setFolded(!folded);
  }

  function toggleViewed(event: MouseEvent): void {
    keepHeader(diff, file);
    diff.setViewed(file, !viewed);
    // The key clicks this button by script. Only the key goes on to another file, once this file has folded.
    if (event.isTrusted || viewed) return;
    const next = fileAfterViewing(diff.files, file, (other) => diff.viewed.value.has(other));
    queueMicrotask(() => goTo(diff, next));
  }

  function comment(): void {
    setFolded(false);
    onComment();
  }

  const since = changes && sinceLastRound(changes.files.get(file));
  const remarks = fileRemarks(file);
  const nameAt = file.path.lastIndexOf("/") + 1;
  const hasSides = file.status !== "added" && file.status !== "deleted";
  return (
    <div
      ref={(section) => void (section && diff.sections.set(file, section))}
      class={hasSides ? "diff-file has-sides" : "diff-file"}
      data-line={file.line}
      data-current={isCurrent || undefined}
      onPointerDown={() => {
        diff.current.value = file;
      }}
      style={{
        "--digits": String(highest).length,
        "--unified": folded ? 0 : height.unified,
        "--side-by-side": folded ? 0 : height.sideBySide,
      }}
    >
      <div class="diff-header" data-extra>
        <button
          class="quiet diff-fold"
          aria-expanded={!folded}
          aria-label={`Lines of ${file.path}`}
          title={`Fold or unfold (${MOVE_KEYS.fold})`}
          data-key={isCurrent ? MOVE_KEYS.fold : undefined}
          onClick={toggleFold}
        >
          <Icon name="down" />
        </button>
        <div class="diff-title">
          <h2 dir="ltr">
            {withMarks(file.path.slice(0, nameAt))}
            <b>{withMarks(file.path.slice(nameAt))}</b>
          </h2>
          <Counts added={file.added} removed={file.removed} />
          {remarks.length > 0 && <span>{remarks.join(" · ")}</span>}
          {since && <span class={`diff-tag is-${since.state}`}>{since.label}</span>}
          <CommentCount amount={comments} />
        </div>
        <button class="quiet" aria-label={`Comment on ${file.path}`} title="Comment on this file" onClick={comment}>
          <Icon name="comment" />
        </button>
        <button
          class="diff-viewed"
          aria-pressed={viewed}
          aria-label={`Viewed ${file.path}`}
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
        onBeforeMatch={() => setFolded(false)}
      >
        <div data-threads />
        {rows}
      </div>
    </div>
  );
}
