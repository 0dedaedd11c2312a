// A diff's files in their order, with the text that stands between them.
import type { Root } from "mdast";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import type { PreparedDocument } from "../../shared/review/changes/prepare.ts";
import { type DiffFile, filesIn } from "../../shared/review/diff.ts";
import { lineAfter } from "../../shared/review/places.ts";
import { FileView } from "./file.tsx";
import { FRAME_PX, heightOfRows } from "./heights.ts";
import { Counts } from "./labels.tsx";
import { LazyLines } from "./lazy.tsx";
import type { DiffState } from "./state.ts";

/** Files are grouped, since even an empty box for each of 5,000 files would slow every frame. */
const GROUP_FILES = 40;

interface Props {
  diff: DiffState;
  onComment(file: DiffFile): void;
}

function heightOf({ folded, sideBySide }: DiffState, file: DiffFile): number {
  return FRAME_PX + (folded.value.has(file.line) ? 0 : heightOfRows(file, sideBySide.value));
}

/** Whether the files have yet to load, and are not where the user went. */
function areUnsettled({ target }: DiffState, files: DiffFile[]): boolean {
  return files.every(({ pending, line }) => pending && line !== target.value);
}

function Group({ diff, files, onComment }: Props & { files: DiffFile[] }): VNode {
  return (
    <>
      {files.map((file) => (
        <LazyLines
          key={file.line}
          class="diff-place"
          unsettled={areUnsettled(diff, [file])}
          diff={diff}
          {...linesOf([file])}
          height={heightOf(diff, file)}
        >
          <FileView diff={diff} file={file} onComment={onComment} />
        </LazyLines>
      ))}
    </>
  );
}

function linesOf(files: DiffFile[]): { line: number; lastLine: number } {
  return { line: files[0]?.line ?? 0, lastLine: files.at(-1)?.lastLine ?? 0 };
}

function inGroups(parts: (Root | DiffFile)[]): (Root | DiffFile[])[] {
  const groups: (Root | DiffFile[])[] = [];
  for (const part of parts) {
    const last = groups.at(-1);
    if (part.type === "root") groups.push(part);
    else if (Array.isArray(last) && last.length < GROUP_FILES) last.push(part);
    else groups.push([part]);
  }
  return groups;
}

/** The files that the last round changed and this round does not. */
function GoneFiles({ diff }: { diff: DiffState }): VNode | null {
  const files = diff.changes.value?.gone ?? [];
  if (files.length === 0) return null;
  return (
    <div class="diff-gone" data-extra data-removed-at={lineAfter(diff.review.value.version)}>
      <span class="diff-tag is-gone">No longer in the diff</span>
      <ul>
        {files.map(({ path, entry, added, removed }, index) => (
          <li key={index}>
            <bdi dir="ltr">{path}</bdi> {entry?.isStagedText && "as staged "}
            <Counts added={added} removed={removed} />
          </li>
        ))}
      </ul>
    </div>
  );
}

interface FilesProps extends Props {
  /** It was made from the first review. A repository's files are taken from its view instead. */
  prepared: PreparedDocument;
  drawText(tree: Root, position: number): ComponentChildren;
}

export function Files({ diff, prepared, drawText, onComment }: FilesProps): VNode {
  const { parts } = prepared;
  useLayoutEffect(() => {
    diff.patchChanges.value = prepared.fileChanges;
  }, [prepared]);
  const texts = useMemo(
    () => new Map(parts.map((part, at) => [part, part.type === "root" && drawText(part, at)])),
    [parts],
  );
  const { subject, version } = diff.review.value;
  const shown = diff.view ? [...parts.filter(({ type }) => type === "root"), ...filesIn(version.parts)] : parts;
  return (
    <>
      <p class="diff-summary" data-extra>
        {version.repository?.summary ?? <bdi>{subject.name}</bdi>}
      </p>
      {version.repository?.notes.map((note) => (
        <p key={note} class="document-notice" role="note" data-extra>
          {note}
        </p>
      ))}
      <GoneFiles diff={diff} />
      {inGroups(shown).map((group, at) =>
        Array.isArray(group) ? (
          <LazyLines
            key={at}
            class="diff-group"
            unsettled={areUnsettled(diff, group)}
            diff={diff}
            {...linesOf(group)}
            height={group.reduce((sum, file) => sum + heightOf(diff, file), 0)}
          >
            <Group diff={diff} files={group} onComment={onComment} />
          </LazyLines>
        ) : (
          texts.get(group)
        ),
      )}
      {diff.files.value.length === 0 && (
        <p class="diff-message is-alone" data-extra>
          No file has changed since your last review.
        </p>
      )}
    </>
  );
}
