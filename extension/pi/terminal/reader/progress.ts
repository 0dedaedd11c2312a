// How far the user has read. A repository's changes count in files, since their lines are not known before they load.
import { viewedId } from "../../../../shared/review/places.ts";
import { count } from "../../../../shared/text/text.ts";
import type { Contents } from "./contents.ts";
import type { Item } from "./item.ts";

export interface Progress {
  /** Records a frame. `next` is the first item that it does not show to its end. */
  note(onScreen: Item[], next: Item | undefined): void;
  /** How much lies above the bottom of the screen. */
  percent(): number;
  /** Such as `40 of 120 lines unread`. Empty once everything has been on screen, or is marked Viewed. */
  unread(): string;
}

function endsFile({ kind, file, row }: Item): boolean {
  if (!file || file.pending || file.error) return false;
  // A file that was only renamed has no row but its gap.
  const last = file.rows.findLast((each) => each.kind !== "hunk");
  return last ? row === last : kind === "header";
}

export function createProgress(contents: Contents): Progress {
  const isFromGit = contents.documents.some(({ repository }) => repository);
  const lengths = contents.reviews().map(({ version }) => version.text.split("\n").length);
  const total = lengths.reduce((sum, length) => sum + length, 0);
  const filesRead = new Set<string>();
  let bottom: Item | undefined;
  let linesRead = 0;

  function linesAbove(next: Item | undefined): number {
    const before = lengths.slice(0, next?.document.index);
    return before.reduce((sum, length) => sum + length, Math.max(0, (next?.line ?? 0) - 1));
  }

  function shareOfFiles(next: Item | undefined): number {
    if (!next) return 1;
    const { file, line } = next;
    if (!file) return next.change === "removed" ? 1 : 0;
    const headers = contents.headers();
    const passed = headers.filter((header) => header.line < file.line).length;
    return (passed + file.rows.filter((row) => row.line < line).length / (file.rows.length || 1)) / headers.length;
  }

  return {
    note(onScreen, next) {
      bottom = next;
      linesRead = Math.max(linesRead, linesAbove(next));
      for (const item of onScreen)
        if (item.file && endsFile(item)) filesRead.add(viewedId(item.document.review, item.file));
    },
    percent: () => Math.floor(100 * (isFromGit ? shareOfFiles(bottom) : linesAbove(bottom) / total)),
    unread() {
      if (!isFromGit) return linesRead < total ? `${total - linesRead} of ${count(total, "line")} unread` : "";
      const headers = contents.headers();
      const unread = headers.filter(
        (header) => !filesRead.has(viewedId(header.document.review, header.file)) && !contents.stateOf(header).viewed,
      );
      return unread.length > 0 ? `${unread.length} of ${count(headers.length, "file")} unread` : "";
    },
  };
}
