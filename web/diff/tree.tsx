// The diff's files by folder. The filter narrows only this list, so no file can be missed below.
import { useComputed } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { FileChanges } from "../../shared/review/changes/file-changes.ts";
import type { DiffFile } from "../../shared/review/diff.ts";
import { fileRemarks, matchesFilter, sinceLastRound } from "../../shared/review/file-state.ts";
import { count } from "../../shared/text/text.ts";
import { useGrowing } from "../controls/use-growing.ts";
import { isComposing } from "../input/keyboard.ts";
import { type Folder, inFolders } from "./folders.ts";
import { CommentCount, Counts, Icon } from "./labels.tsx";
import { focusFiles, goTo } from "./scrolling.ts";
import type { DiffState } from "./state.ts";

interface Props {
  diff: DiffState;
  changes?: FileChanges;
}

/** Scrolls only the list to the entry. `scrollIntoView` would move the page too. */
function keepInList(entry: HTMLElement | null): void {
  const list = entry?.closest(".diff-tree");
  if (!entry || !list) return;
  const own = entry.getBoundingClientRect();
  const { top, bottom } = list.getBoundingClientRect();
  const end = Math.min(bottom, innerHeight);
  if (own.height > 0 && (own.top < top + 48 || own.bottom > end)) list.scrollTop += own.top - (top + end) / 2;
}

function FileEntry({ diff, changes, file }: Props & { file: DiffFile }): VNode {
  const viewed = useComputed(() => diff.viewed.value.has(file)).value;
  const isCurrent = useComputed(() => diff.current.value === file).value;
  const comments = useComputed(() => diff.comments.value.get(file)).value;
  const entry = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => void (isCurrent && file !== diff.files[0] && keepInList(entry.current)), [isCurrent]);
  const since = changes && sinceLastRound(changes.files.get(file));
  return (
    <button
      ref={entry}
      class={viewed ? "quiet is-viewed" : "quiet"}
      aria-current={isCurrent || undefined}
      tabIndex={isCurrent ? 0 : -1}
      title={[file.path, ...fileRemarks(file), ...(since ? [since.label] : [])].join(" · ")}
      onClick={() => goTo(diff, file)}
    >
      {viewed ? (
        <Icon name="tick" label="viewed" />
      ) : (
        <Icon name={file.status === "copied" ? "renamed" : file.status} label={file.status} />
      )}
      <bdi>{file.path.slice(file.path.lastIndexOf("/") + 1)}</bdi>
      {since && since.state !== "unchanged" && <span class={`diff-tag is-${since.state}`}>{since.state}</span>}
      <CommentCount amount={comments} />
      {file.binary ? <span class="diff-counts">binary</span> : <Counts added={file.added} removed={file.removed} />}
    </button>
  );
}

function Entries({ entries, ...props }: Props & Pick<Folder, "entries">): VNode {
  return (
    <ul>
      {entries.map((entry, index) =>
        "entries" in entry ? (
          <li key={index}>
            <details open>
              <summary tabIndex={-1}>
                <Icon name="down" />
                <bdi>{entry.name}</bdi>
              </summary>
              <Entries {...props} entries={entry.entries} />
            </details>
          </li>
        ) : (
          <li key={index}>
            <FileEntry {...props} file={entry} />
          </li>
        ),
      )}
    </ul>
  );
}

export function FileTree({ diff, changes }: Props): VNode {
  const [filter, setFilter] = useState("");
  const tree = useRef<HTMLElement>(null);
  const place = useComputed(() => diff.layout.value.tree).value;
  const found = diff.files.filter((file) => matchesFilter(file, filter));
  const listed = useGrowing(found);
  const gone = changes?.gone.filter((file) => matchesFilter(file, filter)) ?? [];
  useLayoutEffect(() => {
    if (place === "hidden" && tree.current?.contains(document.activeElement)) focusFiles(diff);
    if (place === "over") keepInList(tree.current?.querySelector("[aria-current]") ?? null);
  }, [place]);

  function onKeyDown(event: KeyboardEvent): void {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const chooses = event.key === "Enter" && event.target instanceof HTMLInputElement;
    if (isComposing(event) || !(by || chooses || event.key === "Escape")) return;
    event.preventDefault();
    event.stopPropagation();
    if (by) {
      const all = [...(tree.current?.querySelectorAll<HTMLElement>("input, summary, button") ?? [])];
      const stops = all.filter((stop) => !stop.closest("details:not([open]) > ul"));
      stops[stops.indexOf(event.target as HTMLElement) + by]?.focus();
    } else if (chooses) tree.current?.querySelector("button")?.click();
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
      aria-label={`Files of ${diff.review.subject.name}`}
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
          onInput={(event) => setFilter(event.currentTarget.value)}
          onClick={openFilter}
        />
        <p aria-live="polite">{filter && `${found.length} of ${count(diff.files.length, "file")}`}</p>
      </div>
      <Entries key={filter} diff={diff} changes={changes} entries={inFolders(listed)} />
      {gone.map(({ path }, index) => (
        <p key={index} class="diff-gone-entry">
          <s dir="ltr">{path}</s>
          <span class="diff-tag is-gone">gone</span>
        </p>
      ))}
    </nav>
  );
}
