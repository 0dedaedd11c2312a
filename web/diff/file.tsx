// One file of a diff: its sticky header, the comments on the whole file, and its rows.
import { useComputed } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { FileChanges } from "../../shared/diff/file-changes.ts";
import { type DiffFile, isLockFile, remarksOn } from "../../shared/diff/model.ts";
import { runsOf } from "../../shared/diff/rows.ts";
import { heightOf } from "./chunks.ts";
import { CommentCount, Counts, Icon, sinceLastRound } from "./labels.tsx";
import type { DiffReview } from "./review.ts";
import { Rows } from "./rows.tsx";
import { focusFiles, goBy, keepHeader } from "./scrolling.ts";

interface Props {
  review: DiffReview;
  file: DiffFile;
  changes?: FileChanges;
  onComment(): void;
}

/** A file is folded while it is Viewed, and a lock file from the start, until the user says otherwise. */
function useFolding(review: DiffReview, file: DiffFile, viewed: boolean): [boolean, (folded: boolean) => void] {
  // An earlier comment must be seen, above all on a file that stayed Viewed because the model left it as it was.
  const [chosen, choose] = useState(() => {
    const earlier = review.document.round?.comments ?? [];
    const isCommented = earlier.some(({ comment }) => file.line <= comment.line && comment.line <= file.lastLine);
    return { viewed, folded: !isCommented && (viewed || isLockFile(file)) };
  });
  const setFolded = (folded: boolean): void => choose({ viewed, folded });
  if (chosen.viewed !== viewed) setFolded(viewed);
  return [chosen.viewed === viewed ? chosen.folded : viewed, setFolded];
}

export function FileView({ review, file, changes, onComment }: Props): VNode {
  const viewed = useComputed(() => review.viewed.value.has(file)).value;
  const isCurrent = useComputed(() => review.current.value === file).value;
  const comments = useComputed(() => review.comments.value.get(file)).value;
  const [folded, setFolded] = useFolding(review, file, viewed);
  const contents = useRef<HTMLDivElement>(null);
  const rows = useMemo(() => <Rows file={file} changes={changes} />, []);
  const height = useMemo(() => heightOf(runsOf(file.rows)), []);
  const highest = useMemo(() => file.rows.reduce((most, row) => Math.max(most, row.old ?? 0, row.new ?? 0), 10), []);
  useLayoutEffect(() => {
    if (folded && contents.current?.contains(document.activeElement)) focusFiles(review);
  }, [folded]);

  function toggleFold(): void {
    keepHeader(review, file);
    setFolded(!folded);
  }

  function toggleViewed(event: MouseEvent): void {
    keepHeader(review, file);
    review.setViewed(file, !viewed);
    // The key, which clicks by script, goes on to the next file once this one has folded.
    if (!event.isTrusted && !viewed) queueMicrotask(() => goBy(review, 1));
  }

  function comment(): void {
    setFolded(false);
    onComment();
  }

  const since = sinceLastRound(file, changes);
  const remarks = [...remarksOn(file), ...(isLockFile(file) ? ["lock file"] : [])];
  const nameAt = file.path.lastIndexOf("/") + 1;
  const hasSides = file.status !== "added" && file.status !== "deleted";
  return (
    <div
      ref={(section) => void (section && review.sections.set(file, section))}
      class={hasSides ? "diff-file has-sides" : "diff-file"}
      data-line={file.line}
      data-current={isCurrent || undefined}
      onPointerDown={() => {
        review.current.value = file;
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
          title="Fold or unfold (x)"
          data-key={isCurrent ? "x" : undefined}
          onClick={toggleFold}
        >
          <Icon name="down" />
        </button>
        <div class="diff-title">
          <h2 dir="ltr">
            {file.path.slice(0, nameAt)}
            <b>{file.path.slice(nameAt)}</b>
          </h2>
          <Counts added={file.added} removed={file.removed} />
          {remarks.length > 0 && <span>{remarks.join(" · ")}</span>}
          {since && <span class={`diff-tag is-${since}`}>{since} since your review</span>}
          <CommentCount amount={comments} />
        </div>
        <button class="quiet" aria-label={`Comment on ${file.path}`} title="Comment on this file" onClick={comment}>
          <Icon name="comment" />
        </button>
        <button
          class="diff-viewed"
          aria-pressed={viewed}
          aria-label={`Viewed ${file.path}`}
          title="Mark as viewed (v)"
          data-key={isCurrent ? "v" : undefined}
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
