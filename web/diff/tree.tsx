// The diff's files by folder. The filter narrows only this list, so no file can be missed below.
import { computed } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { DiffFile } from "../../shared/review/diff.ts";
import { fileRemarks, matchesFilter } from "../../shared/review/file-state.ts";
import { count } from "../../shared/text/text.ts";
import { isComposing } from "../input/keyboard.ts";
import { inFolders, type TreeRow, treeRows } from "./folders.ts";
import { CommentCount, Counts, Icon } from "./labels.tsx";
import { Lazy } from "./lazy.tsx";
import { focusFiles, goTo } from "./scrolling.ts";
import { type DiffState, useFileStatus } from "./state.ts";

/** The tree is drawn in slices of this many rows. */
const SLICE_ROWS = 40;
const ENTRY_PX = 28;

/** Scrolls only the list to the entry. `scrollIntoView` would move the page too. */
function keepInList(entry: HTMLElement | null): void {
  const list = entry?.closest(".diff-tree");
  if (!entry || !list) return;
  const own = entry.getBoundingClientRect();
  const { top, bottom } = list.getBoundingClientRect();
  const end = Math.min(bottom, innerHeight);
  if (own.height > 0 && (own.top < top + 48 || own.bottom > end)) list.scrollTop += own.top - (top + end) / 2;
}

function FileEntry({ diff, file, depth }: { diff: DiffState; file: DiffFile; depth: number }): VNode {
  const { viewed, isCurrent, comments, since } = useFileStatus(diff, file);
  const entry = useRef<HTMLButtonElement>(null);
  const remarks = useMemo(() => fileRemarks(file), [file]);
  useLayoutEffect(() => void (isCurrent && keepInList(entry.current)), [isCurrent]);
  return (
    <button
      ref={entry}
      class={viewed ? "quiet diff-entry is-viewed" : "quiet diff-entry"}
      style={{ "--depth": depth }}
      aria-current={isCurrent || undefined}
      tabIndex={isCurrent ? 0 : -1}
      title={[file.path, ...remarks, ...(since ? [since.label] : [])].join(" · ")}
      onClick={() => goTo(diff, file)}
    >
      {viewed ? (
        <Icon name="tick" label="viewed" />
      ) : (
        <Icon name={file.status === "copied" ? "renamed" : file.status} label={file.status} />
      )}
      <bdi>{file.path.slice(file.path.lastIndexOf("/") + 1)}</bdi>
      {file.entry?.isStagedText && <span class="diff-tag">staged</span>}
      {since && since.state !== "unchanged" && <span class={`diff-tag is-${since.state}`}>{since.state}</span>}
      <CommentCount amount={comments} />
      {file.entry?.unshown || file.binary ? (
        <span class="diff-counts">{file.entry?.unshown ?? "binary"}</span>
      ) : (
        <Counts added={file.added} removed={file.removed} />
      )}
    </button>
  );
}

interface SliceProps {
  diff: DiffState;
  rows: TreeRow[];
  closed: Set<string>;
  onToggle(folder: string): void;
}

function Entries({ diff, rows, closed, onToggle }: SliceProps): VNode {
  return (
    <>
      {rows.map((row) =>
        "file" in row ? (
          <FileEntry key={row.file.line} diff={diff} file={row.file} depth={row.depth} />
        ) : (
          <button
            key={row.folder}
            class="quiet diff-folder"
            style={{ "--depth": row.depth }}
            aria-expanded={!closed.has(row.folder)}
            tabIndex={-1}
            onClick={() => onToggle(row.folder)}
          >
            <Icon name="down" />
            <bdi>{row.name}</bdi>
          </button>
        ),
      )}
    </>
  );
}

function Slice(props: SliceProps): VNode {
  const { diff, rows } = props;
  const isCurrent = (row: TreeRow): boolean => "file" in row && row.file.line === diff.current.value;
  const hasCurrent = useMemo(() => computed(() => rows.some(isCurrent)), [rows]).value;
  return (
    <Lazy class="diff-slice" scroller=".diff-tree" height={rows.length * ENTRY_PX} kept={hasCurrent}>
      <Entries {...props} />
    </Lazy>
  );
}

export function FileTree({ diff }: { diff: DiffState }): VNode {
  const [filter, setFilter] = useState("");
  const [closed, setClosed] = useState(new Set<string>());
  const tree = useRef<HTMLElement>(null);
  const place = diff.tree.value;
  const files = diff.files.value;
  const found = filter ? files.filter((file) => matchesFilter(file, filter)) : files;
  const rows = treeRows(inFolders(found), closed);
  const slices = Array.from({ length: Math.ceil(rows.length / SLICE_ROWS) }, (_, at) =>
    rows.slice(at * SLICE_ROWS, (at + 1) * SLICE_ROWS),
  );
  const gone = diff.changes.value?.gone.filter((file) => matchesFilter(file, filter)) ?? [];
  useLayoutEffect(() => {
    if (place === "hidden" && tree.current?.contains(document.activeElement)) focusFiles(diff);
    if (place !== "hidden") keepInList(tree.current?.querySelector("[aria-current]") ?? null);
  }, [place]);

  function toggle(folder: string): void {
    const next = new Set(closed);
    if (!next.delete(folder)) next.add(folder);
    setClosed(next);
  }

  function changeFilter(text: string): void {
    setFilter(text);
    setClosed(new Set());
    tree.current?.scrollTo(0, 0);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const chooses = event.key === "Enter" && event.target instanceof HTMLInputElement;
    if (isComposing(event) || !(by || chooses || event.key === "Escape")) return;
    event.preventDefault();
    event.stopPropagation();
    if (by) {
      const stops = [...(tree.current?.querySelectorAll<HTMLElement>("input, button") ?? [])];
      stops[stops.indexOf(event.target as HTMLElement) + by]?.focus();
    } else if (chooses) void goTo(diff, rows.find((row) => "file" in row)?.file);
    else {
      setFilter("");
      if (place === "over") diff.wantsTree.value = undefined;
      focusFiles(diff);
    }
  }

  /** The filter's key clicks the box by script, even while the tree is hidden. A real click needs no help. */
  function openFilter({ isTrusted, currentTarget }: MouseEvent): void {
    if (isTrusted || !tree.current) return;
    if (place === "hidden") diff.wantsTree.value = true;
    // The tree is shown at once, since the next key may come before the next render.
    tree.current.hidden = false;
    (currentTarget as HTMLInputElement).focus({ preventScroll: true });
    (currentTarget as HTMLInputElement).select();
  }

  return (
    <nav
      ref={tree}
      class={`diff-tree is-${place}`}
      aria-label={`Files of ${diff.review.value.subject.name}`}
      hidden={place === "hidden"}
      tabIndex={-1}
      onKeyDown={onKeyDown}
    >
      <div class="diff-filter">
        <input
          type="search"
          aria-label="Filter files"
          placeholder="Filter files"
          title="Filter files (/)"
          data-key="/"
          value={filter}
          onInput={(event) => changeFilter(event.currentTarget.value)}
          onClick={openFilter}
        />
        <p aria-live="polite">{filter && `${found.length} of ${count(files.length, "file")}`}</p>
      </div>
      {slices.map((own, at) => (
        <Slice key={`${filter} ${at}`} diff={diff} rows={own} closed={closed} onToggle={toggle} />
      ))}
      {gone.map(({ path, entry }, index) => (
        <p key={index} class="diff-gone-entry">
          <s dir="ltr">{path}</s>
          {entry?.isStagedText && <span class="diff-tag">staged</span>}
          <span class="diff-tag is-gone">gone</span>
        </p>
      ))}
    </nav>
  );
}
