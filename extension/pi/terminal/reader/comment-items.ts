// The comments among the reader's items: this round's, and those that the model got in the last round.
import type { Theme } from "@mariozechner/pi-coding-agent";
import { whereIs } from "../../../../shared/ask/comment.ts";
import type { Document } from "../../../../shared/ask/documents.ts";
import { type AskDrafts, sortedComments } from "../../../../shared/ask/draft.ts";
import type { Comment } from "../../../../shared/ask/schema.ts";
import { type EarlierComment, sentAgainId } from "../../../../shared/diff/round.ts";
import { excerpt } from "../../../../shared/text/excerpt.ts";
import { lastResult } from "../kit/markdown/block.ts";
import { hang } from "../kit/text-layout.ts";
import { type Item, takesComments } from "./item.ts";

const SHOWN_COMMENT = 1000;

function ownText(comment: Comment, isSentAgain: boolean, theme: Theme): string {
  const remarks = [
    isSentAgain && "to be sent again",
    (comment.lastLine || comment.inDiff || comment.gone) && whereIs(comment),
  ];
  const about = remarks.filter(Boolean).join(", ");
  return theme.fg("accent", excerpt(comment.text, SHOWN_COMMENT)) + (about && theme.fg("dim", ` (${about})`));
}

function earlierText({ comment, changed, quote }: EarlierComment, theme: Theme): string {
  const label = changed ? theme.fg("success", "Earlier, changed:") : theme.fg("warning", "Earlier, unchanged:");
  const about = changed ? theme.fg("dim", ` (was on “${excerpt(quote, 60)}”)`) : "";
  return `${label} ${theme.fg("muted", excerpt(comment.text, SHOWN_COMMENT))}${about}`;
}

/** The blank line that ends a block moves under its comments, so that they do not read as part of the next block. */
function together(item: Item, comments: Item[]): Item[] {
  const isSpaced = (lines: readonly string[]): boolean => lines.length > 1 && lines.at(-1) === "";
  const render: Item["render"] = (width, offset) => {
    const lines = item.render(width, offset);
    return isSpaced(lines) ? lines.slice(0, -1) : lines;
  };
  const spaced = (last: Item): Item => ({
    ...last,
    render: (width) => [...last.render(width), ...(isSpaced(item.render(width)) ? [""] : [])],
  });
  return [{ ...item, render }, ...comments.slice(0, -1), ...comments.slice(-1).map(spaced)];
}

/** Returns the function that puts each comment after the item that holds its last line. */
export function commentPlacer(
  items: Item[],
  documents: Document[],
  theme: Theme,
): (comments: AskDrafts["comments"]) => Item[] {
  const found = new Map<string, Item | undefined>();

  function itemAt({ source, line, lastLine = line, gone }: Comment): Item | undefined {
    const key = `${source}:${lastLine}:${gone}`;
    const isOwn = (item: Item): boolean =>
      item.document.source === source && (takesComments(item) || (gone === true && item.change === "removed"));
    if (!found.has(key))
      found.set(key, items.findLast((item) => item.line <= lastLine && isOwn(item)) ?? items.find(isOwn) ?? items[0]);
    return found.get(key);
  }

  return (comments) => {
    const after = new Map<number, Item[]>();
    const stops = new Map<string, string>();

    function add(kind: Item["kind"], id: string, comment: Comment, text: () => string): void {
      const on = itemAt(comment);
      if (!on) return;
      const { document, order, file, line, lastLine } = on;
      const render = lastResult((width) => hang(theme.fg(kind === "earlier" ? "dim" : "accent", "↳ "), text(), width));
      const item = { kind, document, order, file, line, lastLine, id, comment, source: comment.text, render };
      after.set(order, [...(after.get(order) ?? []), { ...item, stop: stops.get(id) }]);
    }

    for (const round of documents.flatMap((document) => document.round ?? [])) {
      round.comments.forEach((earlier, index) => {
        const id = sentAgainId(round, index);
        stops.set(id, `earlier comment ${index + 1} of ${round.comments.length}`);
        if (!comments[id]) add("earlier", id, earlier.comment, () => earlierText(earlier, theme));
      });
    }
    for (const [id, comment] of sortedComments(comments))
      add("comment", id, comment, () => ownText(comment, stops.has(id), theme));
    const all: Item[] = [];
    for (const item of items) {
      const own = after.get(item.order);
      if (own) all.push(...together(item, own));
      else all.push(item);
    }
    return all;
  };
}
