// The list of a diff's files, which typing filters.
import type { Theme } from "@mariozechner/pi-coding-agent";
import { countComments, matchesFilter } from "../../../../shared/review/file-state.ts";
import { openThreads } from "../../../../shared/review/threads/shown.ts";
import type { Controller } from "../../../../shared/steps/controller.ts";
import { oneLine } from "../../../../shared/text/excerpt.ts";
import { count } from "../../../../shared/text/text.ts";
import { keyLabel } from "../kit/bindings.ts";
import type { TextBox } from "../kit/text-box.ts";
import { clip, hang } from "../kit/text-layout.ts";
import type { Contents, FileItem } from "./contents.ts";
import { detailsOf } from "./diff-items.ts";
import type { Mode } from "./mode.ts";
import type { Viewport } from "./viewport.ts";

export function listFiles(
  contents: Contents,
  view: Viewport,
  controller: Controller,
  box: TextBox,
  theme: Theme,
): Mode {
  const here = view.items()[view.here()];
  let cursor = Math.max(
    0,
    contents.headers().findIndex(({ file }) => file === here?.file),
  );
  let page = 10;

  function matching(): FileItem[] {
    const filter = box.text();
    const found = contents.headers().filter(({ file }) => matchesFilter(file, filter));
    cursor = Math.max(0, Math.min(cursor, found.length - 1));
    return found;
  }

  /** The row with the cursor wraps, and the others are cut. */
  function rowLines(item: FileItem, comments: number, threads: number, isAt: boolean, width: number): string[] {
    const { file, change } = item;
    const mark = contents.stateOf(item).viewed ? theme.fg("success", "✓") : " ";
    const counts = [threads > 0 && count(threads, "open thread"), comments > 0 && count(comments, "comment")];
    const details = detailsOf(file, change, counts, theme);
    const path = oneLine(file.path);
    if (!isAt) return [clip(`  ${mark} ${path} ${details}`, width)];
    return hang(`${theme.fg("accent", "›")} ${mark} `, `${theme.fg("accent", path)} ${details}`, width);
  }

  const mode: Mode = {
    writing: () => ({ box, save: (text) => box.setText(text), caption: "Filter" }),
    status: () => (matching().length > 0 ? `file ${cursor + 1} of ${matching().length}` : "no match"),
    handle(input, data) {
      const by = { up: -1, down: 1, pageUp: -page, pageDown: page }[input.name as string];
      if (input.name === "enter") view.jump(matching()[cursor]);
      if (input.name === "enter" || input.name === "escape") return undefined;
      if (!by) box.edit(input, data);
      cursor = by ? cursor + by : 0;
      matching();
      return mode;
    },
    render(width, height) {
      const files = matching();
      const comments = countComments(contents.reviews(), Object.values(controller.steps.comments));
      const open = openThreads(contents.documents.flatMap(contents.threadsOf)).filter(({ above }) => !above);
      const threads = countComments(
        contents.reviews(),
        open.map(({ place }) => place),
      );
      const first = Math.max(0, Math.min(cursor - (height >> 1), files.length - height));
      const rows = files
        .slice(first, first + height)
        .map((item, at) =>
          rowLines(item, comments.get(item.file) ?? 0, threads.get(item.file) ?? 0, first + at === cursor, width),
        );
      page = Math.max(1, height - 1);
      const skipped = Math.max(0, rows.slice(0, cursor - first + 1).flat().length - height);
      return rows.flat().slice(skipped, skipped + height);
    },
    hints: () => [
      [keyLabel("enter", true), "go to the file"],
      [`${keyLabel("up", true)}${keyLabel("down", true)}`, "choose"],
      ["type", "filter"],
      [keyLabel("escape", true), "close"],
    ],
  };
  return mode;
}
